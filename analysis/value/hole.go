// Package value tracks what a plan will know about a value.
//
// A value is a [cty.Value] in which every unknown carries one [Hole] as a mark.
// Known parts carry none, except that a set carries the hole of the unknowns in
// it, because cty lifts marks off its elements. The type and the refinements of
// an unknown hold for whatever the plan has in its place. Values are immutable
// and hold no source positions, so they stay valid when text moves.
package value

import (
	"sync"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/digest"
)

// May is the set of things that a plan may hold in some place.
type May uint8

// What a plan may hold.
const (
	Whole   May = 1 << iota // a wholly known value
	Part                    // a known collection or object with an unknown inside
	Unknown                 // an unknown

	Any = Whole | Part | Unknown
)

// Has reports whether any of other is in the set.
func (m May) Has(other May) bool { return m&other != 0 }

// With returns the set of a container that has the set m and gains an element
// with that set. An empty container is Whole.
func (m May) With(element May) May {
	if element.Has(Part | Unknown) {
		m |= Part
	}
	if !element.Has(Whole) {
		m &^= Whole
	}
	return m
}

// Shape is what is known of a collection whose type is not.
type Shape uint8

// The shapes.
const (
	AnyShape Shape = iota
	Sequence       // a list or tuple
	Mapping        // a map or object
)

// Hole says what a plan holds where the editor has an unknown.
type Hole struct {
	May May
	// Exact says that the plan holds this very unknown, with the same type and
	// refinements. Then May is Unknown.
	Exact bool
	Shape Shape
	// Elem stands for any element, whenever the plan knows the collection.
	Elem cty.Value
	// Fields gives the values under some keys, if the plan has those keys.
	Fields map[string]cty.Value
	// Keys lists the keys that the value will have after apply, if that is known.
	Keys    []string
	Origins Origins
	// Label is an expression for this value, to stand in a preview.
	Label string
	// Pieces is the preview of a string.
	Pieces []Piece

	cache *holeCache
}

type holeCache struct {
	once sync.Once
	hash digest.Hash
	size int
}

// On returns an unknown that carries the hole. Other marks of v stay.
func (h Hole) On(v cty.Value) cty.Value {
	h.cache = new(holeCache)
	if HoleOf(v) != nil {
		v = stripTop(v)
	}
	return v.Mark(&h)
}

// New returns an unknown of that type that carries the hole.
func (h Hole) New(t cty.Type) cty.Value { return h.On(cty.UnknownVal(t)) }

// From returns the hole of a value that comes straight from an origin.
func From(origin Origin) Hole {
	may := origin.Reason.May()
	return Hole{May: may, Exact: may == Unknown, Origins: Origins{origin}, Label: origin.Name()}
}

// Gap returns a value that the editor can't judge, for that reason.
func Gap(reason Reason, subject string) cty.Value {
	return From(Origin{Reason: reason, Address: subject}).New(cty.DynamicPseudoType)
}

// Blank returns an unknown as Terraform itself makes one: for an expression
// that failed, or for every input while it validates.
func Blank(t cty.Type) cty.Value { return cty.UnknownVal(t).Mark(blank) }

var (
	blank = &Hole{May: Unknown, Exact: true, cache: new(holeCache)}
	// lost stands in for the hole of an unknown that has none.
	lost = &Hole{May: Any, cache: new(holeCache)}
)

// HoleOf returns the hole that v itself carries, or nil.
func HoleOf(v cty.Value) *Hole {
	for h := range cty.ValueMarksOfType[*Hole](v) {
		return h
	}
	if !v.IsKnown() {
		return lost
	}
	return nil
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

// IsSequence reports whether t is a list, set or tuple type.
func IsSequence(t cty.Type) bool { return t.IsListType() || t.IsSetType() || t.IsTupleType() }

// ShapeOf returns the shape of v, by its type or else by its hole.
func ShapeOf(v cty.Value) Shape {
	switch t := v.Type(); {
	case t.IsListType() || t.IsTupleType():
		return Sequence
	case t.IsMapType() || t.IsObjectType():
		return Mapping
	case t == cty.DynamicPseudoType && !isKnown(v):
		return HoleOf(v).Shape
	}
	return AnyShape
}

// NotNull reports whether v is certainly not null.
func NotNull(v cty.Value) bool {
	if isKnown(v) {
		return !v.IsNull()
	}
	bare, _ := v.Unmark()
	return bare.Range().DefinitelyNotNull()
}

// isKnown is v.IsKnown without the copy of its marks that cty makes.
func isKnown(v cty.Value) bool {
	if v.IsMarked() && !v.Type().IsSetType() {
		for range cty.ValueMarksOfType[*Hole](v) {
			return false
		}
	}
	return v.IsKnown()
}

func isNull(v cty.Value) bool { return isKnown(v) && v.IsNull() }
