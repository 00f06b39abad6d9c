// Package rules knows the forms that are mistakes or workarounds. Each rule has one file, with its message and its fixes.
//
// A rule explains a finding of the analysis, or reports a form that no
// evaluation stumbles on. To add one, write its file, add its line to the list
// below, and put its cases in testdata/fixes.
//
// Rules run at each keystroke, so they only read text. Whatever is slow waits
// in a [Remedy] until someone asks for the fixes. A rule says what is wrong and
// how to mend it: when and where the plan fails is added by package diagnostics.
package rules

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/diagnostics/form"
)

// all lists the rules. Of those that can explain a finding, the first does.
var all = []rule{
	bareKey,
	forgottenPrefix,
	nestedList,
	mixedMap,
	quotedType,
	ignoreAll,
	countAttribute,
	missingArguments,
	blockForMap,
	splatOfMap,
	missingInstanceKey,
	misspeltName,
	narrowDependsOn,
	keysByName,
	keysByPosition,
	separateBool,
	quotedReference,
	interpolationOnly,
	removedFunction,
	splatIndex,
	ownInstance,
	coalescelist,
	joinOfOptional,
	joinSplit,
	droppedKey,
	duplicate,
	unused,
}

// rule says what one rule looks at. It sets only the fields that it needs.
type rule struct {
	// explain is given each report of a finding with one of codes, and the node that it is at.
	// It returns true if it has dealt with the report, so that no further rule is asked.
	codes   []problem.Code
	explain func(*linter, *Report, form.Path) bool

	// call is given each call of one of functions.
	functions []string
	call      func(*linter, form.Path)

	// argument is given each argument that wants accepts. Wants sees every argument once, and goes by its text alone.
	wants    func(*hclsyntax.Attribute) bool
	argument func(*linter, form.Path)

	// legacySplat is given each splat that is written .* and not [*].
	legacySplat func(*linter, form.Path)

	// declaration is given each declaration, in JSON syntax too, and must be quick.
	declaration func(*linter, *config.Node)
	// module is given the whole module.
	module func(*linter, *config.Module)
}

// Report is what is known of one mistake, before it is worded.
type Report struct {
	Code     problem.Code
	Severity problem.Severity
	At       syntax.Span
	// Node is the declaration that it is in. It is nil for a report on a whole module.
	Node *config.Node
	// Finding is what the analysis found, or nil if only a rule sees the mistake.
	Finding *analysis.Finding
	// Text is the rule's sentences. It takes the place of the finding's message, unless it is empty.
	Text    string
	Related []Related
	Remedy  Remedy
}

// Related is a place that bears on a mistake.
type Related struct {
	At      syntax.Span
	Message string
}

// ReportOf returns the report of a finding that no rule has seen.
func ReportOf(f *analysis.Finding) Report {
	return Report{Code: f.Code, Severity: f.Severity, At: f.At, Node: f.Node, Finding: f}
}

// reword gives a report the code, the place and the sentences of the form that a rule has recognised.
func (r *Report) reword(code problem.Code, at syntax.Span, text string) {
	r.Code = code
	r.At = at
	r.Text = text
}

// relate adds a place that bears on the report.
func (r *Report) relate(at syntax.Span, message string) {
	r.Related = append(r.Related, Related{at, message})
}
