package eval

import (
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/problem"
)

// ReportOnlyIn reports a problem that only the program refusing has. While Terraform is
// merely assumed, a failure of its own is a warning, which says how to choose.
func (e *Evaluator) ReportOnlyIn(refusing dialect.Dialect, p problem.Problem) {
	if e.Dialect != refusing {
		return
	}
	if e.DialectAssumed && p.Severity == problem.Error {
		p.Severity = problem.Warning
		p.When = "with Terraform. If you use OpenTofu, set dialect to opentofu"
	}
	e.Report(p)
}
