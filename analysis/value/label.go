package value

import "github.com/zclconf/go-cty/cty"

// Label puts the hole h on every unknown in v, which has no holes yet.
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
	set := setOf(list, s)
	if s.Identified && IsContainer(list) {
		return WithTerm(set, termOfSet(Bare(list).AsValueSlice()))
	}
	return set
}

// setOf is [SetOf] with no term. s summarises the list.
func setOf(list cty.Value, s Summary) cty.Value {
	if !list.Type().IsListType() {
		// The elements have no type in common here, though they may have in the plan.
		h := Hole{May: s.May, Elem: Elem(list), Origins: s.Origins}
		return Inherit(h.New(cty.DynamicPseudoType), list)
	}
	elementType := list.Type().ElementType()
	if s.Inexact {
		// Equal elements collapse in a set, so the plan may see fewer than we do:
		//   toset([var.a, var.b])
		unknown := cty.UnknownVal(cty.Set(elementType)).Refine().NotNull().CollectionLengthLowerBound(1).NewValue()
		h := Hole{May: s.May, Elem: Elem(list), Origins: s.Origins}
		return s.MarkSecrets(Inherit(h.On(unknown), list))
	}
	items := Bare(Strip(list)).AsValueSlice()
	if len(items) == 0 {
		return Inherit(cty.SetValEmpty(elementType), list)
	}
	set := Inherit(cty.SetVal(items), list)
	if s.Holes {
		// The plan holds this very set, with its unknowns:
		//   toset([aws_vpc.a.id, aws_vpc.b.id])
		return Hole{May: Unknown, Exact: true, Origins: s.Origins}.On(set)
	}
	return set
}

// Settle restores the rule of one hole on each unknown, after a library has
// moved marks about. An unknown that has no hole of its own gets fallback.
func Settle(v cty.Value, fallback Hole) cty.Value {
	switch {
	case !v.IsKnown() && countHoles(v) == 1:
		return v
	case !v.IsKnown():
		return fallback.On(v)
	case v.Type().IsSetType():
		return Label(stripTop(v), fallback)
	}
	v = stripTop(v)
	if !IsContainer(v) {
		return v
	}
	if !v.ContainsMarked() && v.IsWhollyKnown() {
		return v
	}
	return Map(v, func(_, element cty.Value) cty.Value { return Settle(element, fallback) })
}

// countHoles returns the number of holes that v itself carries.
func countHoles(v cty.Value) int {
	holes := 0
	for range cty.ValueMarksOfType[*Hole](v) {
		holes++
	}
	return holes
}
