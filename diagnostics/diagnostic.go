// Package diagnostics words what the analysis finds, adds what the text alone shows, and offers fixes.
//
// An error means that the plan certainly fails, in an instance that certainly
// exists. One mistake gives one diagnostic, however many instances share it.
// No message shows a secret.
package diagnostics

import (
	"cmp"
	"slices"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
)

// Diagnostic is one report to the user.
type Diagnostic struct {
	Code     problem.Code
	Severity problem.Severity
	At       syntax.Span
	Message  string
	// Related is the chain of causes, for each caller that has one.
	Related []Related

	// node is the declaration that it was found in, if any.
	node *config.Node
	// finding is the surest of the findings behind it, if any.
	finding *analysis.Finding
	// fixes works out the fixes, if it can have any.
	fixes func(*fixer) []Fix
	// ground is what must hold for one of them to be safe.
	ground ground
}

// Related is a place that bears on a diagnostic.
type Related struct {
	At      syntax.Span
	Message string
}

// Fix is a change that answers a diagnostic.
type Fix struct {
	Title string
	// Safe says that it keeps value, type, knowability and sensitivity for all
	// inputs, or turns what fails for all inputs into its one meaning.
	Safe bool
	// Edits don't overlap. They may lie in several files.
	Edits []edit.Edit
}

// Sort orders diagnostics by place.
func Sort(diagnostics []Diagnostic) {
	slices.SortStableFunc(diagnostics, func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(a.At.File.Path, b.At.File.Path), a.At.Start-b.At.Start, a.At.End-b.At.End,
			cmp.Compare(a.Code, b.Code), cmp.Compare(a.Message, b.Message))
	})
}
