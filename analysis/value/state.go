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
	case hasAtPlan && atApply.Reason == LeftNull:
		// bucket = var.name
		return "whether " + atPlan.Name() + " leaves " + atApply.Attr + " null"
	case hasAtPlan:
		return atPlan.Name()
	case atApply.Reason == LeftNull:
		return "whether " + atApply.Name() + " is given null"
	case hasAtApply && s.May.Has(Whole):
		return "whether it uses " + atApply.Name() + ", which is known only after apply"
	case hasAtApply:
		return "whether " + atApply.Name() + " makes all of it unknown until apply, or only a part"
	}
	return "values that the editor lacks"
}

// Outcomes says in sentences what follows from [Summary.Cause], if that decides between plan and apply. Otherwise it returns "".
func (s Summary) Outcomes() string {
	_, hasGap := s.Origins.Find(Any)
	_, hasAtPlan := s.Origins.Find(Whole)
	atApply, hasAtApply := s.Origins.Find(Unknown)
	if hasGap || !hasAtPlan || !hasAtApply || s.State() != Depends || !s.May.Has(Whole) {
		return ""
	}
	const otherwise = " Otherwise it is known at plan."
	switch atApply.Reason {
	case LeftNull:
		return "If " + atApply.Attr + " is null, the provider sets it during apply." + otherwise
	case Derived:
		return "For some values of that, the provider computes " + atApply.Attr + " during apply." + otherwise
	}
	// var.create ? aws_vpc.new.id : "none"
	return "If it uses " + atApply.Name() + ", it is known only after apply." + otherwise
}
