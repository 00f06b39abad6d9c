package schema

// Recomputation says what an update in place does with a top-level attribute that the provider computes.
type Recomputation struct {
	Kind RecomputationKind
	// After and MayAfter are set for [RecomputedAfterSome]. They name top-level arguments and block types: a change
	// in one of After made the attribute unknown in every plan, and one in MayAfter may give it another value.
	After, MayAfter []string
}

// RecomputationKind says which updates make an attribute unknown.
type RecomputationKind uint8

// The kinds.
const (
	MayBeRecomputed     RecomputationKind = iota // not probed
	NeverRecomputed                              // every update that was tried keeps its value
	AlwaysRecomputed                             // every update that was tried makes it unknown
	RecomputedAfterSome                          // it depends on what changes
)
