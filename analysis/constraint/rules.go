// Package constraint holds what providers accept beyond their schemas: the values
// of each argument, and which arguments go together.
//
// A rule only ever refuses. What passes it may still fail with the provider, but
// what it refuses the provider refuses too. Rules are found by package mine, come
// from the embedded packs or the user's cache, and are decoded one resource type
// at a time, on first use. Everything here is safe for concurrent use and must not be modified.
package constraint

import "slices"

// Block holds the rules of a resource type, or of the objects that are nested in it. A nil *Block has none.
type Block struct {
	// Values is by the name of an argument. The rule of a collection is for each of its elements.
	Values map[string]*Rule `json:"values,omitempty"`
	// Sizes bounds the elements of a collection, or the blocks of a type.
	Sizes  map[string]Bounds `json:"sizes,omitempty"`
	Groups Groups            `json:"groups,omitempty"`
	// Inside is by the name of a block type, or of an argument that holds objects.
	Inside map[string]*Block `json:"inside,omitempty"`
}

// Enter returns the rules of the objects under a name.
func (b *Block) Enter(name string) *Block {
	if b == nil {
		return nil
	}
	return b.Inside[name]
}

// Rule says which strings or numbers an argument takes. A number is judged by its decimal text.
type Rule struct {
	// Checks must all pass.
	Checks []Check `json:"checks"`
	// Except lists the values that the provider takes although they fail a check.
	Except []string `json:"except,omitempty"`
}

// Refusal returns the first check that a text certainly fails, or nil. The text may have a [Hole].
func (r *Rule) Refusal(text string) *Check {
	if slices.ContainsFunc(r.Except, func(exception string) bool { return mayEqual(text, exception) }) {
		return nil
	}
	for i := range r.Checks {
		if r.Checks[i].Refuses(text) {
			return &r.Checks[i]
		}
	}
	return nil
}

// Choices returns the values that the rule lists, as far as they pass all of it.
func (r *Rule) Choices() []string {
	var choices []string
	for _, check := range r.Checks {
		choices = append(choices, check.Values...)
		for _, alternative := range check.Alternatives {
			choices = append(choices, alternative.Values...)
		}
	}
	return slices.DeleteFunc(choices, func(choice string) bool { return choice == "" || r.Refusal(choice) != nil })
}

// Demand is the kind of a [Group].
type Demand string

// The demands. An argument counts as set unless it is null, and a block type if it has a block.
const (
	AtMostOne  Demand = "at most one"
	AtLeastOne Demand = "at least one"
	FirstNeeds Demand = "first needs" // of two names: if the first is set, the second must be
)

// Group is a rule between some arguments and block types of one block.
type Group struct {
	Demand Demand   `json:"demand"`
	Names  []string `json:"names"`
}

// Groups are those of one block.
type Groups []Group

// Rivals returns the names that can't be set along with one, sorted.
func (groups Groups) Rivals(name string) []string {
	var rivals []string
	for _, group := range groups {
		if group.Demand == AtMostOne && slices.Contains(group.Names, name) {
			rivals = append(rivals, slices.DeleteFunc(slices.Clone(group.Names), func(other string) bool { return other == name })...)
		}
	}
	slices.Sort(rivals)
	return slices.Compact(rivals)
}

// Needed returns the names that must be set along with one.
func (groups Groups) Needed(name string) []string {
	var needed []string
	for _, group := range groups {
		if group.Demand == FirstNeeds && group.Names[0] == name {
			needed = append(needed, group.Names[1:]...)
		}
	}
	return needed
}

// Bounds is a range that includes its ends. A nil end is open.
type Bounds struct {
	Min *float64 `json:"min,omitempty"`
	Max *float64 `json:"max,omitempty"`
}

// Below reports whether n is under the range.
func (b Bounds) Below(n float64) bool { return b.Min != nil && n < *b.Min }

// Above reports whether n is over the range.
func (b Bounds) Above(n float64) bool { return b.Max != nil && n > *b.Max }
