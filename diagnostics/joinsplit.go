package diagnostics

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/workspace"
)

// joinSplit looks at a split of what a join with the same separator gave.
func (l *linter) joinSplit(p site) {
	split := p.call("split")
	if split == nil || len(split.Args) != 2 {
		return
	}
	separator, ok := syntax.String(split.Args[0])
	if !ok || separator == "" {
		return
	}
	source := definition(l.s, p.down(split.Args[1]))
	joins := joinsIn(source, separator)
	if joins == nil || workspace.Downloaded(source.n.File.Path) {
		return
	}
	message := "This splits a list that was joined. If any element is known only after apply, so is the length of the result. Pass the list itself."
	d := l.add(p, problem.JoinSplit, problem.Hint, message, func(x *fixer) []Fix {
		if x.safeOnly {
			return nil
		}
		edits := x.unsplit(source, separator, maxHops)
		for _, join := range joins {
			edits = append(edits, hoist(join, join.down(join.call("join").Args[1]))...)
		}
		return []Fix{{"Pass the list itself, so that an empty list has no element in place of one", false, edits}}
	})
	if source.n != p.n {
		d.Related = []Related{{source.span(), "where it is joined"}}
	}
}

// separated returns the call at p if it is one of that function with that separator.
func separated(p site, function, separator string) *hclsyntax.FunctionCallExpr {
	if call := p.call(function); call != nil && len(call.Args) == 2 {
		if own, ok := syntax.String(call.Args[0]); ok && own == separator {
			return call
		}
	}
	return nil
}

// joinsIn returns the joins that an expression chooses from, if it can give nothing else.
func joinsIn(p site, separator string) []site {
	p = p.inner()
	if separated(p, "join", separator) != nil {
		return []site{p}
	}
	if x, ok := p.node().(*hclsyntax.ConditionalExpr); ok {
		if yes, no := joinsIn(p.down(x.TrueResult), separator), joinsIn(p.down(x.FalseResult), separator); yes != nil && no != nil {
			return slices.Concat(yes, no)
		}
	}
	return nil
}

// unsplit adapts the readers of a string that becomes a list: a split goes, and any other joins it for itself.
func (x *fixer) unsplit(p site, separator string, hops int) []edit.Edit {
	var edits []edit.Edit
	for _, u := range uses(p) {
		var calls []*config.Node
		if u.n.Kind == config.Output && u.outer().node() == u.n.Expr && hops > 0 {
			calls = callsOf(x.s, u.n.Module)
		}
		for _, call := range calls {
			for _, ref := range referencesTo(call) {
				_, rest := ref.reference()
				if output, more := outputOf(x.s, call, instanceSteps(call, rest)); output != nil && output.Name == u.n.Name && len(more) == 0 {
					edits = append(edits, x.unsplit(ref, separator, hops-1)...)
				}
			}
		}
		if split := u.outer().up(); u.argumentOf("split", 1) != nil && separated(split, "split", separator) != nil {
			edits = append(edits, hoist(split, u.site)...)
		} else if calls == nil {
			edits = append(edits, around(u.span(), u.span(), "join("+literal(cty.StringVal(separator))+", ", ")")...)
		}
	}
	return edits
}
