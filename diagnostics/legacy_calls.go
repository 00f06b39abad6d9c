package diagnostics

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
)

// removedFunction looks at list(…) and map(…). One diagnostic serves those inside another.
func (l *linter) removedFunction(p site) {
	if p.inCall("list", "map", "convert") {
		return
	}
	// In an output's type = list(string), it is no call.
	if core := scope.Describe(l.s, p.n, p.path).Core; core != nil && core.Static {
		return
	}
	call := p.node().(*hclsyntax.FunctionCallExpr)
	name := p.n.Span(call.NameRange)
	d := l.claim(p.n, name.Start, problem.LegacySyntax)
	if d == nil {
		d = l.add(p, problem.LegacySyntax, problem.Warning, call.Name+"() went away after Terraform 0.14, so this fails whenever it is evaluated.", nil)
		d.At = name
	}
	if !mayBeSkipped(p) {
		d.ground = ownText
	}
	d.fixes = func(*fixer) []Fix {
		fix := Fix{Title: "Write to" + funcs.Name(call.Name) + "(…)", Safe: true}
		for _, inner := range removedCalls(call) {
			if inner.ExpandFinal || inner.Name == "map" && len(inner.Args)%2 != 0 {
				return nil
			}
			if inner.Name == "map" && repeatsKey(inner) {
				fix = fix.unless("which keeps only the last value of a repeated key")
			}
			fix.Edits = append(fix.Edits, constructor(p.n, inner)...)
		}
		return []Fix{fix}
	}
}

// removedCalls returns the calls of list and map in an expression.
func removedCalls(x hclsyntax.Expression) []*hclsyntax.FunctionCallExpr {
	var calls []*hclsyntax.FunctionCallExpr
	syntax.Walk(x, func(path []hclsyntax.Node) {
		call, ok := path[len(path)-1].(*hclsyntax.FunctionCallExpr)
		if ok && (call.Name == "list" || call.Name == "map") && !inConvert(path) {
			calls = append(calls, call)
		}
	})
	return calls
}

// inConvert reports whether a path leads into convert(x, list(string)), where list and map are types.
func inConvert(path []hclsyntax.Node) bool { return site{path: path}.inCall("convert") }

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

// constructor turns list(a) into tolist([a]), and map("k", v) into tomap({ k = v }).
func constructor(n *config.Node, call *hclsyntax.FunctionCallExpr) []edit.Edit {
	opening, closing := n.Span(hcl.RangeBetween(call.NameRange, call.OpenParenRange)), n.Span(call.CloseParenRange)
	if call.Name == "list" {
		return []edit.Edit{edit.Replace(opening, "tolist(["), edit.Replace(closing, "])")}
	}
	file, edits := opening.File, []edit.Edit{edit.Replace(opening, "tomap({"), edit.Replace(closing, "})")}
	for i := 0; i < len(call.Args); i += 2 {
		key, element, next := n.Span(call.Args[i].Range()), n.Span(call.Args[i+1].Range()), closing.Start
		if key.Start == opening.End {
			edits[0].Text += " "
		}
		if element.End == closing.Start {
			edits[1].Text = " })"
		}
		equals := " = "
		if name, ok := syntax.String(call.Args[i]); ok && hclsyntax.ValidIdentifier(name) && name != "for" {
			edits = append(edits, edit.Replace(key, name))
		} else if !strings.HasPrefix(key.Text(), `"`) || !strings.HasSuffix(key.Text(), `"`) || breaksLine(key.Text()) {
			edits, equals = append(edits, edit.Insert(file, key.Start, "(")), ") = "
		}
		// Line ends mean nothing between parentheses, but part the elements between braces.
		if breaksLine(element.Text()) {
			edits, equals = append(edits, edit.Insert(file, element.End, ")")), equals+"("
		}
		edits = append(edits, edit.Replace(file.Span(key.End, element.Start), equals))
		if i+2 < len(call.Args) {
			next = n.Span(call.Args[i+2].Range()).Start
		}
		if gap := file.Span(element.End, next); strings.Contains(gap.Text(), "\n") && slices.Contains(words(gap.Text()), ",") && !strings.HasPrefix(strings.TrimLeft(gap.Text(), " \t"), ",") {
			edits = append(edits, edit.Replace(gap, ", "))
		}
	}
	return edits
}
