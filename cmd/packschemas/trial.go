package main

import (
	"maps"
	"strings"

	"hcl-ls/analysis/schema"
)

// A trial is one way to configure one resource type. Paths in it are names
// joined by dots, without indexes.
type trial struct {
	typ  string
	body *schema.Block

	depth     int  // optional blocks are written down to this depth
	optionals bool // the top-level arguments that are only optional are written too
	known     bool // arguments are samples, not unknowns
	config    int  // which of the target's provider configurations it uses

	choice int // which it takes, when a type wants one of several arguments

	// Repairs, made after Terraform's errors.
	chosen    map[string]bool   // whether to write a path, whatever the rules above say
	samples   map[string]string // the expression for a path
	hadChoice bool              // a repair took one of several arguments

	written map[string]field // by the last rendering
	planned *change          // nil unless the last run planned it
	errors  []complaint      // from the last run
	notNull map[string]any   // whether each attribute `!= null`, where that is known
}

// newTrial returns the trial that writes only what the schema requires, with known values.
func newTrial(typ string, body *schema.Block) *trial {
	return &trial{typ: typ, body: body, known: true, config: 1, chosen: map[string]bool{}, samples: map[string]string{}}
}

// vary returns a copy of the trial that has the same repairs and no plan, after calling edit on it.
func (t *trial) vary(edit func(*trial)) *trial {
	v := *t
	v.chosen = maps.Clone(t.chosen)
	v.samples = maps.Clone(t.samples)
	v.planned = nil
	v.notNull = nil
	edit(&v)
	return &v
}

// writes reports whether the trial configures the field f, which is at path.
func (t *trial) writes(path string, f field) bool {
	if f.required() {
		return true
	}
	if chosen, ok := t.chosen[path]; ok {
		return chosen
	}
	depth := strings.Count(path, ".")
	if f.nested != nil {
		return depth < t.depth && (f.isBlock() || f.attribute.Optional)
	}
	isOnlyOptional := f.attribute.Optional && !f.attribute.Computed
	return t.optionals && depth == 0 && isOnlyOptional
}
