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
	builtin = "builtin/terraform"
	aws     = "hashicorp/aws"
	google  = "hashicorp/google"
)

// subject names an attribute of one type, or of all of a provider's types.
type subject struct{ provider, resource, attribute string }

// exceptions give the unset attributes of a new resource that depend on other
// arguments, which a probe can't record. A row may return cty.NilVal to pass.
var exceptions map[subject]func(*Object, *schema.Attribute) cty.Value

func init() {
	exceptions = map[subject]func(*Object, *schema.Attribute) cty.Value{
		{builtin, "terraform_data", "output"}:                     (*Object).echoedInput,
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
}

// needsProvider lists the types that can't be planned until their provider's configuration is known.
var needsProvider = map[string]bool{"kubernetes_manifest": true}

// NeedsProvider reports whether planning that type fails with an unknown provider configuration.
func NeedsProvider(resourceType string) bool { return needsProvider[resourceType] }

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

func (o *Object) given(name string) cty.Value {
	if v, ok := o.Config.Arguments[name]; ok {
		return v
	}
	return cty.NullVal(cty.DynamicPseudoType)
}

// derived returns an attribute that the plan knows in the cases of may.
func (o *Object) derived(attr *schema.Attribute, may value.May, from cty.Value) cty.Value {
	switch may {
	case value.Whole:
		return o.hole(value.ProviderFills, attr.Name, attr.Type)
	case value.Unknown:
		return o.hole(value.Computed, attr.Name, attr.Type)
	}
	return value.Hole{May: may, Origins: value.Scan(from).Origins.With(value.Origins{o.origin(value.Computed, attr.Name)})}.New(attr.Type)
}

func (o *Object) undecided(attr *schema.Attribute) cty.Value {
	return o.hole(value.ProviderDecides, attr.Name, attr.Type)
}

// filledFrom is for an attribute that is known when an argument is, or is absent.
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

// filledWith is for attributes that are known only when an argument is known and not empty.
func filledWith(argument string) func(*Object, *schema.Attribute) cty.Value {
	return func(o *Object, attr *schema.Attribute) cty.Value {
		v := o.given(argument)
		may := value.MayOf(v)
		if isEmpty(v) {
			may = value.Unknown
		} else if !value.NotNull(v) || !v.IsKnown() && v.Type().IsMapType() {
			may |= value.Unknown
		}
		return o.derived(attr, may, v)
	}
}

func (o *Object) region(attr *schema.Attribute) cty.Value {
	if !attr.Optional || attr.Unset == schema.Unknown {
		return cty.NilVal
	}
	return value.From(o.origin(value.ProviderFills, attr.Name)).On(cty.UnknownVal(attr.Type).RefineNotNull())
}

// echoedInput has the type of input, and is null without it.
func (o *Object) echoedInput(attr *schema.Attribute) cty.Value {
	input := o.given("input")
	if input.IsNull() {
		return value.Bare(input)
	}
	h := value.From(o.origin(value.Computed, attr.Name))
	s := value.Scan(input)
	if h.Exact = !s.Untyped; !input.IsKnown() && s.May.Has(value.Whole) && !value.NotNull(input) {
		h.May, h.Exact, h.Origins = value.Whole|value.Unknown, false, h.Origins.With(s.Origins)
	}
	return h.New(input.Type())
}

// allTags is known if the tags and the provider's default tags are, and there are some.
func (o *Object) allTags(attr *schema.Attribute) cty.Value {
	sources := []cty.Value{o.given("tags")}
	if o.ProviderConfig != nil {
		if defaults := o.ProviderConfig.Blocks["default_tags"]; defaults != nil {
			for _, item := range defaults.Items {
				if tags, ok := item.Arguments["tags"]; ok && defaults.Unseen == nil {
					sources = []cty.Value{tags, sources[len(sources)-1]}
				} else if ok {
					return o.undecided(attr)
				}
			}
		}
	}
	s, merged := value.ScanAll(sources...), map[string]cty.Value{}
	seen := true
	for _, source := range sources {
		maps.Copy(merged, value.Fields(source))
		seen = seen && source.IsKnown()
	}
	maps.DeleteFunc(merged, func(_ string, v cty.Value) bool { return v.IsNull() })
	may := value.Whole
	switch {
	case !s.May.Has(value.Whole):
		may = value.Unknown
	case s.May != value.Whole || len(merged) == 0 && !seen && attr.Optional:
		may |= value.Unknown
	case len(merged) == 0 && attr.Optional:
		may = value.Unknown
	case seen && len(merged) > 0:
		if all, err := eval.Convert(cty.ObjectVal(merged), attr.Type); err == nil {
			return value.Inherit(all, sources...)
		}
	}
	return o.derived(attr, may, cty.TupleVal(sources))
}

// validationOptions has one element for each domain, whose name is known.
func (o *Object) validationOptions(attr *schema.Attribute) cty.Value {
	domain, others, method := o.given("domain_name"), o.given("subject_alternative_names"), o.given("validation_method")
	if domain.IsNull() || !attr.Type.IsSetType() || !value.Bare(method).RawEquals(cty.StringVal("DNS")) || value.ScanAll(domain, others).May != value.Whole {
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
	body := o.given("template_body")
	if o.Type != "aws_cloudformation_stack" || value.IsSecret(body) || body.Type() != cty.String || body.IsNull() {
		return nil
	}
	if body.IsKnown() {
		return cfn.Parse(value.Bare(body).AsString())
	}
	if text, ok := value.Preview(body); ok {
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
