package eval

import (
	"maps"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/value"
)

// These rules are for the functions that make a collection, or measure one.

// shapeKnown returns what the plan may hold for the keys of v. The type of an unknown tuple or object gives them away.
func shapeKnown(v cty.Value) value.May {
	if inexact(v) && isUntyped(v) {
		return unknownIfAny(v) | value.Whole
	}
	return unknownIfAny(v)
}

// length is known for a list that holds an unknown, but not for a set, in which that may equal another element:
//
//	length(toset([var.name, aws_vpc.new.id]))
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

// sameElements serves values and reverse.
func (c *invocation) sameElements() cty.Value {
	return c.hole(value.Hole{May: value.MayOf(c.args[0]), Shape: value.Sequence, Elem: value.Elem(c.args[0])})
}

// sort keeps the length of a list that holds an unknown, and none of its elements:
//
//	sort([var.name, aws_vpc.new.id]) # two unknowns
func (c *invocation) sort() cty.Value {
	may := value.MayOf(c.args[0])
	element := value.Hole{May: value.Whole | value.Unknown, Origins: c.Origins}
	switch {
	case may == value.Whole:
		element.May = value.Whole
	case !may.Has(value.Whole):
		element = exactUnknown(c.Origins)
		// An unknown list may still have a known length.
		if may.Has(value.Unknown) && inexact(c.args[0]) {
			may |= value.Part
		}
	}
	if c.raw.IsKnown() {
		return value.Label(c.raw, element)
	}
	return c.hole(value.Hole{May: may, Elem: element.New(cty.String)})
}

// concat serves setunion too.
func (c *invocation) concat() cty.Value {
	h := value.Hole{May: value.Whole}
	if c.Rule == funcs.RuleConcat {
		h.Shape = value.Sequence
	}
	for _, arg := range c.args {
		h.May = together(h.May, value.MayOf(arg))
		h.Elem = value.JoinElements(h.Elem, value.Elem(arg))
		h.NonEmpty = h.NonEmpty || value.IsNonEmpty(arg)
	}
	return c.hole(h)
}

// merge keeps the value under each key that we see, as far as no later map may replace it:
//
//	merge(var.tags, { Name = "web" }).Name # "web"
//	merge({ Name = "web" }, var.tags).Name # known at plan
func (c *invocation) merge() cty.Value {
	h := value.Hole{Shape: value.Mapping, Fields: map[string]cty.Value{}}
	// unseen is what the plan may hold for the entries whose keys we can't see.
	unseen := value.Whole
	for _, arg := range c.args {
		if value.IsUnknown(arg) {
			return c.hole(value.Hole{May: value.Unknown})
		}
		element := value.Elem(arg)
		if element != cty.NilVal {
			// This map may replace the unknowns of earlier ones.
			unseen |= value.Whole
		}
		h.Elem = value.JoinElements(h.Elem, element)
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

// flattened returns what the plan may hold for all that v adds to a flat list, and a value that stands for any of those elements.
func flattened(v cty.Value) (value.May, cty.Value) {
	mayBeList := value.IsListSetOrTuple(v.Type()) || isUntyped(v) && !v.IsKnown()
	if v.IsNull() || !mayBeList {
		return value.Whole.With(value.MayOf(v)), v
	}
	if !v.IsKnown() {
		return flattenedHole(v)
	}
	may := value.Whole
	var elements []cty.Value
	for _, item := range value.Elements(v) {
		ofItem, element := flattened(item)
		may = together(may, ofItem)
		elements = append(elements, element)
	}
	if v.Type().IsSetType() && may != value.Whole {
		may |= value.Unknown
	}
	return may, value.JoinAll(nil, elements...)
}

// flattenedHole is [flattened] for a hole that may be a list.
func flattenedHole(v cty.Value) (value.May, cty.Value) {
	h := value.HoleOf(v)
	untyped := func(may value.May) cty.Value {
		return value.Hole{May: may, Origins: h.Origins}.New(cty.DynamicPseudoType)
	}
	switch {
	case value.IsSensitive(v) && h.May.Has(value.Unknown):
		// The library takes a marked unknown list for an element.
		return value.Any, untyped(value.Any)
	case h.May == value.Unknown && isUntyped(v) && !h.Exact:
		// The plan may know that it is a string, and keep it as an element.
		return value.Part | value.Unknown, v
	case h.May == value.Unknown:
		// One unknown list makes the whole result unknown: flatten([var.ips, aws_instance.new.ipv6_addresses])
		return value.Unknown, cty.NilVal
	case isUntyped(v) && h.Shape == value.Mapping:
		// A map stays one element.
		return value.Whole.With(h.May) | h.May&value.Unknown, v
	case h.Elem != cty.NilVal && !mayBeSet(v):
		// flatten([for name in var.names : [name, aws_vpc.new.id]]) is wholly known only if it is empty.
		may, element := flattened(h.Elem)
		if may != value.Whole {
			may &^= value.Whole
		}
		return may | h.May&^value.Part, element
	case h.May == value.Whole && isFlat(v.Type()):
		return value.Whole, value.Elem(v)
	case h.May == value.Whole:
		return value.Whole, untyped(value.Whole)
	case h.May.Has(value.Part) || isUntyped(v):
		// An unknown inside may be an element, or a list.
		return h.May | value.Part | value.Unknown, untyped(value.Any)
	}
	return h.May, untyped(value.Any)
}

// isFlat reports whether t is a collection whose elements are neither collections nor tuples.
func isFlat(t cty.Type) bool {
	return t.IsCollectionType() && !t.ElementType().IsCollectionType() && !t.ElementType().IsTupleType()
}

// maxSlice is the longest slice of an unseen list whose elements are spelt out.
const maxSlice = 256

// slice has the length that its bounds give, if it plans at all:
//
//	slice(data.aws_availability_zones.all.names, 0, 2) # two elements
func (c *invocation) slice() cty.Value {
	list := c.args[0]
	element := value.Elem(list)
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
	canName := !element.IsKnown() && !list.IsKnown() && value.HoleOf(list).Label != ""
	items := make([]cty.Value, to-from)
	for i := range items {
		items[i] = element
		if canName {
			index := value.Format(cty.NumberIntVal(from+int64(i)), value.Brief)
			items[i] = narrow(element, cty.DynamicPseudoType, nil, value.HoleOf(list).Label+"["+index+"]")
		}
	}
	if list.Type().IsListType() {
		return value.Inherit(cty.ListVal(items), list)
	}
	return value.Inherit(cty.TupleVal(items).Mark(value.Loose), list)
}

// zipmap needs all its keys, and none of its values:
//
//	zipmap([aws_vpc.new.id], var.names) # known after apply
func (c *invocation) zipmap() cty.Value {
	keys := value.MayOf(c.args[0])
	values := value.MayOf(c.args[1])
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
//
//	flatten([["a"], var.sensitive_list])
func liftMarks(list cty.Value) cty.Value {
	if !isSequence(list) || !value.Scan(list).Secret() {
		return list
	}
	var lifted []cty.Value
	out := value.Map(list, func(_, item cty.Value) cty.Value {
		item = liftMarks(item)
		mayBeList := !item.Type().IsPrimitiveType() && value.ShapeOf(item) != value.Mapping
		if !mayBeList || !value.IsSensitive(item) || !inexact(item) {
			return item
		}
		lifted = append(lifted, item)
		h := *value.HoleOf(item)
		if h.May.Has(value.Unknown) {
			// Where it is unknown in the plan too, Terraform does the same.
			h.May = value.Any
			h.Elem = cty.NilVal
		}
		return h.On(value.Bare(item))
	})
	return value.Inherit(out, lifted...)
}
