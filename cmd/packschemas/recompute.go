package main

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/schema"
)

// An outcome is a set of the things that updates did with a computed attribute.
type outcome uint8

const (
	wasKept outcome = 1 << iota
	wasUnknown
	wasChanged // to another known value, or to one that is known in part
)

// A recomputeEvidence is what updates in place did with a top-level attribute that the configuration left out.
type recomputeEvidence struct {
	seen    outcome
	byCause map[string]outcome // by the top-level field that changed
	// suspects has, for each update of several fields that did not keep the attribute, those fields.
	suspects [][]string
}

// topOf returns the top-level field that path is or lies in.
func topOf(path string) string {
	name, _, _ := strings.Cut(path, ".")
	return name
}

// observeResults notes what an update in place, by some edits, did with the attributes that the provider computes.
func (u *update) observeResults(edits []edit, planned cty.Value) {
	var causes []string
	for _, e := range edits {
		if u.changed(e.path, planned) && !slices.Contains(causes, topOf(e.path)) {
			causes = append(causes, topOf(e.path))
		}
	}
	if causes == nil {
		return
	}
	after := u.edited(u.before, edits)
	for _, a := range u.Schema.Attributes {
		// tags_all follows tags and the provider block, and is computed from those.
		if !a.Computed || a.Name == "tags_all" || after.writes(a.Name) || u.before.writes(a.Name) {
			continue
		}
		result := u.outcomeOf(a.Name, planned)
		if result == wasKept || u.keepsWithNoEdit(a.Name) {
			u.of(a.Name).results.observe(causes, result)
		}
	}
}

func (u *update) outcomeOf(name string, planned cty.Value) outcome {
	switch {
	case !planned.GetAttr(name).IsKnown():
		return wasUnknown
	case !planned.GetAttr(name).IsWhollyKnown() || u.changed(name, planned):
		return wasChanged
	}
	return wasKept
}

// keepsWithNoEdit reports whether the provider accepts the made-up value of an attribute.
func (u *update) keepsWithNoEdit(name string) bool {
	if u.unedited == nil {
		planned, _, _ := u.planEdits(nil)
		u.unedited = &planned
	}
	return u.unedited.Type() != cty.NilType && u.outcomeOf(name, *u.unedited) == wasKept
}

func (e *recomputeEvidence) observe(causes []string, result outcome) {
	e.seen |= result
	if result != wasKept && len(causes) > 1 {
		e.suspects = append(e.suspects, causes)
		return
	}
	if e.byCause == nil {
		e.byCause = map[string]outcome{}
	}
	for _, cause := range causes {
		e.byCause[cause] |= result
	}
}

// recomputesAny reports whether some update has not kept a computed attribute.
func (s *subject) recomputesAny() bool {
	return slices.ContainsFunc(s.Schema.Attributes, func(a *schema.Attribute) bool { return s.of(a.Name).results.seen > wasKept })
}

// recomputation returns the fact. updatable has the top-level fields that may change in place.
func (e *recomputeEvidence) recomputation(updatable []string) schema.Recomputation {
	switch e.seen {
	case 0:
		return schema.Recomputation{}
	case wasKept:
		return schema.Recomputation{Kind: schema.NeverRecomputed}
	}
	isCause := func(name string) bool { return e.byCause[name] > wasKept }
	// What no one field explains may be due to any of those that changed together.
	var unexplained []string
	for _, causes := range e.suspects {
		if !slices.ContainsFunc(causes, isCause) {
			unexplained = append(unexplained, causes...)
		}
	}
	fact := schema.Recomputation{Kind: schema.RecomputedAfterSome}
	for _, name := range updatable {
		switch result := e.byCause[name]; {
		case result == wasUnknown:
			fact.After = append(fact.After, name)
		case result != wasKept || slices.Contains(unexplained, name):
			fact.MayAfter = append(fact.MayAfter, name)
		}
	}
	if e.seen == wasUnknown && fact.After != nil {
		return schema.Recomputation{Kind: schema.AlwaysRecomputed}
	}
	return fact
}
