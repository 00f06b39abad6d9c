package value

import "github.com/zclconf/go-cty/cty"

// State is the knowability of a value.
type State string

// The five states.
const (
	Known   State = "known"
	Plan    State = "plan"
	Apply   State = "apply"
	Partial State = "partial"
	Depends State = "depends"
)

var phrases = map[State]string{
	Known: "known now", Plan: "known at plan", Apply: "known after apply", Partial: "partly known", Depends: "depends",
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
	choice, chosen := s.Origins.Find(Whole)
	late, found := s.Origins.Find(Unknown)
	switch {
	case chosen && found:
		return choice.Name() + ", which decides whether " + late.Name() + " is needed"
	case found:
		return "how much the provider keeps known around " + late.Name()
	case chosen:
		return choice.Name()
	}
	return "values that the editor lacks"
}
