package rules

import (
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
)

// duplicate reports a name that is declared twice, and an override of one that is not declared at all:
//
//	variable "name" {}
//	variable "name" {}
var duplicate = rule{module: checkDuplicates}

func checkDuplicates(l *linter, m *config.Module) {
	for _, clash := range m.Clashes {
		r := Report{Code: problem.InvalidArgument, Severity: problem.Error, At: clash.At}
		switch {
		case clash.First != nil:
			first := clash.First.Span(clash.First.NameRange)
			r.Text = clash.Title + " is already declared, at " + first.String() + "."
			r.relate(first, "the first declaration")
		case clash.Final:
			r.Text = "An override file can't hold " + clash.Title + ". Move this to an ordinary file."
		case m.Incomplete:
			continue
		default:
			r.Text = "There is no " + clash.Title + " to override."
		}
		l.reports = append(l.reports, r)
	}
}
