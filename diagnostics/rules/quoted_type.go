package rules

import (
	"strings"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/diagnostics/form"
)

// quotedType answers a variable's type in quotes:
//
//	type = "list"
var quotedType = rule{codes: []problem.Code{problem.LegacySyntax}, explain: explainQuotedType}

func explainQuotedType(_ *linter, r *Report, p form.Path) bool {
	if p.Owner.Kind != config.Variable {
		return false
	}
	x := syntax.Argument(p.Owner.Block.Body, "type")
	text, quoted := syntax.String(x)
	at := r.At
	if !quoted || !p.Owner.Span(x.Range()).Same(at) {
		return false
	}
	write := func(constraint string) Fix { return safe("Write "+constraint, edit.Replace(at, constraint)) }
	r.Remedy.Ground = OwnText
	r.Remedy.Propose = func(*Request) []Fix {
		if text == "list" || text == "map" {
			// A default of strings says nothing of what callers and variable files pass.
			return []Fix{write(text + "(any)"), write(text + "(string)").Risking("which refuses lists and maps as elements")}
		}
		if isTypeConstraint(text) {
			return []Fix{write(text)}
		}
		return nil
	}
	return true
}

// isTypeConstraint reports whether a text is a type constraint on one line, and nothing else.
func isTypeConstraint(text string) bool {
	x, fault := syntax.ParseExpression(text, "")
	if fault != nil || strings.TrimSpace(text) != text || strings.ContainsAny(text, "\n#/") {
		return false
	}
	_, diags := typeexpr.TypeConstraint(x)
	return !diags.HasErrors()
}
