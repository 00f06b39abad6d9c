// Package value tracks what a plan will know about a value.
//
// A value is a [cty.Value] in which every unknown carries one [Hole] as a mark.
// Known parts carry none, except that a set carries the hole of the unknowns in
// it, because cty lifts marks off its elements. The type and the refinements of
// an unknown hold for whatever the plan has in its place. Values are immutable
// and hold no source positions, so they stay valid when text moves.
//
// [cty.NilVal] stands for no value at all, where a function says so. Nothing
// here prints a secret, and no walk goes past [MaxSize] or [MaxDepth] to
// summarise or hash a value.
package value

import (
	"sync"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/digest"
)

// Hole says what a plan holds where the editor has an unknown.
type Hole struct {
	May May
	// Exact says that the plan holds this very unknown, with the same type and
	// refinements. Then May is Unknown.
	Exact bool
	// Shape matters only where the type is not known.
	Shape Shape
	// NonEmpty says that the collection has an element, whenever the plan knows it: concat(var.names, [""]).
	NonEmpty bool
	// Elem stands for any element, whenever the plan knows the collection. This
	// list has a length that the editor lacks, and an unknown in each element:
	//
	//	[for name in var.names : aws_iam_user.new[name].arn]
	Elem cty.Value
	// Fields gives the values under some keys, if the plan has those keys.
	Fields map[string]cty.Value
	// Keys lists the keys that the value will have after apply, if that is known.
	Keys []string
	// Origins say where the unknown comes from.
	Origins Origins
	// Label is an expression for this value, to stand in a preview.
	Label string
	// Pieces is the preview of a string.
	Pieces []Piece
	// Term says which value it is. Only [WithTerm] puts one on a value.
	Term *Term

	cache *holeCache
}

// holeCache keeps the digest of a hole, which many values may share.
type holeCache struct {
	once sync.Once
	hash digest.Hash
	size int
}

// On returns the unknown v with h in place of any hole that it had. Its other marks stay.
// h may be the copy of another value's hole, so its term is left out.
func (h Hole) On(v cty.Value) cty.Value {
	h.Term = nil
	if v.IsMarked() {
		v = stripTop(v)
	}
	return v.Mark(h.withCache())
}

// withCache returns a copy of h with an empty cache, which lies in the same allocation.
func (h Hole) withCache() *Hole {
	both := &struct {
		hole  Hole
		cache holeCache
	}{hole: h}
	both.hole.cache = &both.cache
	return &both.hole
}

// New returns an unknown of type t that carries the hole.
func (h Hole) New(t cty.Type) cty.Value { return h.On(cty.UnknownVal(t)) }

// From returns the hole of a value that comes straight from an origin.
func From(origin Origin) Hole {
	may := origin.Reason.May()
	return Hole{May: may, Exact: may == Unknown, Origins: Origins{origin}, Label: origin.Name()}
}

// Gap returns a value that the editor can't judge. subject is what a message
// names as the cause, such as a module that is not installed.
func Gap(reason Reason, subject string) cty.Value {
	return From(Origin{Reason: reason, Address: subject}).New(cty.DynamicPseudoType)
}

// Blank returns an unknown as Terraform itself makes one: for an expression
// that failed, or for every input while it validates.
func Blank(t cty.Type) cty.Value {
	switch t {
	case cty.DynamicPseudoType:
		return blankOfAnyType
	case cty.String:
		return blankString
	}
	return cty.UnknownVal(t).Mark(blank)
}

var (
	blank = &Hole{May: Unknown, Exact: true, cache: new(holeCache)}
	// Validation makes these for most references.
	blankOfAnyType = cty.DynamicVal.Mark(blank)
	blankString    = cty.UnknownVal(cty.String).Mark(blank)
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

// NotNull reports whether v is certainly not null.
func NotNull(v cty.Value) bool {
	if isKnown(v) {
		return !v.IsNull()
	}
	return Bare(v).Range().DefinitelyNotNull()
}

// isKnown is v.IsKnown without the copy of its marks that cty makes.
func isKnown(v cty.Value) bool {
	// Only an unknown carries a hole, or a set that has an unknown in it.
	if v.IsMarked() && !v.Type().IsSetType() {
		for range cty.ValueMarksOfType[*Hole](v) {
			return false
		}
	}
	return v.IsKnown()
}

func isNull(v cty.Value) bool { return isKnown(v) && v.IsNull() }
