package validate

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
)

// checkDependsOn reports a depends_on that is no list of whole declarations and instances.
func checkDependsOn(e *eval.Evaluator, x hclsyntax.Expression) {
	list, ok := x.(*hclsyntax.TupleConsExpr)
	if !ok {
		e.Report(failure(problem.InvalidExpression, x.Range(), "depends_on must be a list of plain references."))
		return
	}
	for _, item := range list.Exprs {
		traversal := traversalOf(item)
		if traversal == nil {
			const message = "depends_on takes only plain references, whose keys are constants. Name the whole resource or module."
			e.Report(failure(problem.InvalidExpression, item.Range(), message))
			continue
		}
		if stepsToObject(traversal) < len(traversal) {
			whole, _ := config.Target(traversal)
			message := "depends_on takes whole objects, and this is a part of one. Write " + whole + "."
			e.Report(failure(problem.InvalidExpression, item.Range(), message))
		}
	}
}

// stepsToObject returns how many steps of a traversal name something that a plan can wait for:
//
//	var.names    aws_subnet.private[0]    module.network["a"].vpc_id
func stepsToObject(traversal hcl.Traversal) int {
	target, steps := config.Target(traversal)
	if target == "" {
		// It names nothing, which has its own report.
		return len(traversal)
	}
	root := traversal.RootName()
	if root == "var" || root == "local" || config.IsBuiltin(target) || steps == len(traversal) {
		return steps
	}
	if _, keyed := traversal[steps].(hcl.TraverseIndex); keyed {
		steps++
	}
	if root == "module" {
		steps++
	}
	return steps
}
