package value

import (
	"maps"
	"math"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/digest"
)

// A value may have this size, in bytes of text plus elementSize for each
// element, and this depth.
const (
	MaxSize     = 4 << 20
	MaxDepth    = 1000
	elementSize = 16
)

// Summary is what one walk learns of some values.
type Summary struct {
	// May is the set of the one value, or of a tuple of several.
	May     May
	Origins Origins
	Size    int
	// Holes says that there is an unknown, and Inexact that the plan may hold
	// something else for one.
	Holes, Inexact bool
	// Untyped says that an inexact hole has a type that is not wholly known.
	Untyped              bool
	Sensitive, Ephemeral bool
}

// Secret reports whether any part must not be shown.
func (s Summary) Secret() bool { return s.Sensitive || s.Ephemeral }

// Huge reports whether the walk stopped at a limit.
func (s Summary) Huge() bool { return s.Size > MaxSize }

// Scan summarises a value.
func Scan(v cty.Value) Summary {
	var s scanner
	s.May = s.walk(v, nil, 0)
	return s.Summary
}

// ScanAll summarises several values, as if they were a tuple.
func ScanAll(values ...cty.Value) Summary {
	var s scanner
	may := Whole
	for _, v := range values {
		may = may.With(s.walk(v, nil, 0))
	}
	s.May = may
	return s.Summary
}

// Hash returns a digest of the value with its holes and marks, and its summary.
func Hash(v cty.Value) (digest.Hash, Summary) {
	s := scanner{hashing: true}
	s.May = s.walk(v, nil, 0)
	return s.hash, s.Summary
}

type scanner struct {
	Summary
	hashing bool
	hash    digest.Hash
}

// walk returns the set of v. An unknown in a set has the hole inherited.
func (s *scanner) walk(v cty.Value, inherited *Hole, depth int) May {
	if s.Size += elementSize; depth > MaxDepth {
		s.Size = MaxSize + 1
	}
	if s.Huge() {
		return Any
	}
	known, t := isKnown(v), v.Type()
	if v.IsMarked() {
		s.marks(v)
		if h := HoleOf(v); h != nil && h != lost {
			inherited = h
		}
		if known || s.hashing {
			v = Bare(v)
		}
	}
	switch {
	case !known:
		return s.unknown(v, inherited)
	case v.IsNull():
		s.number(0)
		s.typ(t)
	case t == cty.String:
		s.Size += len(v.AsString())
		s.number(1)
		s.text(v.AsString())
	case !s.hashing && t.IsPrimitiveType():
	case t == cty.Bool:
		s.hash = s.hash.Int(2).Bool(v.True())
	case t == cty.Number:
		s.bigNumber(v)
	default:
		return s.container(v, inherited, depth)
	}
	return Whole
}

func (s *scanner) container(v cty.Value, inherited *Hole, depth int) May {
	t, may := v.Type(), Whole
	keyed := t.IsMapType() || t.IsObjectType()
	if s.number(kindOf(t)); t.IsCollectionType() && v.LengthInt() == 0 {
		s.typ(t)
	}
	for it := v.ElementIterator(); it.Next() && !s.Huge(); {
		key, element := it.Element()
		if keyed {
			s.Size += len(key.AsString())
			s.text(key.AsString())
		}
		may = may.With(s.walk(element, inherited, depth+1))
	}
	s.number(-1)
	return may
}

func (s *scanner) marks(v cty.Value) {
	sensitive, ephemeral := v.HasMark(Sensitive), v.HasMark(Ephemeral)
	s.Sensitive, s.Ephemeral = s.Sensitive || sensitive, s.Ephemeral || ephemeral
	if s.hashing {
		s.hash = s.hash.Bool(sensitive).Bool(ephemeral).Bool(v.HasMark(Loose))
	}
}

func (s *scanner) unknown(v cty.Value, h *Hole) May {
	if h == nil {
		h = lost
	}
	s.Holes, s.Origins = true, s.Origins.With(h.Origins)
	if !h.Exact {
		s.Inexact, s.Untyped = true, s.Untyped || v.Type().HasDynamicTypes()
	}
	s.typ(v.Type())
	if s.hashing {
		hash, size := h.digest()
		s.Size += size
		s.hash = s.hash.Mix(hash)
		s.refinements(v)
	}
	return h.May
}

func (s *scanner) refinements(v cty.Value) {
	r := v.Range()
	s.hash = s.hash.Bool(r.DefinitelyNotNull())
	switch t := v.Type(); {
	case t == cty.String:
		s.text(r.StringPrefix())
	case t.IsCollectionType():
		s.hash = s.hash.Int(r.LengthLowerBound()).Int(r.LengthUpperBound())
	case t == cty.Number:
		for _, bound := range []func() (cty.Value, bool){r.NumberLowerBound, r.NumberUpperBound} {
			n, inclusive := bound()
			if s.hash = s.hash.Bool(inclusive); n.IsKnown() {
				s.bigNumber(n)
			}
		}
	}
}

func (s *scanner) bigNumber(v cty.Value) {
	f := v.AsBigFloat()
	if n, accuracy := f.Int64(); accuracy == 0 && n > math.MinInt32 && n < math.MaxInt32 {
		s.hash = s.hash.Int(3).Int(int(n))
		return
	}
	s.hash = s.hash.Int(4).Text(f.Text('p', 0))
}

// typ walks a type too: those of unknowns can grow while the value does not.
func (s *scanner) typ(t cty.Type) {
	if s.number(kindOf(t)); s.Huge() {
		return
	}
	switch {
	case t.IsCollectionType():
		s.Size++
		s.typ(t.ElementType())
	case t.IsTupleType():
		for _, element := range t.TupleElementTypes() {
			s.Size += elementSize
			s.typ(element)
		}
		s.number(-1)
	case t.IsObjectType():
		// A sum needs no order, so the names need no sorting.
		outer, sum := s.hash, 0
		for name, attribute := range t.AttributeTypes() {
			s.Size += elementSize
			s.hash = digest.Hash{}
			s.text(name)
			s.typ(attribute)
			sum += int(s.hash.Short())
		}
		s.hash = outer
		s.number(sum)
	}
}

func kindOf(t cty.Type) int {
	for i, is := range [...]bool{
		t == cty.String, t == cty.Number, t == cty.Bool,
		t.IsListType(), t.IsSetType(), t.IsMapType(), t.IsTupleType(), t.IsObjectType(),
	} {
		if is {
			return 10 + i
		}
	}
	return 9
}

func (s *scanner) number(n int) {
	if s.hashing {
		s.hash = s.hash.Int(n)
	}
}

func (s *scanner) text(text string) {
	if s.hashing {
		s.hash = s.hash.Text(text)
	}
}

func (h *Hole) digest() (digest.Hash, int) {
	h.cache.once.Do(func() {
		s := scanner{hashing: true}
		s.hash = s.hash.Int(int(h.May)).Bool(h.Exact).Int(int(h.Shape)).Text(h.Label).Bool(h.Keys == nil)
		for _, origin := range h.Origins {
			s.hash = s.hash.Int(int(origin.Reason)).Text(origin.Dir).Text(origin.Address).Text(origin.Attr)
		}
		for _, key := range h.Keys {
			s.text(key)
		}
		for _, piece := range h.Pieces {
			s.Size += len(piece.Text)
			s.hash = s.hash.Int(int(piece.Kind)).Text(piece.Text)
		}
		if h.Elem != cty.NilVal {
			s.walk(h.Elem, nil, 0)
		}
		for _, key := range slices.Sorted(maps.Keys(h.Fields)) {
			s.text(key)
			s.walk(h.Fields[key], nil, 0)
		}
		h.cache.hash, h.cache.size = s.hash, s.Size
	})
	return h.cache.hash, h.cache.size
}
