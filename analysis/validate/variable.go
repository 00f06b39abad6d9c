package validate

import (
	"slices"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
)

// reservedVariables are the names that have a meaning in a module call.
var reservedVariables = []string{"source", "version", "providers", "count", "for_each", "lifecycle", "depends_on", "locals"}

// checkVariable also serves outputs, which may have a type too.
func checkVariable(e *eval.Evaluator, d *config.Decl) {
	if d.Kind == config.Variable && slices.Contains(reservedVariables, d.Name) {
		e.Report(failure(problem.InvalidArgument, d.NameRange, "A variable can't be called "+d.Name+": that name has a meaning in module calls."))
	}
	if d.Var == nil || !d.Var.TypeErrors.HasErrors() {
		return
	}
	x := syntax.Argument(d.Block.Body, "type")
	if _, quoted := syntax.String(x); quoted {
		e.Report(failure(problem.LegacySyntax, x.Range(), "A type in quotes went away after Terraform 0.14. Write it without them."))
	} else if first := d.Var.TypeErrors[0]; first.Subject != nil {
		e.Report(failure(problem.InvalidExpression, *first.Subject, problem.Sentence(first.Detail)))
	}
}
