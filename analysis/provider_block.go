package analysis

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/resource"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

func (v *evaluation) provider() {
	provider := v.in.schemaOf(v.n)
	var block *schema.Block
	if provider.Schema != nil {
		block = provider.Schema.Config()
	}
	body := v.body(block, provider.Severity)
	if v.Validating {
		v.CheckBody(body, v.n.Block.DefRange(), "The provider "+v.n.Name)
	}
	v.instances(v.Expand(v.n.Decl), func(int, eval.Instance) {
		v.r.config = v.Decode(body)
		v.checkProviderConfig(body.Body, v.r.config)
	})
	if v.r.config == nil {
		return
	}
	parts := []cty.Value{value.Hole{May: v.r.config.May, Origins: v.r.config.Origins}.New(cty.DynamicPseudoType)}
	if defaults := v.r.config.Blocks["default_tags"]; defaults != nil {
		for _, item := range defaults.Items {
			parts = append(parts, cty.ObjectVal(item.Arguments), cty.BoolVal(defaults.Hidden == nil))
		}
	}
	v.yield(cty.TupleVal(parts))
}

// checkProviderConfig warns once, of the first argument that the plan lacks.
func (v *evaluation) checkProviderConfig(body *hclsyntax.Body, c *eval.Config) bool {
	if v.Validating || c.May.Has(value.Whole) {
		return false
	}
	for _, attr := range syntax.Attributes(body) {
		if given, ok := c.Arguments[attr.Name]; ok && !value.MayOf(given).Has(value.Whole) {
			v.Report(eval.Problem{Code: eval.UnknownProviderConfig, Severity: eval.Warning, Range: attr.Expr.Range(), Value: given, Name: attr.Name,
				Message: attr.Name + " is known only after apply.", When: "if the provider needs it while planning"})
			return true
		}
	}
	return slices.ContainsFunc(body.Blocks, func(block *hclsyntax.Block) bool {
		nested := c.Blocks[block.Type]
		return nested != nil && nested.Sure > 0 && v.checkProviderConfig(block.Body, nested.Items[0])
	})
}

// providerResult returns the configuration of a resource's provider, if that bears on its plan.
func (in *Instance) providerResult(n *config.Node) *result {
	needed := resource.NeedsProvider(n.Type)
	r, ok := in.providers[n.ProviderName]
	if ok && !needed {
		return r
	}
	if owner, block := in.providerBlock(n.ProviderName); block != nil && (needed || len(block.Nested("default_tags")) > 0) {
		r = owner.result(block)
	}
	if in.providers == nil {
		in.providers = map[string]*result{}
	}
	if !needed {
		in.providers[n.ProviderName] = r
	}
	return r
}

// providerBlock follows a provider's name up through the module calls that pass it on.
func (in *Instance) providerBlock(name string) (*Instance, *config.Node) {
	for ; in != nil; in = in.Parent {
		if block := in.Module.Lookup("provider:" + name); block != nil {
			return in, block
		}
		if in.Call == nil {
			break
		}
		if passed, ok := syntax.Argument(in.Call.Block.Body, "providers").(*hclsyntax.ObjectConsExpr); ok {
			for _, item := range passed.Items {
				if config.StaticName(item.KeyExpr) == name {
					name = config.StaticName(item.ValueExpr)
					break
				}
			}
		}
	}
	return nil, nil
}

// checkAlias reports a provider alias that a root module uses and does not configure.
func (in *Instance) checkAlias(n *config.Node) eval.Problem {
	x := syntax.Argument(n.Block.Body, "provider")
	if x == nil || in.Parent != nil || in.Module.Incomplete || !strings.Contains(n.ProviderName, ".") || in.Module.Lookup("provider:"+n.ProviderName) != nil {
		return eval.Problem{}
	}
	// A module that lists it in configuration_aliases is meant to be called.
	if slices.ContainsFunc(in.Module.All(config.Settings), func(block *config.Node) bool { return strings.Contains(block.Text(block.Range), n.ProviderName) }) {
		return eval.Problem{}
	}
	p := eval.Problem{Code: eval.UndefinedReference, Severity: eval.Error, Range: x.Range(), Name: n.ProviderName, Message: "No provider block has the name " + n.ProviderName + "."}
	for _, block := range in.Module.All(config.Provider) {
		p.Candidates = append(p.Candidates, block.ProviderName)
	}
	return p
}
