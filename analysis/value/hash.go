package value

import (
	"maps"
	"math"
	"math/big"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/digest"
)

// Tags go into a hash before or after a part, so that "1" and 1, or [[a], b] and [[a, b]], differ.
const (
	tagEnd = iota
	tagNull
	tagString
	tagBool
	tagSmallInteger
	tagOtherNumber
	tagAnyType
	tagStringType
	tagNumberType
	tagBoolType
	tagListType
	tagSetType
	tagMapType
	tagTupleType
	tagObjectType
)

// Hash returns a digest of the value with its holes and marks, and its summary.
func Hash(v cty.Value) (digest.Hash, Summary) {
	s := scanner{hashing: true}
	s.May = s.walk(v, nil, 0)
	return s.hash, s.Summary
}

// digest returns the hash of all that the hole says, and its size.
func (h *Hole) digest() (digest.Hash, int) {
	h.cache.once.Do(func() {
		s := scanner{hashing: true}
		s.hash = s.hash.Int(int(h.May)).Bool(h.Exact).Int(int(h.Shape)).Bool(h.NonEmpty).Text(h.Label).Bool(h.Keys == nil)
		for _, origin := range h.Origins {
			s.hash = s.hash.Int(int(origin.Reason)).Text(origin.Dir).Text(origin.Address).Text(origin.Key.String()).Text(origin.Attr)
		}
		if h.Term != nil {
			s.hash = s.hash.Mix(h.Term.Hash)
		}
		for _, key := range h.Keys {
			s.hashText(key)
		}
		for _, piece := range h.Pieces {
			s.Size += len(piece.Text)
			s.hash = s.hash.Int(int(piece.Kind)).Text(piece.Text)
		}
		if h.Elem != cty.NilVal {
			s.walk(h.Elem, nil, 0)
		}
		for _, key := range slices.Sorted(maps.Keys(h.Fields)) {
			s.hashText(key)
			s.walk(h.Fields[key], nil, 0)
		}
		h.cache.hash = s.hash
		h.cache.size = s.Size
	})
	return h.cache.hash, h.cache.size
}

func (s *scanner) hashRefinements(v cty.Value) {
	r := v.Range()
	s.hash = s.hash.Bool(r.DefinitelyNotNull())
	t := v.Type()
	switch {
	case t == cty.String:
		s.hashText(r.StringPrefix())
	case t.IsCollectionType():
		s.hash = s.hash.Int(r.LengthLowerBound()).Int(r.LengthUpperBound())
	case t == cty.Number:
		s.hashBound(r.NumberLowerBound())
		s.hashBound(r.NumberUpperBound())
	}
}

func (s *scanner) hashBound(bound cty.Value, inclusive bool) {
	s.hash = s.hash.Bool(inclusive)
	if bound.IsKnown() {
		s.hashNumber(bound)
	}
}

func (s *scanner) hashNumber(v cty.Value) {
	f := v.AsBigFloat()
	// Most numbers are small integers, whose text would be slow to make.
	n, accuracy := f.Int64()
	if accuracy == big.Exact && n > math.MinInt32 && n < math.MaxInt32 {
		s.hash = s.hash.Int(tagSmallInteger).Int(int(n))
		return
	}
	s.hash = s.hash.Int(tagOtherNumber).Text(f.Text('p', 0))
}

func (s *scanner) hashInt(n int) {
	if s.hashing {
		s.hash = s.hash.Int(n)
	}
}

func (s *scanner) hashText(text string) {
	if s.hashing {
		s.hash = s.hash.Text(text)
	}
}

// kindOf returns the tag of a type, without regard to its elements.
func kindOf(t cty.Type) int {
	switch {
	case t == cty.String:
		return tagStringType
	case t == cty.Number:
		return tagNumberType
	case t == cty.Bool:
		return tagBoolType
	case t.IsListType():
		return tagListType
	case t.IsSetType():
		return tagSetType
	case t.IsMapType():
		return tagMapType
	case t.IsTupleType():
		return tagTupleType
	case t.IsObjectType():
		return tagObjectType
	}
	return tagAnyType
}
