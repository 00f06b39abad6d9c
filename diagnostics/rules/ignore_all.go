package rules

import (
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/problem"
	"hcl-ls/diagnostics/form"
)

// ignoreAll answers the old spellings of ignore_changes = all:
//
//	ignore_changes = ["*"]
//	ignore_changes = "all"
var ignoreAll = rule{codes: []problem.Code{problem.LegacySyntax}, explain: explainIgnoreAll}

func explainIgnoreAll(_ *linter, r *Report, p form.Path) bool {
	x := p.Owner.Lifecycle("ignore_changes")
	if x == nil || len(itemsOf(x)) != 1 || !p.Owner.Span(x.Range()).Same(r.At) {
		return false
	}
	r.Remedy = Remedy{Ground: OwnText, Propose: always(safe("Write all", edit.Replace(r.At, "all")))}
	return true
}
