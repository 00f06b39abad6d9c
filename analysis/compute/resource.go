package compute

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/resource"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/validate"
	"hcl-ls/analysis/value"
)

// body returns the part of a resource or a provider block that has to be evaluated.
func (v *evaluation) body() eval.Body {
	body := v.decl.Block.Body
	if v.tracer != nil && v.tracer.Focus.Filename != "" {
		body = partAround(body, v.tracer.Focus)
	}
	return eval.Body{
		Body: body, Schema: v.inputs.Provider.PlannedWith(v.decl), Core: v.decl.Core(), Match: v.inputs.Provider.Match,
		Stored: v.decl.Kind == config.Resource && v.decl.Mode != schema.Ephemeral,
	}
}

// partAround returns a body with only the argument or the nested block in which focus starts.
func partAround(body *hclsyntax.Body, focus hcl.Range) *hclsyntax.Body {
	outside := func(r hcl.Range) bool { return r.Filename != focus.Filename || !r.ContainsOffset(focus.Start.Byte) }
	part := &hclsyntax.Body{Attributes: maps.Clone(body.Attributes)}
	maps.DeleteFunc(part.Attributes, func(_ string, attr *hclsyntax.Attribute) bool { return outside(attr.SrcRange) })
	part.Blocks = slices.DeleteFunc(slices.Clone(body.Blocks), func(nested *hclsyntax.Block) bool { return outside(nested.Range()) })
	return part
}

func (v *evaluation) resource() {
	d := v.decl
	provider := v.inputs.Provider
	body := v.body()
	if v.Validating {
		v.Report(validate.ResourceType(d, provider))
		validate.Body(v.Evaluator, body, d.Block.DefRange(), d.Type)
		validate.IgnoredPaths(v.Evaluator, d, provider)
	}
	set := &resource.Set{Expansion: v.Expand(d)}
	v.eachInstance(set.Expansion, func(instance eval.Instance) {
		v.conditions("precondition")
		o := &resource.Object{
			Dir: v.inputs.Dir, Address: addrs.Step{Name: d.Address, Key: addrs.KeyOf(instance.Key)},
			Provider: provider.Source, Type: d.Type, Mode: d.Mode,
			Schema: body.Schema, SchemaInUse: provider.Match == schema.InUse, Config: v.Decode(body),
			DoubtsArguments: v.inputs.DoubtsArguments,
		}
		v.configureProvider(o)
		v.checkRules(body, o.Config)
		v.decide(o)
		v.identify(o)
		v.checkRead(o)
		v.checkStack(o)
		v.withSelf(o)
		set.Objects = append(set.Objects, o)
		v.result.Bytes += EntryBytes * (2 + len(o.Config.Arguments) + 4*len(o.Config.Blocks))
	})
	if d.Advisory && !v.Validating {
		v.adviseFrom(0)
	}
	if d.Mode == schema.Managed {
		set.Shrinks = v.inputs.Existing.shrinks(d, set)
	}
	v.result.Set = set
}

// decide sets what the plan does with an instance.
func (v *evaluation) decide(o *resource.Object) {
	switch {
	case v.Validating:
		o.Action = resource.Validate
	case o.Mode != schema.Managed:
		o.Action = actionOfRead(v.inputs.Waits, o.Config.May)
		if e := v.inputs.Existing; e != nil {
			o.Recall(e.State.Instance(e.Module.Child(o.Address.Name, o.Address.Key).String()))
		}
	case v.inputs.Existing != nil:
		v.inputs.Existing.decide(v.decl, o)
	}
}

// actionOfRead says when a data source is read. What it waits for puts that off, and so does an unknown in its configuration.
func actionOfRead(waits, configuration value.May) resource.Action {
	switch {
	case waits == value.Unknown || !configuration.Has(value.Whole):
		return resource.Defer
	case waits == value.Whole && configuration == value.Whole:
		return resource.Read
	}
	return resource.MaybeDefer
}

func (v *evaluation) configureProvider(o *resource.Object) {
	if v.inputs.ProviderBlock == nil || v.inputs.ProviderBlock.ProviderView == nil {
		return
	}
	view := v.inputs.ProviderBlock.ProviderView
	o.Settings = view.Settings
	o.Account = view.Account
	if resource.NeedsProvider(o.Type) && view.Late.Reason != 0 {
		const format = "%s needs its provider while planning, and that is configured from %s, which is known only after apply."
		v.Report(problem.Problem{
			Code: problem.UnknownProviderConfig, Severity: problem.Error, Range: v.decl.Block.DefRange(),
			Message: fmt.Sprintf(format, o.Type, view.Late.Name()),
		})
	}
}

// withSelf evaluates what can see the instance as self.
func (v *evaluation) withSelf(o *resource.Object) {
	if slices.ContainsFunc(v.decl.Refs, func(ref config.Ref) bool { return ref.Late }) {
		defer v.Bind("self", o.Value())()
		if o.Action != resource.Defer && o.Action != resource.MaybeDefer {
			v.conditions("postcondition")
		}
	}
	// Provisioners run at apply, so a plan only validates them.
	if v.Validating || v.tracer != nil {
		v.provisioners()
	}
}
