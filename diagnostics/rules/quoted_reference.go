package rules

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/diagnostics/form"
)

// quotedReference reports the quotes that references and keywords once had:
//
//	depends_on = ["aws_vpc.main"]
var quotedReference = rule{
	wants:    func(attr *hclsyntax.Attribute) bool { return slices.Contains(referenceArguments, attr.Name) },
	argument: checkQuotedReferences,
}

// referenceArguments are the arguments of the language whose references and keywords were once in quotes.
var referenceArguments = []string{"depends_on", "ignore_changes", "provider", "providers", "when", "on_failure"}

func checkQuotedReferences(l *linter, argument form.Path) {
	attr := argument.Last().(*hclsyntax.Attribute)
	for _, item := range itemsOf(attr.Expr) {
		text, quoted := syntax.String(item)
		// Outside a list, quotes in ignore_changes are an error, which ignoreAll answers.
		isRefused := attr.Name == "ignore_changes" && item == attr.Expr
		if !quoted || isRefused || argument.Describe(l.snapshot).Core == nil {
			continue
		}
		p := argument.Down(item)
		// An escape or a comment between the quotes would not mean the same without them.
		isPlain := p.Text() == `"`+text+`"` && !strings.ContainsAny(text, "#/")
		if isPlain && config.StaticTraversal(item) != nil {
			reportQuotes(l, p, text)
		}
	}
}

// itemsOf returns the elements of a tuple, the keys and values of an object, or else x itself.
func itemsOf(x hclsyntax.Expression) []hclsyntax.Expression {
	switch x := x.(type) {
	case *hclsyntax.TupleConsExpr:
		return x.Exprs
	case *hclsyntax.ObjectConsExpr:
		var items []hclsyntax.Expression
		for _, item := range x.Items {
			items = append(items, item.KeyExpr.(*hclsyntax.ObjectConsKeyExpr).Wrapped, item.ValueExpr)
		}
		return items
	}
	return []hclsyntax.Expression{x}
}

func reportQuotes(l *linter, p form.Path, unquoted string) {
	r := l.add(p, problem.LegacySyntax, problem.Hint, "Quotes are deprecated here since Terraform 0.12. Write "+unquoted+".")
	r.Remedy = Remedy{Ground: OwnText, Propose: always(safe("Write "+unquoted, edit.Replace(p.Span(), unquoted)))}
}
