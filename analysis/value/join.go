package value

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// A join keeps track of this many levels of elements and this many keys, for this many steps.
// Past that it knows less, and stays linear.
const (
	joinDepth  = 4
	joinFields = 64
	joinSteps  = 4096
)

// joiner counts the steps of one join.
type joiner struct{ steps int }

// Join returns a value that stands for either a or b. cty.NilVal stands for
// nothing. The origins are those of whatever chooses between the two.
func Join(a, b cty.Value, choice Origins) cty.Value { return JoinAll(choice, a, b) }

// JoinAll returns a value that stands for any of several.
func JoinAll(choice Origins, values ...cty.Value) (all cty.Value) {
	var j joiner
	for _, v := range values {
		all = j.join(all, v, choice, joinDepth)
	}
	return all
}

// Elem returns a value that stands for any element of v, whenever the plan
// knows v. It returns cty.NilVal if there is none.
func Elem(v cty.Value) cty.Value { return new(joiner).elem(v, joinDepth) }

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
	if h.May.Has(Part) {
		return Hole{May: Any, Origins: h.Origins}.New(t)
	}
	return Hole{May: Whole, Origins: h.Origins}.New(t)
}

func (j *joiner) join(a, b cty.Value, choice Origins, depth int) cty.Value {
	switch j.steps++; {
	case a == cty.NilVal:
		return b
	case b == cty.NilVal:
		return a
	case isKnown(a) && isKnown(b) && a.RawEquals(b):
		return a
	case j.steps < joinSteps && sameKeys(a, b):
		other := Bare(b)
		return Inherit(Map(a, func(key, element cty.Value) cty.Value {
			if b.Type().IsObjectType() {
				return j.join(element, other.GetAttr(key.AsString()), choice, depth)
			}
			return j.join(element, other.Index(key), choice, depth)
		}), b)
	}
	sa, sb := Scan(a), Scan(b)
	h := Hole{May: sa.May | sb.May, Origins: choice.With(sa.Origins).With(sb.Origins)}
	if !isKnown(a) && !isKnown(b) {
		ha, hb := HoleOf(a), HoleOf(b)
		if ha == hb && a.Type().Equals(b.Type()) {
			return Inherit(a, b)
		}
		h.Exact = ha.Exact && hb.Exact && Bare(a).RawEquals(Bare(b))
		if h.Exact {
			return Inherit(h.On(a), b)
		}
	}
	if shape := ShapeOf(a); isNull(a) || shape == ShapeOf(b) {
		h.Shape = ShapeOf(b)
	} else if isNull(b) {
		h.Shape = shape
	}
	if depth > 0 && j.steps < joinSteps && (hasElements(a) || hasElements(b)) {
		h.Elem = j.join(j.elem(a, depth-1), j.elem(b, depth-1), choice, depth-1)
		h.Fields = j.fields(a, b, choice, depth-1)
	}
	return Inherit(h.On(either(a, b)), a, b)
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

func hasElements(v cty.Value) bool {
	return IsContainer(v) || !isKnown(v) && HoleOf(v).Elem != cty.NilVal
}

// sameKeys reports whether two containers can be joined element by element.
func sameKeys(a, b cty.Value) bool {
	if !IsContainer(a) || !IsContainer(b) || a.Type().IsSetType() || kindOf(a.Type()) != kindOf(b.Type()) {
		return false
	}
	a, b = Bare(a), Bare(b)
	if a.LengthInt() != b.LengthInt() || a.Type().IsCollectionType() && !a.Type().Equals(b.Type()) {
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

// Field returns the element of a known map or object under a key.
func Field(v cty.Value, key string) (cty.Value, bool) {
	if !IsContainer(v) {
		return cty.NilVal, false
	}
	switch t, bare := v.Type(), Bare(v); {
	case t.IsObjectType() && t.HasAttribute(key):
		return bare.GetAttr(key), true
	case t.IsMapType() && bare.HasIndex(cty.StringVal(key)).True():
		return bare.Index(cty.StringVal(key)), true
	}
	return cty.NilVal, false
}

// Fields returns the elements of v by key, as far as the keys are known.
func Fields(v cty.Value) map[string]cty.Value {
	if !isKnown(v) {
		return HoleOf(v).Fields
	}
	if IsContainer(v) && ShapeOf(v) == Mapping {
		return Bare(v).AsValueMap()
	}
	return nil
}

// At returns what v holds under a key, if the plan knows v and v has that key.
// It returns cty.NilVal if that can't be.
func At(v cty.Value, key string) cty.Value {
	if isKnown(v) {
		field, _ := Field(v, key)
		return field
	}
	h, t := HoleOf(v), v.Type()
	if field, ok := h.Fields[key]; ok {
		return field
	}
	element := Elem(v)
	if element == cty.NilVal || !t.IsObjectType() {
		return element
	}
	if !t.HasAttribute(key) {
		return cty.NilVal
	}
	if s := Scan(element); !element.Type().Equals(t.AttributeType(key)) {
		return Hole{May: s.May, Origins: s.Origins}.New(t.AttributeType(key))
	}
	return element
}

func (j *joiner) fields(a, b cty.Value, choice Origins, depth int) map[string]cty.Value {
	ofA, ofB := Fields(a), Fields(b)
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

// OrUnknown returns a value that stands for v or an unknown of that type, as
// when what v is taken from may be unknown. V may be cty.NilVal.
func OrUnknown(v cty.Value, t cty.Type, origins Origins) cty.Value {
	return Join(Hole{May: Unknown, Origins: origins}.New(t), v, nil)
}
