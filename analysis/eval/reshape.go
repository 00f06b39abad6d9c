package eval

import (
	"maps"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/value"
)

// These rules are for the functions that make a collection, or measure one.

// mayBeSet reports whether the plan may have a set for v. One that holds an unknown has no length.
func mayBeSet(v cty.Value) bool {
	return v.Type().IsSetType() || v.Type() == cty.DynamicPseudoType && value.ShapeOf(v) == value.AnyShape
}

// shapeKnown says whether the plan knows the keys of v. The type of an unknown tuple or object gives them away.
func shapeKnown(v cty.Value) value.May {
	if inexact(v) && v.Type() == cty.DynamicPseudoType {
		return unknownIfAny(v) | value.Whole
	}
	return unknownIfAny(v)
}

func (c *invocation) length() cty.Value {
	may := shapeKnown(c.args[0])
	if mayBeSet(c.args[0]) && mayHavePart(c.args[0]) {
		may |= value.Unknown
	}
	return c.hole(value.Hole{May: may})
}

func (c *invocation) keys() cty.Value {
	return c.hole(value.Hole{May: shapeKnown(c.args[0]), Shape: value.Sequence})
}

func (c *invocation) sameElements() cty.Value {
	return c.hole(value.Hole{May: value.MayOf(c.args[0]), Shape: value.Sequence, Elem: value.Elem(c.args[0])})
}

// sort keeps the length of a list that holds an unknown, and none of its elements.
func (c *invocation) sort() cty.Value {
	may := value.MayOf(c.args[0])
	if may.Has(value.Whole) {
		element := value.Hole{May: value.Whole | value.Unknown, Origins: c.Origins}
		if may == value.Whole {
			element.May = may
		}
		if c.bare.IsKnown() {
			return value.Label(c.bare, element)
		}
		return c.hole(value.Hole{May: may, Elem: element.New(cty.String)})
	}
	element := value.Hole{May: value.Unknown, Exact: true, Origins: c.Origins}
	if c.bare.IsKnown() {
		return value.Label(c.bare, element)
	}
	// An unknown list may still have a known length.
	if may.Has(value.Unknown) && inexact(c.args[0]) {
		may |= value.Part
	}
	return c.hole(value.Hole{May: may, Elem: element.New(cty.String)})
}

// together returns the set of a collection that has the elements of two with these sets.
func together(a, b value.May) value.May {
	if a == value.Unknown || b == value.Unknown {
		return value.Unknown
	}
	return a&b&value.Whole | (a|b)&(value.Part|value.Unknown)
}

func (c *invocation) concat() cty.Value {
	h := value.Hole{May: value.Whole}
	if c.Rule == funcs.RuleConcat {
		h.Shape = value.Sequence
	}
	for _, arg := range c.args {
		h.May, h.Elem = together(h.May, value.MayOf(arg)), value.Join(h.Elem, value.Elem(arg), nil)
	}
	return c.hole(h)
}

func (c *invocation) merge() cty.Value {
	h := value.Hole{Shape: value.Mapping, Fields: map[string]cty.Value{}}
	// unseen is the set of the entries whose keys we can't see.
	unseen := value.Whole
	for _, arg := range c.args {
		if value.IsUnknown(arg) {
			return c.hole(value.Hole{May: value.Unknown})
		}
		element := value.Elem(arg)
		if element != cty.NilVal {
			unseen |= value.Whole
		}
		h.Elem = value.Join(h.Elem, element, nil)
		if arg.IsKnown() {
			maps.Copy(h.Fields, value.Fields(arg))
			continue
		}
		unseen = together(unseen, value.MayOf(arg))
		for key, earlier := range h.Fields {
			h.Fields[key] = value.Join(earlier, value.At(arg, key), value.HoleOf(arg).Origins)
		}
	}
	h.May = together(unseen, value.MayOf(cty.ObjectVal(h.Fields)))
	return c.hole(h)
}

func (c *invocation) flatten() cty.Value {
	may, element := flattened(c.args[0])
	return c.hole(value.Hole{May: may, Shape: value.Sequence, Elem: element})
}

// flattened returns the set of what v adds to a flat list, and any of those elements.
func flattened(v cty.Value) (value.May, cty.Value) {
	t := v.Type()
	untyped := t == cty.DynamicPseudoType && !v.IsKnown()
	if v.IsNull() || !untyped && !t.IsSetType() && value.ShapeOf(v) != value.Sequence {
		return value.Whole.With(value.MayOf(v)), v
	}
	if v.IsKnown() {
		may, all := value.Whole, []cty.Value(nil)
		for _, item := range value.Elements(v) {
			m, element := flattened(item)
			may, all = together(may, m), append(all, element)
		}
		if t.IsSetType() && may != value.Whole {
			may |= value.Unknown
		}
		return may, value.JoinAll(nil, all...)
	}
	h := value.HoleOf(v)
	switch {
	case value.IsSensitive(v) && h.May.Has(value.Unknown):
		return value.Any, value.Hole{May: value.Any, Origins: h.Origins}.New(cty.DynamicPseudoType)
	case h.May == value.Unknown && untyped && !h.Exact:
		// The plan may know that it is a string, and keep it as an element.
		return value.Part | value.Unknown, v
	case h.May == value.Unknown:
		return value.Unknown, cty.NilVal
	case untyped && h.Shape == value.Mapping:
		return value.Whole.With(h.May) | h.May&value.Unknown, v
	case h.Elem == cty.NilVal || untyped && h.Shape == value.AnyShape || t.IsSetType():
		if h.May == value.Whole {
			if t.IsCollectionType() && !t.ElementType().IsCollectionType() && !t.ElementType().IsTupleType() {
				return h.May, value.Elem(v)
			}
			return h.May, value.Hole{May: h.May, Origins: h.Origins}.New(cty.DynamicPseudoType)
		}
		may := h.May
		if may.Has(value.Part) || untyped {
			may |= value.Part | value.Unknown
		}
		return may, value.Hole{May: value.Any, Origins: h.Origins}.New(cty.DynamicPseudoType)
	}
	may, element := flattened(h.Elem)
	if may != value.Whole {
		may &^= value.Whole
	}
	return may | h.May&^value.Part, element
}

// maxSlice is the longest slice of an unseen list whose elements are spelt out.
const maxSlice = 256

func (c *invocation) slice() cty.Value {
	list, element := c.args[0], value.Elem(c.args[0])
	if element == cty.NilVal {
		return cty.NilVal
	}
	if !isPlain(c.args[1]) || !isPlain(c.args[2]) {
		return c.hole(value.Hole{May: value.Whole | value.Whole.With(value.MayOf(element)), Shape: value.Sequence, Elem: element})
	}
	from, _ := c.args[1].AsBigFloat().Int64()
	to, _ := c.args[2].AsBigFloat().Int64()
	if to <= from || from < 0 || to-from > maxSlice {
		return cty.NilVal
	}
	// It has that length if it plans at all.
	items := make([]cty.Value, to-from)
	for i := range items {
		if items[i] = element; !element.IsKnown() && !list.IsKnown() && value.HoleOf(list).Label != "" {
			items[i] = narrow(element, cty.DynamicPseudoType, nil, value.HoleOf(list).Label+"["+value.Format(cty.NumberIntVal(from+int64(i)), value.Brief)+"]")
		}
	}
	if list.Type().IsListType() {
		return value.Inherit(cty.ListVal(items), list)
	}
	return value.Inherit(cty.TupleVal(items).Mark(value.Loose), list)
}

func (c *invocation) zipmap() cty.Value {
	keys, values := value.MayOf(c.args[0]), value.MayOf(c.args[1])
	if !keys.Has(value.Whole) {
		return c.hole(value.Hole{May: value.Unknown})
	}
	// A repeated key drops a value.
	h := value.Hole{May: values | value.Whole, Shape: value.Mapping, Elem: value.Elem(c.args[1])}
	if keys != value.Whole {
		h.May |= value.Unknown
	}
	return c.hole(h)
}

// liftMarks moves the marks of the lists that we can't see to the list around
// them, as flatten will. The library takes a marked unknown list for an element.
func liftMarks(list cty.Value) cty.Value {
	if !value.IsContainer(list) || value.ShapeOf(list) != value.Sequence || !value.Scan(list).Secret() {
		return list
	}
	var lifted []cty.Value
	out := value.Map(list, func(_, item cty.Value) cty.Value {
		item = liftMarks(item)
		if t := item.Type(); !value.IsSensitive(item) || t.IsPrimitiveType() || value.ShapeOf(item) == value.Mapping || !inexact(item) {
			return item
		}
		lifted = append(lifted, item)
		h := *value.HoleOf(item)
		if h.May.Has(value.Unknown) {
			// Where it is unknown in the plan too, Terraform does the same.
			h.May, h.Elem = value.Any, cty.NilVal
		}
		return h.On(value.Bare(item))
	})
	return value.Inherit(out, lifted...)
}
