package analysis

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/value"
)

// Evaluator returns an evaluator in the instance's scope, for text that is in
// no declaration. Its references give whole objects.
func (in *Instance) Evaluator() *eval.Evaluator {
	return &eval.Evaluator{
		Context: in.session.ctx, Files: sandbox{in}, Dialect: in.Root.Dialect,
		Resolve: func(x *hclsyntax.ScopeTraversalExpr) (cty.Value, int) {
			address, steps := config.Target(x.Traversal)
			switch n := in.Module.Lookup(address); {
			case n == nil:
				return in.builtin(address), steps
			case n.Kind == config.Other:
				return value.Gap(value.Broken, address), steps
			default:
				return in.Value(n), steps
			}
		},
	}
}
