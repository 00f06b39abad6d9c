package analysis

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/compute"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/resource"
	"hcl-ls/analysis/sandbox"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/validate"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/vfs"
)

// Trace evaluates a declaration again, and shows the tracer the value of each subexpression in each instance.
// It skips a declaration that a limit has ended, since each trace would take seconds, and then returns false.
func (in *Instance) Trace(n *config.Node, extent Extent, tracer compute.Tracer) (isWithinLimits bool) {
	n = in.own(n)
	if n.Module != in.Module || in.cycles.holds(n) {
		return true
	}
	// One argument of a resource may be quick, though the whole is not.
	isWhole := n.Kind != config.Resource || tracer.Focus.Filename == ""
	if isWhole && !n.IsAdopted() && in.result(n).OverLimit {
		return false
	}
	in.evaluate(n, extent, &tracer)
	return true
}

// Value returns what a reference to a declaration gives. For an argument, it joins the instances.
// It returns cty.NilVal for a kind of declaration that has no value.
func (in *Instance) Value(n *config.Node) cty.Value {
	n = in.own(n)
	switch n.Kind {
	case config.Validation:
		return in.Value(n.Parent)
	case config.Variable, config.Local, config.Output, config.Resource, config.Call:
		if n.IsAdopted() {
			return in.evaluate(n, AsUsed, nil).Value
		}
		return in.valueOf(n, config.Use{Target: n.Address})
	case config.Argument:
		return value.JoinAll(nil, in.Passed(n)...)
	}
	return cty.NilVal
}

// Expansion returns the instances of a resource or a module call.
func (in *Instance) Expansion(n *config.Node) *eval.Expansion {
	switch r := in.result(n); {
	case r.Expansion != nil:
		return r.Expansion
	case r.Set != nil:
		return r.Set.Expansion
	}
	return eval.Undecided(n.Decl, in.validating())
}

// WhyUnexpanded says what the instances of a resource or a module call depend on, if they can't be seen. Otherwise it returns "".
func (in *Instance) WhyUnexpanded(n *config.Node) string {
	x := in.Expansion(n)
	isOwnFault := func(origin value.Origin) bool { return origin.Reason == value.Broken && origin.Address == n.Title() }
	switch {
	case x.Unseen != nil && slices.ContainsFunc(x.Unseen.Origins, isOwnFault):
		return "its count or for_each, which fails in this plan"
	case x.Unseen != nil:
		return cmp.Or(value.Scan(x.Unseen.New(cty.DynamicPseudoType)).Cause(), "its count or for_each")
	case n.Kind == config.Resource && in.Resource(n) == nil:
		return value.Scan(in.result(n).Value).Cause()
	case n.Kind == config.Call && len(in.Children(n)) < len(x.Instances):
		return value.Scan(value.Gap(in.called(n).gap, n.Title())).Cause()
	}
	return ""
}

// Resource returns the instances of a resource, or nil if it is not evaluated.
func (in *Instance) Resource(n *config.Node) *resource.Set { return in.result(n).Set }

// Passed returns the value of an argument for each instance of its module call.
func (in *Instance) Passed(argument *config.Node) []cty.Value {
	r := in.result(argument)
	if r.IsUnevaluated() {
		return []cty.Value{r.Value}
	}
	values := make([]cty.Value, len(r.Passed))
	for i, passed := range r.Passed {
		values[i] = passed.Value
	}
	return values
}

// Supplier returns where a variable gets its value: an argument, or a variable file. It returns false for a default.
func (in *Instance) Supplier(variable *config.Node) (syntax.Span, bool) {
	if argument := in.argumentFor(variable); argument != nil {
		return argument.Span(argument.Expr.Range()), true
	}
	if input := in.inputFor(variable); input != nil && input.At.File != nil {
		return input.At.Written(), true
	}
	return syntax.Span{}, false
}

// Problems returns the faults of a declaration, or of an expression that [config.Module.Adopt] has put in the module.
func (in *Instance) Problems(n *config.Node) []problem.Problem {
	n = in.own(n)
	if problems := validate.Names(n, in.validationScope()); len(problems) > 0 {
		return problems
	}
	if n.IsAdopted() {
		return in.evaluate(n, AsUsed, nil).Problems
	}
	r := in.result(n)
	problems := slices.Clone(r.Problems)
	for i := range problems {
		problems[i].Range = n.Rebase(problems[i].Range, r.Base)
	}
	return problems
}

// Evaluator returns an evaluator in the instance's scope, for text that is in
// no declaration. Its references give whole objects.
func (in *Instance) Evaluator() *eval.Evaluator {
	files := sandbox.Sandbox{Scope: *in.fileScope(), Files: vfs.NewRecorder(in.session.snapshot.View())}
	return &eval.Evaluator{
		Context: in.session.ctx, Files: files, Dialect: in.Root.Dialect,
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
