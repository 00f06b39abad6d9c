package value

import "github.com/zclconf/go-cty/cty"

// May is the set of things that a plan may hold in some place. It has several
// members where that turns on what the editor lacks:
//
//	var.create ? aws_vpc.new.id : "none" # Whole | Unknown
type May uint8

// What a plan may hold.
const (
	Whole   May = 1 << iota // a wholly known value: var.name
	Part                    // a known collection or object with an unknown inside: [aws_vpc.new.id]
	Unknown                 // an unknown: aws_vpc.new.id

	Any = Whole | Part | Unknown
)

// Has reports whether any of other is in the set.
func (m May) Has(other May) bool { return m&other != 0 }

// With returns what the plan may hold for a container m after it gains an
// element, for which the plan may hold element. An empty container is Whole.
func (m May) With(element May) May {
	if element.Has(Part | Unknown) {
		m |= Part
	}
	if !element.Has(Whole) {
		m &^= Whole
	}
	return m
}

// MayOf returns what the plan may hold for v.
func MayOf(v cty.Value) May {
	if !isKnown(v) {
		return HoleOf(v).May
	}
	return Scan(v).May
}

// MayBeUnknown reports whether v itself, and not only a part, may be unknown in the plan.
func MayBeUnknown(v cty.Value) bool { return !isKnown(v) && HoleOf(v).May.Has(Unknown) }

// IsUnknown reports whether v itself is certainly unknown in the plan.
func IsUnknown(v cty.Value) bool { return !isKnown(v) && HoleOf(v).May == Unknown }
