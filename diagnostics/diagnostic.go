// Package diagnostics checks modules and other HCL files, and words what the analysis and the rules find.
//
// An error means that the plan certainly fails, in an instance that certainly
// exists. One mistake gives one diagnostic, however many instances share it.
// No message shows a secret, and nothing reads a message.
//
// It builds on the packages form and rules below it. The packages fix and report build on it.
package diagnostics

import (
	"cmp"
	"slices"

	"hcl-ls/analysis"
	"hcl-ls/analysis/assume"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/workspace"
	"hcl-ls/diagnostics/rules"
)

// Diagnostic is one report to the user.
type Diagnostic struct {
	Code     problem.Code
	Severity problem.Severity
	At       syntax.Span
	Message  string
	// Related is the chain of causes, for each caller that has one.
	Related []rules.Related

	// Environments are those that it holds in, in order. There are none for a file that no plan reads.
	Environments []workspace.EnvironmentID
	// Assumes is what it rests on. Message says so too.
	Assumes []assume.Assumption

	// Node is the declaration that it was found in, if any.
	Node *config.Node
	// Finding is the surest of the findings behind it, if any.
	Finding *analysis.Finding
	// Remedy leads to its fixes. Only package fix can tell which of them are safe.
	Remedy rules.Remedy

	// gist is the part of Message that says what is wrong, and findings is the number of those behind it.
	gist     string
	findings int
}

// MayFail reports whether the plan fails, at least under some condition or assumption that the diagnostic names.
func (d Diagnostic) MayFail() bool {
	return d.Severity == problem.Error || d.Finding != nil && (d.Finding.Fails() || d.Finding.When != "" || d.Finding.Aborts)
}

// diagnose words a report. group holds the findings behind it, if there are several: that of the report, and the same in other instances.
func diagnose(r rules.Report, group ...*analysis.Finding) Diagnostic {
	reach := reachOf(group)
	gist := gistOf(r)
	return Diagnostic{
		Code: r.Code, Severity: r.Severity, At: r.At, Message: message(r, gist, reach), Related: r.Related,
		Environments: reach.environments, Assumes: reach.assumes, Node: r.Node, Finding: r.Finding, Remedy: r.Remedy,
		gist: gist, findings: len(group),
	}
}

// Sort orders diagnostics by place.
func Sort(diagnostics []Diagnostic) {
	slices.SortStableFunc(diagnostics, func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(a.At.File.Path, b.At.File.Path), a.At.Start-b.At.Start, a.At.End-b.At.End,
			cmp.Compare(a.Code, b.Code), cmp.Compare(a.Message, b.Message))
	})
}
