package rules

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/diagnostics/form"
)

// removedFunction reports the functions that went away after Terraform 0.14. One report serves the calls inside another.
//
//	list("a", "b")
//	map("k", "v")
var removedFunction = rule{functions: []string{"list", "map"}, call: checkRemovedFunction}

func checkRemovedFunction(l *linter, p form.Path) {
	if p.InCall("list", "map", "convert") {
		return
	}
	// In an output's type = list(string), it is no call.
	if core := p.Describe(l.snapshot).Core; core != nil && core.Static {
		return
	}
	call := p.Last().(*hclsyntax.FunctionCallExpr)
	name := p.Owner.Span(call.NameRange)
	r := l.unexplainedAt(p.Owner, name.Start, problem.LegacySyntax)
	if r == nil {
		r = l.add(p, problem.LegacySyntax, problem.Warning, call.Name+"() went away after Terraform 0.14, so this fails whenever it is evaluated.")
		r.At = name
	}
	if !p.MayBeSkipped() {
		r.Remedy.Ground = OwnText
	}
	r.Remedy.Propose = func(*Request) []Fix {
		fix := safe("Write to" + funcs.Name(call.Name) + "(…)")
		for _, inner := range removedCalls(call) {
			switch {
			case inner.ExpandFinal:
				return nil
			case inner.Name == "list":
				fix.Edits = append(fix.Edits, edit.Replace(openingOf(p.Owner, inner), "tolist(["), edit.Replace(p.Owner.Span(inner.CloseParenRange), "])"))
			case len(inner.Args)%2 != 0:
				return nil
			default:
				fix.Edits = append(fix.Edits, toMap(p.Owner, inner)...)
				if repeatsKey(inner) {
					fix = fix.Risking("which keeps only the last value of a repeated key")
				}
			}
		}
		return []Fix{fix}
	}
}

// removedCalls returns the calls of list and map in an expression. In convert(x, list(string)) they are types.
func removedCalls(x hclsyntax.Expression) []*hclsyntax.FunctionCallExpr {
	var calls []*hclsyntax.FunctionCallExpr
	syntax.Walk(x, func(nodes []hclsyntax.Node) {
		call, ok := nodes[len(nodes)-1].(*hclsyntax.FunctionCallExpr)
		isRemoved := ok && (call.Name == "list" || call.Name == "map")
		if isRemoved && !(form.Path{Nodes: nodes}).InCall("convert") {
			calls = append(calls, call)
		}
	})
	return calls
}

// repeatsKey reports whether a call of map spells a key twice, which it always refused.
func repeatsKey(call *hclsyntax.FunctionCallExpr) bool {
	seen := map[string]bool{}
	for i := 0; i < len(call.Args); i += 2 {
		if key, ok := syntax.String(call.Args[i]); ok {
			if seen[key] {
				return true
			}
			seen[key] = true
		}
	}
	return false
}

// openingOf returns the span of a call's name and its parenthesis.
func openingOf(n *config.Node, call *hclsyntax.FunctionCallExpr) syntax.Span {
	return n.Span(hcl.RangeBetween(call.NameRange, call.OpenParenRange))
}

// toMap turns map("k", v) into tomap({ k = v }).
func toMap(n *config.Node, call *hclsyntax.FunctionCallExpr) []edit.Edit {
	opening := edit.Replace(openingOf(n, call), "tomap({")
	closing := edit.Replace(n.Span(call.CloseParenRange), "})")
	var edits []edit.Edit
	for i := 0; i < len(call.Args); i += 2 {
		element := n.Span(call.Args[i+1].Range())
		if n.Span(call.Args[i].Range()).Start == opening.At.End {
			opening.Text += " "
		}
		if element.End == closing.At.Start {
			closing.Text = " })"
		}
		edits = append(edits, toPair(n, call.Args[i], element)...)
		next := closing.At.Start
		if i+2 < len(call.Args) {
			next = n.Span(call.Args[i+2].Range()).Start
		}
		if gap := element.File.Span(element.End, next); hasCommaOnLaterLine(gap.Text()) {
			edits = append(edits, edit.Replace(gap, ", "))
		}
	}
	return append([]edit.Edit{opening, closing}, edits...)
}

// toPair turns "k", v into k = v. Line ends mean nothing between parentheses, but part the elements between braces.
func toPair(n *config.Node, keyExpr hclsyntax.Expression, element syntax.Span) []edit.Edit {
	var edits []edit.Edit
	key := n.Span(keyExpr.Range())
	equals := " = "
	isQuoted := strings.HasPrefix(key.Text(), `"`) && strings.HasSuffix(key.Text(), `"`)
	if name, ok := syntax.String(keyExpr); ok && hclsyntax.ValidIdentifier(name) && name != "for" {
		edits = append(edits, edit.Replace(key, name))
	} else if !isQuoted || form.BreaksLine(key.Text()) {
		edits = append(edits, edit.Insert(key.File, key.Start, "("))
		equals = ") = "
	}
	if form.BreaksLine(element.Text()) {
		edits = append(edits, edit.Insert(key.File, element.End, ")"))
		equals += "("
	}
	return append(edits, edit.Replace(key.File.Span(key.End, element.Start), equals))
}

// hasCommaOnLaterLine reports whether a line end may come before the comma between two arguments, which braces would refuse.
func hasCommaOnLaterLine(gap string) bool {
	startsWithComma := strings.HasPrefix(strings.TrimLeft(gap, " \t"), ",")
	return !startsWithComma && strings.Contains(gap, "\n") && slices.Contains(syntax.Tokens(gap), ",")
}
