package resource

import (
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/cfn"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/value"
)

const (
	aws    = "hashicorp/aws"
	google = "hashicorp/google"
	random = "hashicorp/random"
	tls    = "hashicorp/tls"
)

// subject names an attribute of a resource type. An empty resource or attribute stands for all.
type subject struct{ provider, resource, attribute string }

// An exception gives a computed attribute that is unset, and depends on other arguments in a way that a probe
// can't record. It may return cty.NilVal to pass.
type exception func(*Object, *schema.Attribute) cty.Value

// exceptions are those of new resources.
var exceptions = map[subject]exception{
	{schema.Builtin, "terraform_data", "output"}:                        (*Object).echoedInput,
	{aws, "", "region"}:                                                 (*Object).region,
	{aws, "", "tags_all"}:                                               (*Object).allTags,
	{aws, "aws_acm_certificate", "domain_validation_options"}:           (*Object).validationOptions,
	{aws, "aws_cloudformation_stack", "outputs"}:                        (*Object).stackOutputs,
	{google, "", "effective_labels"}:                                    (*Object).allLabels,
	{google, "", "terraform_labels"}:                                    (*Object).allLabels,
	{google, "", "effective_annotations"}:                               filledWith("annotations"),
	{google, "", "project"}:                                             fromSetting(defaultProject),
	{google, "", "region"}:                                              fromSetting(defaultRegion),
	{google, "", "zone"}:                                                fromSetting(defaultZone),
	{google, "google_container_cluster", "enable_intranode_visibility"}: (*Object).filledByAutopilot,
	{google, "google_container_cluster", "networking_mode"}:             (*Object).filledByAutopilot,
	{google, "google_service_account", "email"}:                         serviceAccount(""),
	{google, "google_service_account", "member"}:                        serviceAccount("serviceAccount:"),
	{"hashicorp/kubernetes", "kubernetes_manifest", "object"}:           (*Object).undecided,
	{"hashicorp/time", "time_static", ""}:                               filledWith("rfc3339"),
	{"hashicorp/time", "time_offset", ""}:                               (*Object).undecided,
}

// computedReads are the exceptions of the data sources that ask no API.
var computedReads = map[subject]exception{
	{aws, "aws_default_tags", "tags"}:  (*Object).defaultTags,
	{aws, policyDocument, ""}:          (*Object).policyText,
	{aws, "aws_partition", ""}:         fromRegion(describePartition),
	{aws, "aws_region", ""}:            fromRegion(describeRegion, "endpoint", "region", "name"),
	{aws, "aws_service_principal", ""}: fromRegion(describeServicePrincipal, "region"),
}

// ReadsSettings reports whether what a data source of that type gives may follow from its provider's settings.
func ReadsSettings(resourceType string) bool {
	isComputed := computedReads[subject{aws, resourceType, ""}] != nil || computedReads[subject{aws, resourceType, "tags"}] != nil
	return isComputed && resourceType != policyDocument
}

// writtenPaths are the arguments of data sources that name a file which the read writes.
var writtenPaths = map[subject]bool{{"hashicorp/archive", "archive_file", "output_path"}: true}

// needsProvider lists the types that can't be planned until their provider's configuration is known.
var needsProvider = map[string]bool{"kubernetes_manifest": true}

// NeedsProvider reports whether planning that type fails with an unknown provider configuration.
func NeedsProvider(resourceType string) bool { return needsProvider[resourceType] }

// exception returns what the tables have for a top-level attribute that is unset, or cty.NilVal.
func (o *Object) exception(attr *schema.Attribute) cty.Value {
	if !attr.Computed || o.Action != Create && o.Mode != schema.Data {
		return cty.NilVal
	}
	if row := o.exceptionFor(attr.Name); row != nil {
		return row(o, attr)
	}
	return cty.NilVal
}

// exceptionFor returns the row for a top-level attribute, or nil.
func (o *Object) exceptionFor(name string) exception {
	table := exceptions
	if o.Mode == schema.Data {
		table = computedReads
	}
	provider := o.Provider
	if provider == google+"-beta" {
		provider = google
	}
	for _, key := range []subject{{provider, o.Type, name}, {provider, "", name}, {provider, o.Type, ""}} {
		if row := table[key]; row != nil {
			return row
		}
	}
	return nil
}

// derived returns an attribute that the provider makes of the value from. may is what the plan may hold for it.
func (o *Object) derived(attr *schema.Attribute, may value.May, from cty.Value) cty.Value {
	switch may {
	case value.Whole:
		return o.hole(value.ProviderFills, attr.Name, attr.Type)
	case value.Unknown:
		return o.hole(value.Computed, attr.Name, attr.Type)
	}
	origins := value.Scan(from).Origins.With(value.Origins{o.origin(value.Derived, attr.Name)})
	return value.Hole{May: may, Origins: origins}.New(attr.Type)
}

// undecided returns an attribute of which we can't tell whether the plan knows it.
func (o *Object) undecided(attr *schema.Attribute) cty.Value {
	return o.hole(value.ProviderDecides, attr.Name, attr.Type)
}

// filledWith is for attributes that are known only when an argument is known and not empty:
//
//	resource "time_static" "t" { rfc3339 = "2020-01-01T00:00:00Z" } # year is known at plan
func filledWith(argument string) exception {
	return func(o *Object, attr *schema.Attribute) cty.Value {
		v := o.given(argument)
		may := value.MayOf(v)
		isUnseenMap := !v.IsKnown() && v.Type().IsMapType()
		if isEmpty(v) {
			may = value.Unknown
		} else if !value.NotNull(v) || isUnseenMap {
			// It may turn out null, or empty.
			may |= value.Unknown
		}
		return o.derived(attr, may, v)
	}
}

// serviceAccount is for the address of one of Google's service accounts, which is known if its id and its project are.
// prefix goes before the address.
func serviceAccount(prefix string) exception {
	return func(o *Object, attr *schema.Attribute) cty.Value {
		if attr.Unset == schema.Unknown || attr.Unset == schema.Unprobed {
			return cty.NilVal
		}
		id := o.given("account_id")
		project := o.given("project")
		if project.IsNull() {
			project = o.setting(defaultProject)
		}
		idText, hasID := textOf(id)
		projectText, hasProject := textOf(project)
		if hasID && hasProject {
			return concealing(cty.StringVal(prefix+idText+"@"+projectText+".iam.gserviceaccount.com"), id, project)
		}
		both := cty.TupleVal([]cty.Value{id, o.given("project")})
		may := value.MayOf(both)
		if may.Has(value.Part) {
			may = may&value.Whole | value.Unknown
		}
		return o.derived(attr, may, both)
	}
}

// filledByAutopilot is for a setting of a cluster that is known only with enable_autopilot = true.
func (o *Object) filledByAutopilot(attr *schema.Attribute) cty.Value {
	switch enabled := o.given("enable_autopilot"); {
	case attr.Unset != schema.Varies || !enabled.IsKnown():
		return cty.NilVal
	case value.Bare(enabled).RawEquals(cty.True):
		return o.hole(value.ProviderFills, attr.Name, attr.Type)
	}
	return o.hole(value.Computed, attr.Name, attr.Type)
}

// echoedInput is unknown, with the type of input. It is null without one:
//
//	resource "terraform_data" "d" { input = var.maybe_null } # output depends
func (o *Object) echoedInput(attr *schema.Attribute) cty.Value {
	input := o.given("input")
	if input.IsNull() {
		return value.Bare(input)
	}
	h := value.From(o.origin(value.Computed, attr.Name))
	s := value.Scan(input)
	h.Exact = !s.Untyped
	if mayTurnOutNull(input) {
		h.May = value.Whole | value.Unknown
		h.Exact = false
		h.Origins = h.Origins.With(s.Origins)
	}
	return h.New(input.Type())
}

// validationOptions has one element for each domain, whose name is known. So this plans:
//
//	for_each = { for option in aws_acm_certificate.new.domain_validation_options : option.domain_name => option }
func (o *Object) validationOptions(attr *schema.Attribute) cty.Value {
	domain := o.given("domain_name")
	others := o.given("subject_alternative_names")
	byDNS := value.Bare(o.given("validation_method")).RawEquals(cty.StringVal("DNS"))
	planKnowsNames := !domain.IsNull() && value.ScanAll(domain, others).May == value.Whole
	if !byDNS || !planKnowsNames || !attr.Type.IsSetType() {
		return o.undecided(attr)
	}
	option := func(_, name cty.Value) cty.Value {
		fields := map[string]cty.Value{}
		for field, t := range attr.Type.ElementType().AttributeTypes() {
			fields[field] = o.hole(value.Computed, attr.Name+"[*]."+field, t)
		}
		fields["domain_name"] = name
		return cty.ObjectVal(fields)
	}
	if !domain.IsKnown() || !others.IsWhollyKnown() {
		element := option(cty.NilVal, o.hole(value.ProviderFills, attr.Name+"[*].domain_name", cty.String))
		return value.Hole{May: value.Part, Elem: element, Origins: value.Scan(element).Origins}.On(cty.UnknownVal(attr.Type).RefineNotNull())
	}
	names := []cty.Value{domain}
	if !others.IsNull() {
		names = append(names, value.Bare(others).AsValueSlice()...)
	}
	return value.SetOf(value.Inherit(value.Map(cty.SetVal(names), option), others))
}

// Template returns the CloudFormation template of a stack, if it can be seen.
func (o *Object) Template() *cfn.Template {
	if o.Type != "aws_cloudformation_stack" {
		return nil
	}
	source := o.given("template_body")
	if value.IsSecret(source) || source.Type() != cty.String || source.IsNull() {
		return nil
	}
	if source.IsKnown() {
		return cfn.Parse(value.Bare(source).AsString())
	}
	if text, ok := value.Preview(source); ok {
		return cfn.Parse(text)
	}
	return nil
}

// stackOutputs stay unknown: the plan does not read the template. Their names serve the editor alone.
func (o *Object) stackOutputs(attr *schema.Attribute) cty.Value {
	h := value.From(o.origin(value.Computed, attr.Name))
	if template := o.Template(); template != nil && !template.OpenOutputs {
		h.Keys = make([]string, len(template.Outputs))
		for i, output := range template.Outputs {
			h.Keys[i] = output.Name
		}
	}
	return h.New(attr.Type)
}
