package value

import (
	"iter"

	"github.com/zclconf/go-cty/cty"
)

// IsContainer reports whether v is a known collection, tuple or object that is not null.
func IsContainer(v cty.Value) bool {
	t := v.Type()
	return (t.IsCollectionType() || t.IsTupleType() || t.IsObjectType()) && isKnown(v) && !v.IsNull()
}

// Elements yields the keys and elements of a container, without the
// container's own marks. The key of a set's element is the element.
func Elements(v cty.Value) iter.Seq2[cty.Value, cty.Value] {
	return func(yield func(key, element cty.Value) bool) {
		h := HoleOf(v)
		for it := Bare(v).ElementIterator(); it.Next(); {
			key, element := it.Element()
			if h != nil {
				element = Label(element, Hole{May: h.May, Exact: h.Exact, Origins: h.Origins})
				if v.Type().IsSetType() {
					key = element
				}
			}
			if !yield(key, element) {
				return
			}
		}
	}
}

// Map returns a container of the same kind with f applied to each element. If
// the results differ in type, a list becomes a tuple and a map an object. The
// results for a set are returned as a list.
func Map(v cty.Value, f func(key, element cty.Value) cty.Value) cty.Value {
	t, n := v.Type(), Bare(v).LengthInt()
	if n == 0 {
		return v
	}
	if ShapeOf(v) == Mapping {
		fields := make(map[string]cty.Value, n)
		for key, element := range Elements(v) {
			fields[key.AsString()] = f(key, element)
		}
		if t.IsMapType() && cty.CanMapVal(fields) {
			return Inherit(cty.MapVal(fields), v)
		}
		return Inherit(cty.ObjectVal(fields), v)
	}
	items := make([]cty.Value, 0, n)
	for key, element := range Elements(v) {
		items = append(items, f(key, element))
	}
	if !t.IsTupleType() && cty.CanListVal(items) {
		return Inherit(cty.ListVal(items), v)
	}
	return Inherit(cty.TupleVal(items), v)
}

// Label puts the hole on every unknown in v, which has no holes yet.
func Label(v cty.Value, h Hole) cty.Value {
	switch {
	case !v.IsKnown():
		return h.On(v)
	case !IsContainer(v) || v.IsWhollyKnown():
		return v
	case v.Type().IsSetType() && h.Exact:
		return h.On(v)
	}
	labelled := Map(v, func(_, element cty.Value) cty.Value { return Label(element, h) })
	if v.Type().IsSetType() {
		return SetOf(labelled)
	}
	return labelled
}

// SetOf returns the set of a list's elements.
func SetOf(list cty.Value) cty.Value {
	s := Scan(list)
	if !list.Type().IsListType() {
		return Inherit(Hole{May: s.May, Elem: Elem(list), Origins: s.Origins}.New(cty.DynamicPseudoType), list)
	}
	t := cty.Set(list.Type().ElementType())
	if s.Inexact {
		// Equal elements collapse in a set, so the plan may see fewer than we do.
		unknown := cty.UnknownVal(t).Refine().NotNull().CollectionLengthLowerBound(1).NewValue()
		set := Inherit(Hole{May: s.May, Elem: Elem(list), Origins: s.Origins}.On(unknown), list)
		return s.Hide(set)
	}
	items := Bare(Strip(list)).AsValueSlice()
	if len(items) == 0 {
		return Inherit(cty.SetValEmpty(t.ElementType()), list)
	}
	set := Inherit(cty.SetVal(items), list)
	if s.Holes {
		return Hole{May: Unknown, Exact: true, Origins: s.Origins}.On(set)
	}
	return set
}

// Hide marks v as the summarised values are marked in any part.
func (s Summary) Hide(v cty.Value) cty.Value {
	if s.Sensitive {
		v = v.Mark(Sensitive)
	}
	if s.Ephemeral {
		v = v.Mark(Ephemeral)
	}
	return v
}

// Settle restores the rule of one hole on each unknown, after a library has
// moved marks about. An unknown that has no hole of its own gets fallback.
func Settle(v cty.Value, fallback Hole) cty.Value {
	holes := 0
	for range cty.ValueMarksOfType[*Hole](v) {
		holes++
	}
	switch {
	case !v.IsKnown() && holes == 1:
		return v
	case !v.IsKnown():
		return fallback.On(v)
	case v.Type().IsSetType():
		return Label(stripTop(v), fallback)
	}
	if v = stripTop(v); !IsContainer(v) || !v.ContainsMarked() && v.IsWhollyKnown() {
		return v
	}
	return Map(v, func(_, element cty.Value) cty.Value { return Settle(element, fallback) })
}
