package compute

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/resource"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/validate"
	"hcl-ls/analysis/value"
)

func (v *evaluation) provider() {
	body := v.body()
	if v.Validating {
		validate.Body(v.Evaluator, body, v.decl.Block.DefRange(), "The provider "+v.decl.Name)
	}
	view := &ProviderView{}
	v.result.Expansion = v.Expand(v.decl)
	v.eachInstance(v.result.Expansion, func(eval.Instance) {
		decoded := v.Decode(body)
		v.warnOfUnknownSetting(body.Body, decoded)
		// With for_each, a resource may use any of the instances.
		view.Settings = value.Join(view.Settings, resource.SettingsOf(decoded), nil)
		if v.Identifies {
			view.Account = view.Account.Mix(resource.AccountOf(decoded))
		}
		if decoded.May == value.Part {
			view.Late, _ = decoded.Origins.Find(value.Unknown)
		}
	})
	if view.Settings != cty.NilVal {
		v.result.ProviderView = view
		// The value is only there to be hashed.
		v.yield(cty.TupleVal([]cty.Value{view.Settings, cty.StringVal(view.Late.Name())}))
		v.result.Hash = v.result.Hash.Mix(view.Account)
	}
}

// ProviderView is all that resources can see of a provider's configuration. So roots that differ in the rest,
// such as a role to assume, share results.
type ProviderView struct {
	Settings cty.Value
	// Late is the origin of an argument that is certainly known only after apply, if there is one.
	Late value.Origin
	// Account is set in a plan that is compared. See [resource.AccountOf].
	Account digest.Hash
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
