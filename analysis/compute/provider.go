package compute

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/validate"
	"hcl-ls/analysis/value"
)

func (v *evaluation) provider() {
	body := v.body()
	if v.Validating {
		validate.Body(v.Evaluator, body, v.decl.Block.DefRange(), "The provider "+v.decl.Name)
	}
	var decoded *eval.Config
	v.eachInstance(v.Expand(v.decl), func(eval.Instance) {
		decoded = v.Decode(body)
		v.warnOfUnknownSetting(body.Body, decoded)
	})
	if decoded != nil {
		v.yieldProviderView(decoded)
	}
}

// yieldProviderView keeps only what resources can see of a provider's configuration, so that roots that
// differ in the rest, such as a role to assume, share results. The value is only there to be hashed.
func (v *evaluation) yieldProviderView(decoded *eval.Config) {
	view := &eval.Config{May: decoded.May, Origins: decoded.Origins}
	parts := []cty.Value{value.Hole{May: view.May, Origins: view.Origins}.New(cty.DynamicPseudoType)}
	if defaults := decoded.Blocks["default_tags"]; defaults != nil {
		view.Blocks = map[string]*eval.Blocks{"default_tags": defaults}
		for _, item := range defaults.Items {
			parts = append(parts, cty.ObjectVal(item.Arguments), cty.BoolVal(defaults.Unseen == nil))
		}
	}
	v.result.ProviderView = view
	v.yield(cty.TupleVal(parts))
}

// warnOfUnknownSetting warns once, of the first argument that the plan lacks. It reports whether it has.
func (v *evaluation) warnOfUnknownSetting(body *hclsyntax.Body, decoded *eval.Config) bool {
	if v.Validating || decoded.May.Has(value.Whole) {
		return false
	}
	for _, attr := range syntax.Attributes(body) {
		if given, ok := decoded.Arguments[attr.Name]; ok && !value.MayOf(given).Has(value.Whole) {
			v.Report(problem.Problem{
				Code: problem.UnknownProviderConfig, Severity: problem.Warning, Range: attr.Expr.Range(), Value: given, Name: attr.Name,
				Message: attr.Name + " is known only after apply.", When: "if the provider needs it while planning",
			})
			return true
		}
	}
	return slices.ContainsFunc(body.Blocks, func(block *hclsyntax.Block) bool {
		nested := decoded.Blocks[block.Type]
		return nested != nil && nested.Sure > 0 && v.warnOfUnknownSetting(block.Body, nested.Items[0])
	})
}
