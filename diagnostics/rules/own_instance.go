package rules

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/diagnostics/form"
)

// ownInstance reports a legacy splat that reads every instance to use the one at count.index:
//
//	aws_subnet.all.*.id[count.index]
//	element(aws_subnet.all.*.id, count.index)
var ownInstance = rule{legacySplat: checkIndexedSplat, functions: []string{"element"}, call: checkElementOfSplat}

func checkIndexedSplat(l *linter, p form.Path) {
	index, ok := p.Up().Last().(*hclsyntax.IndexExpr)
	if !ok || !p.IsFollowed() || !p.Up().Down(index.Key).IsCountIndex() {
		return
	}
	if splat, ok := p.Splat(); ok && len(splat.Steps) > 0 {
		reportOwnInstance(l, p.Up(), splat)
	}
}

// checkElementOfSplat needs equal counts, since element wraps round where an index fails.
func checkElementOfSplat(l *linter, p form.Path) {
	call := p.Call("element")
	if call == nil || len(call.Args) != 2 || !p.Down(call.Args[1]).IsCountIndex() {
		return
	}
	if splat, ok := p.Down(call.Args[0]).Splat(); ok && splat.Legacy && sameCount(p.Owner, splat.Of) {
		reportOwnInstance(l, p, splat)
	}
}

// sameCount reports whether n has as many instances as other, for all inputs.
func sameCount(n, other *config.Node) bool {
	if n.Kind == config.Argument {
		n = n.Parent
	}
	count := form.CountOf(n).Inner()
	if list, ok := count.OnlyArgument("length"); ok {
		if splat, ok := list.Splat(); ok && splat.Of == other || list.Repeated() == other {
			return true
		}
	}
	return slices.Equal(syntax.Tokens(count.Text()), syntax.Tokens(form.CountOf(other).Inner().Text()))
}

// reportOwnInstance reports the expression at p, which takes the element count.index of splat.
func reportOwnInstance(l *linter, p form.Path, splat form.Splat) {
	if splat.Of == p.Owner {
		return
	}
	text := splat.Pick("count.index")
	fix := safe("Write "+text, edit.Replace(p.Span(), text))
	// In try(x.*.tags.Name[count.index], ""), one instance without the key gives "" to all.
	if splat.MayFail() && p.MayBeSkipped() {
		fix = fix.Risking(riskCaught)
	}
	r := l.add(p, problem.LegacySyntax, problem.Hint, "This reads every instance to use one. Write "+text+".")
	r.Remedy = Remedy{Ground: Declarations, Propose: always(fix)}
}
