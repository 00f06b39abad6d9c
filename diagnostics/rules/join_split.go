package rules

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/diagnostics/form"
)

// joinSplit reports a list that is joined into a string, only to be split again:
//
//	split(",", join(",", aws_subnet.all[*].id))
var joinSplit = rule{functions: []string{"split"}, call: checkJoinSplit}

func checkJoinSplit(l *linter, p form.Path) {
	split := p.Call("split")
	if split == nil || len(split.Args) != 2 {
		return
	}
	separator, ok := syntax.String(split.Args[0])
	if !ok || separator == "" {
		return
	}
	source := p.Down(split.Args[1]).Definition(l.snapshot)
	joins := joinsIn(source, separator)
	if joins == nil || l.snapshot.Downloaded(source.Owner.File.Path) {
		return
	}
	r := l.add(p, problem.JoinSplit, problem.Hint,
		"This splits a list that was joined. If any element is known only after apply, so is the length of the result. Pass the list itself.")
	if source.Owner != p.Owner {
		r.relate(source.Span(), "where it is joined")
	}
	r.Remedy.Propose = func(q *Request) []Fix {
		if q.SafeOnly {
			return nil
		}
		edits := unsplit(q, source, separator, form.MaxHops)
		for _, join := range joins {
			list, _ := join.Separated("join", separator)
			edits = append(edits, form.Hoist(join, list)...)
		}
		return []Fix{offer("Pass the list itself, so that an empty list has no element in place of one", edits...)}
	}
}

// joinsIn returns the joins that an expression chooses from, if it can give nothing else.
func joinsIn(p form.Path, separator string) []form.Path {
	p = p.Inner()
	if _, ok := p.Separated("join", separator); ok {
		return []form.Path{p}
	}
	choice, ok := p.Last().(*hclsyntax.ConditionalExpr)
	if !ok {
		return nil
	}
	yes := joinsIn(p.Down(choice.TrueResult), separator)
	no := joinsIn(p.Down(choice.FalseResult), separator)
	if yes == nil || no == nil {
		return nil
	}
	return slices.Concat(yes, no)
}

// unsplit adapts the readers of the string at p, which becomes a list: a split goes, and any other reader joins it for itself.
// It follows at most hops outputs into their callers.
func unsplit(q *Request, p form.Path, separator string, hops int) []edit.Edit {
	var edits []edit.Edit
	for _, use := range p.Uses() {
		var calls []*config.Node
		if n := use.Owner; n.Kind == config.Output && use.Outer().Last() == n.Expr && hops > 0 {
			calls = q.callsOf(n.Module)
		}
		for _, call := range calls {
			for _, reader := range readersOfOutput(q.Snapshot, call, use.Owner.Name) {
				edits = append(edits, unsplit(q, reader, separator, hops-1)...)
			}
		}
		parent := use.Outer().Up()
		if _, isSplit := parent.Separated("split", separator); isSplit && use.ArgumentOf("split", 1) != nil {
			edits = append(edits, form.Hoist(parent, use.Path)...)
		} else if calls == nil {
			edits = append(edits, edit.Wrap(use.Span(), "join("+form.Quote(separator)+", ", ")")...)
		}
	}
	return edits
}

// readersOfOutput returns the references to the whole of one output of a module call.
func readersOfOutput(s *analysis.Snapshot, call *config.Node, name string) []form.Path {
	return slices.DeleteFunc(form.ReferencesTo(call), func(ref form.Path) bool {
		_, steps := ref.Reference()
		output, rest := form.OutputOf(s, call, form.PastKey(call, steps))
		return output == nil || output.Name != name || len(rest) > 0
	})
}
