package analysis

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// Trace evaluates a declaration again, and calls visit with the value of each
// subexpression, for each instance. Key is the instance's suffix, such as [0].
// Unless focus is empty, only the argument or nested block around it is
// evaluated. With entire set, references give whole objects.
func (in *Instance) Trace(n *config.Node, focus hcl.Range, entire bool, visit func(key string, x hclsyntax.Expression, r hcl.Range, v cty.Value)) {
	if !in.cycles.holds(n) {
		in.compute(n, &tracer{visit: visit, entire: entire}, focus)
	}
}

// Value returns what a reference to a declaration gives. For an argument, it joins the instances.
func (in *Instance) Value(n *config.Node) cty.Value {
	switch n.Kind {
	case config.Validation:
		return in.Value(n.Parent)
	case config.Variable, config.Local, config.Output, config.Resource, config.Call:
		if n.Index < 0 {
			return in.compute(n, nil, hcl.Range{}).value
		}
		return in.project(n, config.Use{Target: n.Address}, true).value
	case config.Argument:
		return value.JoinAll(nil, in.Passed(n)...)
	}
	return cty.NilVal
}

// Passed returns the value of an argument for each instance of its module call.
func (in *Instance) Passed(argument *config.Node) []cty.Value {
	r := in.result(argument)
	if r.value != cty.NilVal {
		return []cty.Value{r.value}
	}
	values := make([]cty.Value, len(r.each))
	for i, each := range r.each {
		values[i] = each.value
	}
	return values
}

// Supplier returns where a variable gets its value: an argument, or a variable file. It returns false for a default.
func (in *Instance) Supplier(variable *config.Node) (syntax.Span, bool) {
	switch from := in.supply(variable); {
	case from.argument != nil:
		return from.argument.Span(from.argument.Expr.Range()), true
	case from.input != nil && from.input.expr != nil:
		return from.input.at, true
	}
	return syntax.Span{}, false
}

// Problems returns the faults of an expression that [config.Module.Place] has put in the module.
func (in *Instance) Problems(n *config.Node) []eval.Problem {
	if static := in.static(n); len(static) > 0 {
		return static
	}
	return in.compute(n, nil, hcl.Range{}).problems
}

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
