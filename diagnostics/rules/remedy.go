package rules

import (
	"context"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/scope"
)

// Remedy is the way to the fixes of a report.
type Remedy struct {
	// Propose works out the fixes, the best first. It is nil if there can be none.
	Propose func(*Request) []Fix
	// Ground is what must hold for one of them to be safe.
	Ground Ground
}

// Request is one request for fixes.
type Request struct {
	Context  context.Context
	Snapshot *analysis.Snapshot
	// SafeOnly says that no time need go into the fixes that aren't safe.
	SafeOnly bool
}

// Ground is what the safety of a fix rests on. It is never the values of
// today's instances, since other inputs give other values.
type Ground uint8

const (
	// FailedValidation says that no plan passes today. It must be borne out by an
	// error that was found with every input unknown.
	FailedValidation Ground = iota
	// Declarations are the form of the expression, and the declarations that it names.
	Declarations
	// OwnText is the form of the expression alone.
	OwnText
)

// Fix is a change that answers a report.
type Fix struct {
	Title string
	// Safe says that it keeps value, type, knowability and sensitivity for all
	// inputs, or turns what fails for all inputs into its one meaning.
	// In a proposal, that holds only if the remedy's ground does.
	Safe bool
	// Edits don't overlap. They may lie in several files.
	Edits []edit.Edit
}

// safe returns a fix that changes no plan that passes.
func safe(title string, edits ...edit.Edit) Fix { return Fix{Title: title, Safe: true, Edits: edits} }

// offer returns a fix that only the user can choose.
func offer(title string, edits ...edit.Edit) Fix { return Fix{Title: title, Edits: edits} }

// always proposes fixes that are already worked out.
func always(fixes ...Fix) func(*Request) []Fix { return func(*Request) []Fix { return fixes } }

// A Risk says what a fix may change, as a clause for its title.
type Risk string

// The risks that several fixes share.
const (
	NoRisk      Risk = ""
	RiskVersion Risk = "which may be wrong for the provider version in use"
	riskCaught  Risk = "which may change the result where a failure is now ignored"
)

// Risking returns a safe fix as an offer that names the risk, if there is one.
func (f Fix) Risking(risk Risk) Fix {
	if f.Safe && risk != NoRisk {
		f.Safe = false
		f.Title += ", " + string(risk)
	}
	return f
}

// callsOf returns the calls of a module. A finding may give m as it was before an edit elsewhere.
func (q *Request) callsOf(m *config.Module) []*config.Node {
	return scope.NewResolver(q.Snapshot).CallsOf(q.Snapshot.Module(m.Dir))
}
