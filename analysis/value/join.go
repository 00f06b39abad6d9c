package value

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// Past these limits a join knows less, and so stays linear.
const (
	joinDepth  = 4    // levels of elements that a hole describes
	joinFields = 64   // keys that a hole describes
	joinSteps  = 4096 // pairs of values that are joined in detail
)

// joiner counts the steps of one join.
type joiner struct {
	steps int
	// ofElements says that the result stands for any one element of a collection.
	ofElements bool
}

// Join returns a value that stands for either a or b. [cty.NilVal] stands for
// nothing. choice has the origins of whatever chooses between the two, here var.x:
//
//	var.x ? a : b
func Join(a, b cty.Value, choice Origins) cty.Value { return JoinAll(choice, a, b) }

// JoinAll is [Join] for any number of values.
func JoinAll(choice Origins, values ...cty.Value) (all cty.Value) {
	var j joiner
	for _, v := range values {
		all = j.join(all, v, choice, joinDepth)
	}
	return all
}

// JoinElements is [Join] for two elements of one collection.
func JoinElements(a, b cty.Value) cty.Value {
	return (&joiner{ofElements: true}).join(a, b, nil, joinDepth)
}

// Elem returns a value that stands for any element of v, whenever the plan
// knows v. It returns cty.NilVal if there is none.
func Elem(v cty.Value) cty.Value { return (&joiner{ofElements: true}).elem(v, joinDepth) }

// elem is [Elem]. depth is the number of further levels that the result may describe.
func (j *joiner) elem(v cty.Value, depth int) cty.Value {
	if IsContainer(v) {
		all := cty.NilVal
		for _, element := range Elements(v) {
			all = j.join(all, element, nil, depth)
		}
		return all
	}
	h := HoleOf(v)
	switch {
	case isKnown(v) || h.May == Unknown || v.Type().IsPrimitiveType():
		return cty.NilVal
	case h.Elem != cty.NilVal:
		return h.Elem
	}
	t := cty.DynamicPseudoType
	if v.Type().IsCollectionType() {
		t = v.Type().ElementType()
	}
	// If the plan may know only part of v, any one element may be known or not.
	if h.May.Has(Part) {
		return Hole{May: Any, Origins: h.Origins}.New(t)
	}
	return Hole{May: Whole, Origins: h.Origins}.New(t)
}

// join is [Join]. depth is the number of further levels that a hole in the result may describe.
func (j *joiner) join(a, b cty.Value, choice Origins, depth int) cty.Value {
	j.steps++
	switch {
	case a == cty.NilVal:
		return b
	case b == cty.NilVal:
		return a
	case isKnown(a) && isKnown(b) && a.RawEquals(b):
		return a
	case j.steps < joinSteps && sameKeys(a, b):
		return j.joinElements(a, b, choice, depth)
	}
	return j.joinAsHole(a, b, choice, depth)
}

// joinElements joins two containers that have the same keys, so that what they agree on stays known:
//
//	(var.x ? { port = 80, name = "a" } : { port = 80, name = "b" }).port
func (j *joiner) joinElements(a, b cty.Value, choice Origins, depth int) cty.Value {
	other := Bare(b)
	joined := Map(a, func(key, element cty.Value) cty.Value {
		if b.Type().IsObjectType() {
			return j.join(element, other.GetAttr(key.AsString()), choice, depth)
		}
		return j.join(element, other.Index(key), choice, depth)
	})
	return Inherit(joined, b)
}

// joinAsHole returns an unknown whose hole says what is true of both a and b.
func (j *joiner) joinAsHole(a, b cty.Value, choice Origins, depth int) cty.Value {
	ofA := Scan(a)
	ofB := Scan(b)
	h := Hole{May: ofA.May | ofB.May, Origins: choice.With(ofA.Origins).With(ofB.Origins)}
	if !isKnown(a) && !isKnown(b) {
		holeA := HoleOf(a)
		holeB := HoleOf(b)
		if holeA == holeB && a.Type().Equals(b.Type()) {
			return Inherit(a, b)
		}
		// The plan holds the same unknown, whichever is chosen:
		//   var.x ? aws_vpc.a.id : aws_vpc.b.id
		h.Exact = holeA.Exact && holeB.Exact && Bare(a).RawEquals(Bare(b))
		if h.Exact {
			return Inherit(h.On(a), b)
		}
	}
	h.Shape = commonShape(a, b)
	mayDescend := depth > 0 && j.steps < joinSteps
	if mayDescend && (hasElements(a) || hasElements(b)) {
		h.Elem = j.join(j.elem(a, depth-1), j.elem(b, depth-1), choice, depth-1)
		h.Fields = j.fields(a, b, choice, depth-1)
	}
	h.NonEmpty = IsNonEmpty(a) && IsNonEmpty(b)
	joined := Inherit(h.On(either(a, b)), a, b)
	if j.ofElements && a.HasMark(Sensitive) != b.HasMark(Sensitive) {
		// The plan may pick the plain one, so it stays hidden, and fails nothing:
		//   { name = "a", password = sensitive("b") }[var.key]
		bare, marks := joined.Unmark()
		delete(marks, Sensitive)
		return bare.WithMarks(marks).Mark(Concealed)
	}
	return joined
}

// IsNonEmpty reports whether v is not null and has an element, whenever the plan knows it.
func IsNonEmpty(v cty.Value) bool {
	if !isKnown(v) {
		return HoleOf(v).NonEmpty
	}
	return IsContainer(v) && Bare(v).LengthInt() > 0
}

// commonShape returns the shape that both values have. A null has any.
func commonShape(a, b cty.Value) Shape {
	switch {
	case isNull(a) || ShapeOf(a) == ShapeOf(b):
		return ShapeOf(b)
	case isNull(b):
		return ShapeOf(a)
	}
	return AnyShape
}

// either returns the unknown whose type and refinements hold for both values.
func either(a, b cty.Value) cty.Value {
	t := a.Type()
	if t == cty.DynamicPseudoType || !t.Equals(b.Type()) {
		return cty.DynamicVal
	}
	if NotNull(a) && NotNull(b) {
		return cty.UnknownVal(t).RefineNotNull()
	}
	return cty.UnknownVal(t)
}

// hasElements reports whether anything is known of the elements of v.
func hasElements(v cty.Value) bool {
	return IsContainer(v) || (!isKnown(v) && HoleOf(v).Elem != cty.NilVal)
}

// sameKeys reports whether two containers can be joined element by element.
func sameKeys(a, b cty.Value) bool {
	if !IsContainer(a) || !IsContainer(b) {
		return false
	}
	t := a.Type()
	if t.IsSetType() || kindOf(t) != kindOf(b.Type()) {
		return false
	}
	if t.IsCollectionType() && !t.Equals(b.Type()) {
		return false
	}
	a = Bare(a)
	b = Bare(b)
	if a.LengthInt() != b.LengthInt() {
		return false
	}
	if ShapeOf(a) == Mapping {
		for key := range Elements(a) {
			if _, ok := Field(b, key.AsString()); !ok {
				return false
			}
		}
	}
	return true
}

// fields joins what a and b hold under each key that either is known to have.
func (j *joiner) fields(a, b cty.Value, choice Origins, depth int) map[string]cty.Value {
	ofA := Fields(a)
	ofB := Fields(b)
	if max(len(ofA), len(ofB)) > joinFields {
		return nil
	}
	var fields map[string]cty.Value
	for _, side := range []map[string]cty.Value{ofA, ofB} {
		// The order decides where the steps run out.
		for _, key := range slices.Sorted(maps.Keys(side)) {
			if _, done := fields[key]; done {
				continue
			}
			if fields == nil {
				fields = map[string]cty.Value{}
			}
			fields[key] = j.join(At(a, key), At(b, key), choice, depth)
		}
	}
	return fields
}

// OrUnknown returns a value that stands for v or an unknown of type t, as when
// what v is taken from may be unknown. v may be [cty.NilVal].
func OrUnknown(v cty.Value, t cty.Type, origins Origins) cty.Value {
	return Join(Hole{May: Unknown, Origins: origins}.New(t), v, nil)
}
