package value

import (
	"iter"

	"github.com/zclconf/go-cty/cty"
)

// IsContainer reports whether v is a known collection, tuple or object that is not null.
func IsContainer(v cty.Value) bool {
	t := v.Type()
	hasElements := t.IsCollectionType() || t.IsTupleType() || t.IsObjectType()
	return hasElements && isKnown(v) && !v.IsNull()
}

// Elements yields the keys and elements of a container, without the
// container's own marks. The key of a set's element is the element.
func Elements(v cty.Value) iter.Seq2[cty.Value, cty.Value] {
	return func(yield func(key, element cty.Value) bool) {
		// A known container has a hole only if it is a set, which carries it for the unknowns inside.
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
	t := v.Type()
	length := Bare(v).LengthInt()
	if length == 0 {
		return v
	}
	if ShapeOf(v) == Mapping {
		fields := make(map[string]cty.Value, length)
		for key, element := range Elements(v) {
			fields[key.AsString()] = f(key, element)
		}
		if t.IsMapType() && cty.CanMapVal(fields) {
			return Inherit(cty.MapVal(fields), v)
		}
		return Inherit(cty.ObjectVal(fields), v)
	}
	items := make([]cty.Value, 0, length)
	for key, element := range Elements(v) {
		items = append(items, f(key, element))
	}
	if !t.IsTupleType() && cty.CanListVal(items) {
		return Inherit(cty.ListVal(items), v)
	}
	return Inherit(cty.TupleVal(items), v)
}

// Field returns the element of a known map or object under a key.
func Field(v cty.Value, key string) (cty.Value, bool) {
	if !IsContainer(v) {
		return cty.NilVal, false
	}
	t := v.Type()
	bare := Bare(v)
	switch {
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
	if field, ok := HoleOf(v).Fields[key]; ok {
		return field
	}
	t := v.Type()
	element := Elem(v)
	if element == cty.NilVal || !t.IsObjectType() {
		return element
	}
	if !t.HasAttribute(key) {
		return cty.NilVal
	}
	if !element.Type().Equals(t.AttributeType(key)) {
		// element stands for all the attributes, so it has lost the type of this one.
		s := Scan(element)
		return Hole{May: s.May, Origins: s.Origins}.New(t.AttributeType(key))
	}
	return element
}
