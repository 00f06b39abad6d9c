package value

import "github.com/zclconf/go-cty/cty"

// State is the knowability of a value.
type State string

// The five states.
const (
	Known   State = "known"   // the editor has the value
	Plan    State = "plan"    // the plan has it, and the editor does not
	Apply   State = "apply"   // the plan has an unknown
	Partial State = "partial" // the plan has a collection or an object with an unknown inside
	Depends State = "depends" // the editor can't tell which of those it is
)

var phrases = map[State]string{
	Known:   "known now",
	Plan:    "known at plan",
	Apply:   "known after apply",
	Partial: "partly known",
	Depends: "depends",
}

// Phrase returns the words in which the state is shown.
func (s State) Phrase() string { return phrases[s] }

// StateOf returns the knowability of v.
func StateOf(v cty.Value) State { return Scan(v).State() }

// State returns the knowability of the summarised value.
func (s Summary) State() State {
	switch {
	case s.May == Whole && !s.Holes:
		return Known
	case s.May == Whole:
		return Plan
	case s.May == Unknown:
		return Apply
	case s.May == Part:
		return Partial
	}
	return Depends
}

// Cause says in a clause why the state is depends, to follow "depends on".
func (s Summary) Cause() string {
	if gap, ok := s.Origins.Find(Any); ok {
		return gap.Name() + ", which " + gap.Reason.Clause()
	}
	atPlan, hasAtPlan := s.Origins.Find(Whole)
	atApply, hasAtApply := s.Origins.Find(Unknown)
	switch {
	case hasAtPlan && hasAtApply:
		// var.create ? aws_vpc.new.id : "none"
		return atPlan.Name() + ", which decides whether " + atApply.Name() + " is needed"
	case hasAtApply:
		return "how much the provider keeps known around " + atApply.Name()
	case hasAtPlan:
		return atPlan.Name()
	}
	return "values that the editor lacks"
}
