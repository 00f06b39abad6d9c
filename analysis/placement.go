package analysis

import (
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/validate"
	"hcl-ls/analysis/workspace"
)

// placementFindings returns those that come from where a declaration stands: among the others of its
// module, in a root or not, and beside the instances that its addresses name.
func (in *Instance) placementFindings(n *config.Node) []Finding {
	var found []Finding
	for _, p := range in.placementProblems(n) {
		found = append(found, in.finding(n, p))
	}
	return found
}

func (in *Instance) placementProblems(n *config.Node) []problem.Problem {
	switch {
	case n.Block == nil || n.Kind == config.Variable || n.Kind == config.Validation:
		return nil
	case n.Kind == config.Output && (in.Parent != nil || in.validating()):
		// Only the outputs of a root have a rule.
		return nil
	case n.Kind == config.Resource:
		return in.triggerProblems(n)
	}
	e := &eval.Evaluator{Dialect: in.language.Dialect, DialectAssumed: in.language.DialectAssumed, Newer: in.language.Newer}
	if in.validating() {
		validate.InModule(e, n)
	} else {
		in.checkInPlan(e, n)
	}
	return e.Problems
}

// checkInPlan reports to e what a declaration has wrong in this instance of its module.
func (in *Instance) checkInPlan(e *eval.Evaluator, n *config.Node) {
	if in.Parent == nil {
		validate.InRoot(e, n)
	}
	switch n.Kind {
	case config.Call:
		in.checkComputedSource(e, n)
	case config.Moved:
		e.Report(in.movedProblem(n))
	case config.Removed:
		// Validation has looked in the block's own module. It is not repeated when a called module gains a resource.
		if from := addressIn(n, "from"); len(from) > 1 {
			declared, _ := in.declarationAt(from)
			e.Report(validate.StillDeclared(n, declared))
		}
	case config.Import:
		e.Report(in.importProblem(n))
	}
}

// checkComputedSource reports a source whose value in this instance is no address.
// Below the root, path.module has no leading dot:
//
//	source = "${path.module}/network"
func (in *Instance) checkComputedSource(e *eval.Evaluator, call *config.Node) {
	x := workspace.ComputedSource(call)
	if x == nil {
		return
	}
	source := in.Module.Adopt(config.Expression(x, call.Text(x.Range())), call.File)
	if address := workspace.TextOf(in.Value(source)); address != "" {
		validate.SourceAddress(e, call.Block, address)
	}
}
