package value

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/digest"
)

// Term says which value a hole is, so that two revisions can be compared without it. Holes with equal hashes are
// the same operations on equal operands, whatever the locals and modules on the way. Any others may differ.
//
// Holes have terms only in a plan that is compared with another.
type Term struct {
	Hash digest.Hash
	// Kind, unless it is empty, names a sort of value of which no two are equal, such as the ids of subnets.
	Kind string
	// Items are the elements of a set, of which some may be equal.
	Items []cty.Value

	// choices are the values of which chooser picks one. See [Chosen].
	choices map[string]cty.Value
	chooser digest.Hash
}

// TermOf returns a hash of what v is. It takes no account of marks, and a list equals a tuple.
func TermOf(v cty.Value) digest.Hash {
	if h := HoleOf(v); h != nil {
		return h.TermHash()
	}
	v = Bare(v)
	switch {
	case v.IsNull():
		return digest.Hash{}.Int(tagNull)
	case !IsContainer(v):
		hash, _ := Hash(v)
		return hash
	}
	shape := ShapeOf(v)
	hash := digest.Of("container").Int(int(shape))
	for key, element := range Elements(v) {
		if shape == Mapping {
			hash = hash.Text(key.AsString())
		}
		hash = hash.Mix(TermOf(element))
	}
	return hash
}

// TermHash returns the hash of the hole's term. A hole with none comes straight from its origin, which then stands for it.
func (h *Hole) TermHash() digest.Hash {
	if h.Term != nil {
		return h.Term.Hash
	}
	hash := digest.Of(h.Label)
	for _, origin := range h.Origins {
		hash = hash.Int(int(origin.Reason)).Text(origin.Dir).Text(origin.Name())
	}
	return hash
}

// WithTerm returns v, which carries a hole, with a term on that.
func WithTerm(v cty.Value, term *Term) cty.Value {
	h := *HoleOf(v)
	h.Term = term
	if !h.isSpelt() || h.hashOfPieces() != term.Hash {
		h.Pieces = nil
	}
	// What stands for any element is none of them in particular. Whoever takes one out gives it a term.
	if h.Elem != cty.NilVal {
		h.Elem = Anonymous(h.Elem)
	}
	h.Fields = maps.Clone(h.Fields)
	for key, field := range h.Fields {
		h.Fields[key] = Anonymous(field)
	}
	return stripTop(v).Mark(h.withCache())
}

// MapHoles returns v with f applied to each part that carries a hole. path tells the parts apart, and starts as given.
func MapHoles(v cty.Value, path digest.Hash, f func(part cty.Value, path digest.Hash) cty.Value) cty.Value {
	switch {
	case HoleOf(v) != nil:
		return f(v, path)
	case !IsContainer(v) || v.IsWhollyKnown():
		return v
	}
	return Map(v, func(key, element cty.Value) cty.Value { return MapHoles(element, path.Mix(TermOf(key)), f) })
}

// Anonymous returns v with no term and no preview on any hole.
func Anonymous(v cty.Value) cty.Value {
	if v == cty.NilVal {
		return v
	}
	return MapHoles(v, digest.Hash{}, func(part cty.Value, _ digest.Hash) cty.Value {
		h := *HoleOf(part)
		if h.Term == nil && h.Pieces == nil {
			return part
		}
		h.Pieces = nil
		return h.On(part)
	})
}

// LacksTerm reports whether any hole in v has no term.
func LacksTerm(v cty.Value) bool {
	for h := range cty.ValueMarksOfTypeDeep[*Hole](v) {
		if h.Term == nil {
			return true
		}
	}
	return false
}

// Identified gives a term to each hole in v that has none. v is what the operation with some hash gives.
func Identified(v cty.Value, operation digest.Hash) cty.Value {
	if !LacksTerm(v) {
		return v
	}
	return MapHoles(v, operation, func(part cty.Value, path digest.Hash) cty.Value {
		if HoleOf(part).Term != nil {
			return part
		}
		return WithTerm(part, &Term{Hash: path})
	})
}

// Spelt gives an unknown string the term of its pieces, if those are text and holes that have terms. Then these are equal:
//
//	"/${var.stage}/logs"
//	format("/%s/%s", var.stage, "logs")
func Spelt(v cty.Value) cty.Value {
	if h := HoleOf(v); h != nil && h.Term == nil && h.isSpelt() {
		return WithTerm(v, &Term{Hash: h.hashOfPieces()})
	}
	return v
}

// isSpelt reports whether the pieces say all that the string is. A lone hole does not: it may have been encoded.
func (h *Hole) isSpelt() bool {
	parts := 0
	for _, piece := range h.Pieces {
		if piece.Kind != Text && piece.Of == nil {
			return false
		}
		if piece.Text != "" {
			parts++
		}
	}
	return parts > 1
}

func (h *Hole) hashOfPieces() digest.Hash {
	hash := digest.Of("pieces")
	var text strings.Builder
	for _, piece := range h.Pieces {
		if piece.Kind == Text {
			text.WriteString(piece.Text)
			continue
		}
		hash = hash.Text(text.String()).Mix(piece.Of.Hash)
		text.Reset()
	}
	return hash.Text(text.String())
}

// termOfSet returns the term of a set with some elements, in whatever order.
func termOfSet(items []cty.Value) *Term {
	hashes := make([]digest.Hash, len(items))
	for i, item := range items {
		hashes[i] = TermOf(item)
	}
	slices.SortFunc(hashes, digest.Hash.Compare)
	hash := digest.Of("set")
	for _, item := range slices.Compact(hashes) {
		hash = hash.Mix(item)
	}
	return &Term{Hash: hash, Items: items}
}
