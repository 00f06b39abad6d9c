package validate

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
)

// checkArgument compares an argument of the language with its row.
func checkArgument(e *eval.Evaluator, attr *hclsyntax.Attribute, row *schema.CoreArgument) {
	if !row.Dialects.Has(e.Dialect) {
		reportLack(e, row, lacking(e, attr.NameRange, attr.Name, row.Dialects), row.Dialects)
		return
	}
	switch {
	case row.Constant:
		checkConstant(e, attr, row)
	case row.Names == schema.Dependencies:
		checkDependsOn(e, attr.Expr)
	case len(row.Keywords) > 0 && !strings.HasPrefix(row.Type, "list"):
		checkKeyword(e, attr, row)
	case row.MustRefer && len(attr.Expr.Variables()) == 0:
		e.Report(failure(problem.InvalidExpression, attr.Expr.Range(), "A condition must refer to something, or it would check nothing. Use a variable or a resource in it."))
	}
}

// checkDialect reports something at r that only the programs in having have. subject names it.
func checkDialect(e *eval.Evaluator, r hcl.Range, subject string, having dialect.Set) {
	if !having.Has(e.Dialect) && !e.Newer {
		e.ReportOnlyIn(e.Dialect, lacking(e, r, subject, having))
	}
}

// lacking returns the problem of something at r that the dialect lacks, and the programs in having have.
func lacking(e *eval.Evaluator, r hcl.Range, subject string, having dialect.Set) problem.Problem {
	message := e.Dialect.String() + " does not take " + subject + " here."
	for _, other := range []dialect.Dialect{dialect.Terraform, dialect.OpenTofu} {
		if having.Has(other) {
			message += " Only " + other.String() + " does."
		}
	}
	return failure(problem.InvalidArgument, r, message)
}

// reportLack reports p, a fault of an argument with that row, which only the programs in accepting don't have.
func reportLack(e *eval.Evaluator, row *schema.CoreArgument, p problem.Problem, accepting dialect.Set) {
	switch {
	case e.Newer:
	case row.LaterOpenTofu && e.Dialect == dialect.OpenTofu:
		p.Severity = problem.Warning
		p.When = "unless OpenTofu is newer than 1.11"
		e.Report(p)
	case row.LaterOpenTofu || accepting != dialect.Neither:
		e.ReportOnlyIn(e.Dialect, p)
	default:
		e.Report(p)
	}
}

// checkConstant reports an argument that is no constant of its row's type.
func checkConstant(e *eval.Evaluator, attr *hclsyntax.Attribute, row *schema.CoreArgument) {
	given, fault := eval.Constant(attr.Expr)
	if fault != nil {
		message := attr.Name + " is read before anything is evaluated, so it can't use a reference or a function. Write the value itself."
		reportLack(e, row, failure(problem.InvalidExpression, attr.Expr.Range(), message), dialect.Neither)
		return
	}
	want := row.ValueType()
	// A null version is the same as none.
	if given.IsNull() && want != cty.DynamicPseudoType && attr.Name != "version" {
		e.Report(failure(problem.TypeMismatch, attr.Expr.Range(), attr.Name+" can't be null. Leave it out instead."))
	}
	checkType(e, attr, given, want)
}

// checkType reports given, the value of attr, if it can't be converted to want.
func checkType(e *eval.Evaluator, attr *hclsyntax.Attribute, given cty.Value, want cty.Type) {
	if _, err := eval.Convert(given, want); err != nil {
		e.Mismatch(attr.Expr.Range(), given, want, attr.Name, err)
	}
}

func checkKeyword(e *eval.Evaluator, attr *hclsyntax.Attribute, row *schema.CoreArgument) {
	word := keywordOf(attr.Expr)
	_, quoted := syntax.String(attr.Expr)
	quotesFit := !quoted || row.MayQuote || syntax.InJSON(attr)
	if quotesFit && slices.Contains(row.Keywords, word) {
		return
	}
	message := attr.Name + " must be " + strings.Join(row.Keywords, " or ") + ", written as a bare word."
	e.Report(failure(problem.InvalidArgument, attr.Expr.Range(), message))
}

// keywordOf returns the word that x is, in quotes or not. It returns "" for anything else, and for nil.
func keywordOf(x hclsyntax.Expression) string {
	if text, quoted := syntax.String(x); quoted || x == nil {
		return text
	}
	return hcl.ExprAsKeyword(x)
}

// traversalOf returns the steps of a reference that has only names and constant keys, in the quotes of Terraform 0.11 or not.
// It returns nil for anything else.
func traversalOf(x hclsyntax.Expression) hcl.Traversal {
	_, isBare := x.(*hclsyntax.ScopeTraversalExpr)
	_, quoted := syntax.String(x)
	if reference := config.StaticTraversal(x); reference != nil && (isBare || quoted) {
		return reference.Traversal
	}
	return nil
}
