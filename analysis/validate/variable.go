package validate

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/workspace"
)

// reservedVariables are the names that have a meaning in a module call.
var reservedVariables = []string{"source", "version", "providers", "count", "for_each", "lifecycle", "depends_on", "locals", "provider", "_"}

func checkVariable(e *eval.Evaluator, d *config.Decl) {
	if slices.Contains(reservedVariables, d.Name) {
		e.Report(failure(problem.InvalidArgument, d.NameRange, "A variable can't be called "+d.Name+": that name has a meaning in module calls."))
	}
	if d.Var.Const && d.Var.Sensitive {
		checkHiddenConst(e, d, "sensitive")
	}
	if d.Var.Const && d.Var.Ephemeral {
		checkHiddenConst(e, d, "ephemeral")
	}
	for _, rule := range d.Nested("validation") {
		checkValidation(e, d, syntax.Argument(rule.Body, "condition"))
	}
	checkTypeConstraint(e, d)
	checkDeprecation(e, d)
}

// checkHiddenConst reports the argument with a name that hides the const variable d, unless an override file adds one of the two.
func checkHiddenConst(e *eval.Evaluator, d *config.Decl, name string) {
	if attr := d.Block.Body.Attributes[name]; inOneFile(attr, d.Block.Body.Attributes["const"]) {
		e.Report(failure(problem.InvalidArgument, attr.NameRange, "A const variable can't be "+name+", because init records its value."))
	}
}

// checkValidation reports a condition that reads other things, but not the variable d. condition may be nil.
func checkValidation(e *eval.Evaluator, d *config.Decl, condition hclsyntax.Expression) {
	if condition == nil {
		return
	}
	isOwn := func(traversal hcl.Traversal) bool {
		target, _ := config.Target(traversal)
		return target == d.Address
	}
	if reads := condition.Variables(); len(reads) > 0 && !slices.ContainsFunc(reads, isOwn) {
		message := "This condition must read " + d.Address + ", the variable that it validates. Move it to the variable that it is about."
		e.Report(failure(problem.InvalidExpression, condition.Range(), message))
	}
}

func checkOutput(e *eval.Evaluator, d *config.Decl) {
	checkTypeConstraint(e, d)
	checkDeprecation(e, d)
}

func checkDeprecation(e *eval.Evaluator, d *config.Decl) {
	x := syntax.Argument(d.Block.Body, "deprecated")
	if text, isPlain := syntax.String(x); isPlain && strings.TrimSpace(text) == "" {
		e.ReportOnlyIn(dialect.OpenTofu, failure(problem.InvalidArgument, x.Range(), "deprecated can't be empty. Say what to use instead."))
	}
}

// checkRootOutput reports an output that is deprecated though nothing calls its module.
func checkRootOutput(e *eval.Evaluator, n *config.Node) {
	attr := n.Block.Body.Attributes["deprecated"]
	// Terraform does not take it over from an override file.
	if attr == nil || !inOneFile(attr, n.Block) {
		return
	}
	p := failure(problem.InvalidArgument, attr.NameRange, "An output of a root module can't be deprecated, because it has no caller to warn.")
	// A module with neither a backend nor a provider block may be published for others to call.
	if workspace.BackendOf(n.Module).Block == nil && len(n.Module.All(config.Provider)) == 0 {
		p.Severity = problem.Warning
		p.When = "if this module is planned as a root"
	}
	e.ReportOnlyIn(dialect.Terraform, p)
}

func checkTypeConstraint(e *eval.Evaluator, d *config.Decl) {
	if !d.Var.TypeErrors.HasErrors() {
		return
	}
	x := syntax.Argument(d.Block.Body, "type")
	if _, quoted := syntax.String(x); quoted {
		e.Report(failure(problem.LegacySyntax, x.Range(), "A type in quotes went away after Terraform 0.14. Write it without them."))
	} else if first := d.Var.TypeErrors[0]; first.Subject != nil {
		e.Report(failure(problem.InvalidExpression, *first.Subject, problem.Sentence(first.Detail)))
	}
}
