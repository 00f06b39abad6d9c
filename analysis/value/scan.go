package value

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/digest"
)

// A value may have this size, in bytes of text plus elementSize for each
// element, and this depth.
const (
	MaxSize     = 16 << 20
	MaxDepth    = 1000
	elementSize = 16
)

// Summary is what one walk learns of some values.
type Summary struct {
	// May is what the plan may hold for the one value, or for a tuple of several.
	May     May
	Origins Origins
	// Size counts as [MaxSize] does.
	Size int
	// Holes says that there is an unknown, and Inexact that the plan may hold
	// something else for one.
	Holes, Inexact bool
	// Untyped says that an inexact hole has a type that is not wholly known.
	Untyped bool
	// Identified says that a hole has a [Term].
	Identified bool
	// Sensitive, Ephemeral and Concealed say that some part has that mark.
	Sensitive, Ephemeral, Concealed bool
}

// Secret reports whether any part must not be shown.
func (s Summary) Secret() bool { return s.Sensitive || s.Ephemeral || s.Concealed }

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

// A scanner summarises values. If hashing is set, it hashes them in the same walk.
type scanner struct {
	Summary
	hashing bool
	hash    digest.Hash
}

// walk adds v to the summary, and returns what the plan may hold for v. inherited
// is the hole of the set that v is in, if any: an unknown there carries none itself.
func (s *scanner) walk(v cty.Value, inherited *Hole, depth int) May {
	s.Size += elementSize
	if depth > MaxDepth {
		s.Size = MaxSize + 1
	}
	if s.Huge() {
		return Any
	}
	known := isKnown(v)
	t := v.Type()
	if v.IsMarked() {
		s.marks(v)
		if h := HoleOf(v); h != nil && h != lost {
			inherited = h
		}
		// Taking marks off allocates, and only a hash looks inside an unknown.
		if known || s.hashing {
			v = Bare(v)
		}
	}
	switch {
	case !known:
		return s.unknown(v, inherited)
	case v.IsNull():
		s.hashInt(tagNull)
		s.walkType(t)
	case t == cty.String:
		s.Size += len(v.AsString())
		s.hashInt(tagString)
		s.hashText(v.AsString())
	case !s.hashing && t.IsPrimitiveType():
		// A bool or a number adds nothing to a summary.
	case t == cty.Bool:
		s.hash = s.hash.Int(tagBool).Bool(v.True())
	case t == cty.Number:
		s.hashNumber(v)
	default:
		return s.container(v, inherited, depth)
	}
	return Whole
}

func (s *scanner) container(v cty.Value, inherited *Hole, depth int) May {
	t := v.Type()
	s.hashInt(kindOf(t))
	if t.IsCollectionType() && v.LengthInt() == 0 {
		// There is no element to tell the type.
		s.walkType(t)
	}
	if t.IsObjectType() {
		return s.object(v, inherited, depth)
	}
	may := Whole
	for it := v.ElementIterator(); it.Next() && !s.Huge(); {
		key, element := it.Element()
		if t.IsMapType() {
			s.key(key.AsString())
		}
		may = may.With(s.walk(element, inherited, depth+1))
	}
	s.hashInt(tagEnd)
	return may
}

// object is [scanner.container] without cty's iterator, which allocates for each attribute.
func (s *scanner) object(v cty.Value, inherited *Hole, depth int) May {
	names := make([]string, 0, 16)
	for name := range v.Type().AttributeTypes() {
		names = append(names, name)
	}
	slices.Sort(names)
	may := Whole
	for i := 0; i < len(names) && !s.Huge(); i++ {
		s.key(names[i])
		may = may.With(s.walk(v.GetAttr(names[i]), inherited, depth+1))
	}
	s.hashInt(tagEnd)
	return may
}

func (s *scanner) key(name string) {
	s.Size += len(name)
	s.hashText(name)
}

func (s *scanner) marks(v cty.Value) {
	sensitive := v.HasMark(Sensitive)
	ephemeral := v.HasMark(Ephemeral)
	concealed := v.HasMark(Concealed)
	s.Sensitive = s.Sensitive || sensitive
	s.Ephemeral = s.Ephemeral || ephemeral
	s.Concealed = s.Concealed || concealed
	if s.hashing {
		s.hash = s.hash.Flags(sensitive, ephemeral, concealed, v.HasMark(Loose))
	}
}

func (s *scanner) unknown(v cty.Value, h *Hole) May {
	if h == nil {
		h = lost
	}
	s.Holes = true
	s.Identified = s.Identified || h.Term != nil
	s.Origins = s.Origins.With(h.Origins)
	if !h.Exact {
		s.Inexact = true
		s.Untyped = s.Untyped || v.Type().HasDynamicTypes()
	}
	s.walkType(v.Type())
	if s.hashing {
		hash, size := h.digest()
		s.Size += size
		s.hash = s.hash.Mix(hash)
		s.hashRefinements(v)
	}
	return h.May
}

// walkType adds a type to the size and the hash. That of an unknown can grow while the value does not.
func (s *scanner) walkType(t cty.Type) {
	s.hashInt(kindOf(t))
	if s.Huge() {
		return
	}
	switch {
	case t.IsCollectionType():
		s.Size++
		s.walkType(t.ElementType())
	case t.IsTupleType():
		for _, element := range t.TupleElementTypes() {
			s.Size += elementSize
			s.walkType(element)
		}
		s.hashInt(tagEnd)
	case t.IsObjectType():
		// A sum needs no order, so the names need no sorting.
		outer := s.hash
		sum := 0
		for name, attribute := range t.AttributeTypes() {
			s.Size += elementSize
			s.hash = digest.Hash{}
			s.hashText(name)
			s.walkType(attribute)
			sum += int(s.hash.Short())
		}
		s.hash = outer
		s.hashInt(sum)
	}
}
