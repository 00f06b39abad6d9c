package rules

import (
	"hcl-ls/analysis/problem"
	"hcl-ls/diagnostics/form"
)

// joinOfOptional reports a join that only reaches into an optional resource. With several instances it really joins.
//
//	join("", aws_vpc.optional.*.id)
var joinOfOptional = rule{functions: []string{"join"}, call: checkJoinOfOptional}

func checkJoinOfOptional(l *linter, p form.Path) {
	list, ok := p.Separated("join", "")
	if !ok {
		return
	}
	splat, ok := list.Splat()
	if !ok || !splat.IsOptional() {
		return
	}
	sources := []form.Splat{splat}
	r := l.add(p, problem.Coalescelist, problem.Hint, workaroundText("join", sources))
	r.Remedy.Propose = func(*Request) []Fix {
		whole := slotOf(p)
		results := []string{splat.Pick("0"), `""`}
		return []Fix{
			offer("Use a conditional, whose result may be null and is not converted to a string", whole.conditional(sources, results)),
			offer("Use try(…), whose result may be null, and which hides other errors", whole.try(results)),
			offer(`Use one(…), which gives null in place of ""`, whole.one(splat, "")),
		}
	}
}
