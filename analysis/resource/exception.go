package resource

import (
	"maps"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/cfn"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/value"
)

const (
	aws    = "hashicorp/aws"
	google = "hashicorp/google"
)

// subject names an attribute of a resource type. An empty resource or attribute stands for all.
type subject struct{ provider, resource, attribute string }

// exceptions give the unset attributes of a new resource that depend on other
// arguments, which a probe can't record. A row may return cty.NilVal to pass.
var exceptions = map[subject]func(*Object, *schema.Attribute) cty.Value{
	{schema.Builtin, "terraform_data", "output"}:              (*Object).echoedInput,
	{aws, "", "region"}:                                       (*Object).region,
	{aws, "", "tags_all"}:                                     (*Object).allTags,
	{aws, "aws_acm_certificate", "domain_validation_options"}: (*Object).validationOptions,
	{aws, "aws_cloudformation_stack", "outputs"}:              (*Object).stackOutputs,
	{google, "", "effective_labels"}:                          filledFrom("labels"),
	{google, "", "terraform_labels"}:                          filledFrom("labels"),
	{google, "", "effective_annotations"}:                     filledWith("annotations"),
	{"hashicorp/kubernetes", "kubernetes_manifest", "object"}: (*Object).undecided,
	{"hashicorp/time", "time_static", ""}:                     filledWith("rfc3339"),
	{"hashicorp/time", "time_offset", ""}:                     (*Object).undecided,
}

// needsProvider lists the types that can't be planned until their provider's configuration is known.
var needsProvider = map[string]bool{"kubernetes_manifest": true}

// NeedsProvider reports whether planning that type fails with an unknown provider configuration.
func NeedsProvider(resourceType string) bool { return needsProvider[resourceType] }

// exception returns what the table has for a top-level attribute that is unset, or cty.NilVal.
func (o *Object) exception(attr *schema.Attribute) cty.Value {
	if o.Action != Create || !attr.Computed {
		return cty.NilVal
	}
	provider := o.Provider
	if provider == google+"-beta" {
		provider = google
	}
	for _, key := range []subject{{provider, o.Type, attr.Name}, {provider, "", attr.Name}, {provider, o.Type, ""}} {
		if row := exceptions[key]; row != nil {
			return row(o, attr)
		}
	}
	return cty.NilVal
}

// derived returns an attribute that the provider makes of the value from. may is what the plan may hold for it.
func (o *Object) derived(attr *schema.Attribute, may value.May, from cty.Value) cty.Value {
	switch may {
	case value.Whole:
		return o.hole(value.ProviderFills, attr.Name, attr.Type)
	case value.Unknown:
		return o.hole(value.Computed, attr.Name, attr.Type)
	}
	origins := value.Scan(from).Origins.With(value.Origins{o.origin(value.Computed, attr.Name)})
	return value.Hole{May: may, Origins: origins}.New(attr.Type)
}

// undecided returns an attribute of which we can't tell whether the plan knows it.
func (o *Object) undecided(attr *schema.Attribute) cty.Value {
	return o.hole(value.ProviderDecides, attr.Name, attr.Type)
}

// filledFrom is for an attribute that is known when an argument is, or is absent:
//
//	labels = { env = "prod" } # effective_labels is known at plan
func filledFrom(argument string) func(*Object, *schema.Attribute) cty.Value {
	return func(o *Object, attr *schema.Attribute) cty.Value {
		if value.MayOf(o.given(argument)) != value.Whole {
			return o.undecided(attr)
		}
		if attr.Unset == schema.Unknown && o.given(argument).IsNull() {
			return cty.NilVal
		}
		return o.hole(value.ProviderFills, attr.Name, attr.Type)
	}
}

// filledWith is for attributes that are known only when an argument is known and not empty:
//
//	resource "time_static" "t" { rfc3339 = "2020-01-01T00:00:00Z" } # year is known at plan
func filledWith(argument string) func(*Object, *schema.Attribute) cty.Value {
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

// region is that of the provider, where it is an argument at all.
func (o *Object) region(attr *schema.Attribute) cty.Value {
	if !attr.Optional || attr.Unset == schema.Unknown {
		return cty.NilVal
	}
	return o.notNullHole(value.ProviderFills, attr.Name, attr.Type)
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

// allTags is known if the tags and the provider's default tags are, and there are some:
//
//	tags = { Name = "web" }          # tags_all is known
//	tags = { Vpc = aws_vpc.new.id }  # all of it is known after apply
//	tags = {}                        # likewise, if it is optional and there are no default tags
func (o *Object) allTags(attr *schema.Attribute) cty.Value {
	sources, ok := o.tagSources()
	if !ok {
		return o.undecided(attr)
	}
	merged := map[string]cty.Value{}
	seenAll := true
	for _, source := range sources {
		maps.Copy(merged, value.Fields(source))
		seenAll = seenAll && source.IsKnown()
	}
	maps.DeleteFunc(merged, func(_ string, v cty.Value) bool { return v.IsNull() })
	mayBeComputed := len(merged) == 0 && attr.Optional
	may := value.Whole
	switch ofSources := value.ScanAll(sources...).May; {
	case !ofSources.Has(value.Whole):
		may = value.Unknown
	case ofSources != value.Whole || mayBeComputed && !seenAll:
		may |= value.Unknown
	case mayBeComputed:
		may = value.Unknown
	case seenAll && len(merged) > 0:
		if all, err := eval.Convert(cty.ObjectVal(merged), attr.Type); err == nil {
			return value.Inherit(all, sources...)
		}
	}
	return o.derived(attr, may, cty.TupleVal(sources))
}

// tagSources returns the provider's default tags, if any, and then the resource's own.
// It returns false if the default tags come from a dynamic block that we can't see through.
func (o *Object) tagSources() ([]cty.Value, bool) {
	own := o.given("tags")
	sources := []cty.Value{own}
	if o.ProviderConfig == nil || o.ProviderConfig.Blocks["default_tags"] == nil {
		return sources, true
	}
	defaults := o.ProviderConfig.Blocks["default_tags"]
	for _, item := range defaults.Items {
		tags, ok := item.Arguments["tags"]
		if !ok {
			continue
		}
		if defaults.Unseen != nil {
			return nil, false
		}
		sources = []cty.Value{tags, own}
	}
	return sources, true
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
