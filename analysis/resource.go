package analysis

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/resource"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// resourceKey hashes what a resource depends on, besides its references.
func (in *Instance) resourceKey(n *config.Node) digest.Hash {
	key := in.Root.schemaHash.Mix(in.Module.RequirementsHash())
	switch {
	case in.start == validating:
		return key
	case n.Mode != schema.Managed:
		return key.Int(int(in.deferral(n).may))
	}
	if provider := in.providerResult(n); provider != nil {
		key = key.Mix(provider.hash)
	}
	for _, address := range in.imported(n) {
		key = key.Text(address).Text(in.Address)
	}
	if in.start == FromState {
		key = key.Mix(in.Root.stateHash).Text(in.Address).Mix(in.movesHash())
	}
	return key.Bool(in.Root.stateUnreadable())
}

// Resource returns the instances of a resource, or nil if it is not evaluated.
func (in *Instance) Resource(n *config.Node) *resource.Set { return in.result(n).set }

// body returns the part of the block that has to be evaluated.
func (v *evaluation) body(block *schema.Block, severity eval.Severity) eval.Body {
	body := v.n.Block.Body
	if v.focus.Filename != "" {
		outside := func(r hcl.Range) bool { return r.Filename != v.focus.Filename || !r.ContainsOffset(v.focus.Start.Byte) }
		body = &hclsyntax.Body{Attributes: maps.Clone(body.Attributes), Blocks: slices.Clone(body.Blocks)}
		maps.DeleteFunc(body.Attributes, func(_ string, attr *hclsyntax.Attribute) bool { return outside(attr.SrcRange) })
		body.Blocks = slices.DeleteFunc(body.Blocks, func(nested *hclsyntax.Block) bool { return outside(nested.Range()) })
	}
	return eval.Body{Body: body, Schema: block, Core: v.n.Core(), Severity: severity, JSON: v.n.File.IsJSON(),
		Stored: v.n.Kind == config.Resource && v.n.Mode != schema.Ephemeral}
}

func (v *evaluation) resource() {
	n, in := v.n, v.in
	provider := in.schemaOf(n)
	body := v.body(provider.Resource(n.Mode, n.Type), provider.Severity)
	if v.Validating {
		v.checkType(provider, body)
		v.CheckBody(body, n.Block.DefRange(), n.Type)
	}
	set := &resource.Set{Expansion: v.Expand(n.Decl)}
	v.instances(set.Expansion, func(_ int, instance eval.Instance) {
		v.conditions("precondition")
		o := &resource.Object{
			Dir: in.Module.Dir, Address: n.Address + instance.Suffix(), Provider: provider.Source, Type: n.Type, Mode: n.Mode,
			Schema: body.Schema, Exact: provider.Severity == eval.Error, Config: v.Decode(body),
		}
		v.decide(o)
		v.checkStack(o)
		v.afterwards(o)
		set.Objects = append(set.Objects, o)
		v.r.bytes += entryBytes * (2 + len(o.Config.Arguments) + 4*len(o.Config.Blocks))
	})
	if n.Advisory && !v.Validating {
		v.Soften(0, "")
	}
	v.r.set = set
}

func (v *evaluation) checkType(provider Provider, body eval.Body) {
	if provider.Schema == nil {
		return
	}
	r := v.n.Block.LabelRanges[0]
	if body.Schema == nil {
		noun := map[schema.Mode]string{schema.Managed: "resource", schema.Data: "data source", schema.Ephemeral: "ephemeral resource"}[v.n.Mode]
		v.Report(eval.Problem{Code: eval.InvalidArgument, Severity: provider.Severity, Range: r, Name: v.n.Type, Candidates: provider.Schema.Types(v.n.Mode),
			Message: fmt.Sprintf("%s has no %s %s.", strings.TrimSpace(provider.Source+" "+provider.Schema.Version), noun, v.n.Type)})
	} else if body.Schema.Deprecated {
		v.Report(eval.Problem{Code: eval.Deprecated, Severity: min(eval.Hint, provider.Severity), Range: r, Message: v.n.Type + " is deprecated."})
	}
}

// decide sets what the plan does with an instance.
func (v *evaluation) decide(o *resource.Object) {
	n, in := v.n, v.in
	switch {
	case v.Validating:
		o.Action = resource.Validate
		return
	case n.Mode != schema.Managed:
		// A read is put off by an unknown in its configuration, or by what it depends on.
		switch waits := in.deferral(n).may; {
		case waits == value.Unknown || !o.Config.May.Has(value.Whole):
			o.Action = resource.Defer
		case waits == value.Whole && o.Config.May == value.Whole:
			o.Action = resource.Read
		default:
			o.Action = resource.MaybeDefer
		}
		return
	}
	if provider := in.providerResult(n); provider != nil {
		if o.ProviderConfig = provider.config; resource.NeedsProvider(n.Type) && provider.config != nil && provider.config.May == value.Part {
			origin, _ := provider.config.Origins.Find(value.Unknown)
			v.Report(eval.Problem{Code: eval.UnknownProviderConfig, Severity: eval.Error, Range: n.Block.DefRange(),
				Message: fmt.Sprintf("%s needs its provider while planning, and that is configured from %s, which is known only after apply.", n.Type, origin.Name())})
		}
	}
	address := in.Qualify(o.Address)
	unseen := strings.Contains(address, "[*]")
	for _, imported := range in.imported(n) {
		if imported == address {
			o.Action = resource.Import
		} else if o.Action == resource.Create && (unseen || strings.Contains(imported, "[*]")) {
			o.Action = resource.Change
		}
	}
	if in.start == FromState {
		o.Compare(in.prior(o.Address), ignoredBy(n))
		if lifecycle := n.Nested("lifecycle"); o.Action == resource.Keep && len(lifecycle) > 0 && lifecycle[0].Body.Attributes["replace_triggered_by"] != nil {
			o.Action = resource.Change
		}
	}
	if in.start == FromState && unseen || in.Root.stateUnreadable() {
		o.Action = resource.Change
	}
}

func ignoredBy(n *config.Node) func(string) bool {
	var names []string
	for _, lifecycle := range n.Nested("lifecycle") {
		switch x := syntax.Argument(lifecycle.Body, "ignore_changes").(type) {
		case nil:
		case *hclsyntax.TupleConsExpr:
			for _, item := range x.Exprs {
				if traversal := config.StaticTraversal(item); traversal != nil && len(traversal.Traversal) == 1 {
					names = append(names, traversal.Traversal.RootName())
				}
			}
		default:
			return func(string) bool { return true }
		}
	}
	return func(name string) bool { return slices.Contains(names, name) }
}

// afterwards evaluates what can see the instance as self.
func (v *evaluation) afterwards(o *resource.Object) {
	if !slices.ContainsFunc(v.n.Refs, func(ref config.Ref) bool { return ref.Late }) {
		return
	}
	defer v.Bind("self", o.Value())()
	if o.Action != resource.Defer && o.Action != resource.MaybeDefer {
		v.conditions("postcondition")
	}
	// Provisioners run at apply, so a plan only validates them.
	for _, block := range v.n.Block.Body.Blocks {
		if (block.Type == "provisioner" || block.Type == "connection") && (v.Validating || v.tracer != nil) {
			v.Decode(eval.Body{Body: block.Body, Core: &schema.Core{Arguments: v.n.Core().Block(block.Type).Arguments}})
		}
	}
}
