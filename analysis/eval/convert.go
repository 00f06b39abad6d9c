package eval

import (
	"errors"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/value"
)

// Convert converts a value to a type, and keeps its holes. Text that reads as a huge
// number, such as the commit "12e45678", gives an error that wraps [funcs.ErrLimit].
func Convert(v cty.Value, t cty.Type) (cty.Value, error) {
	if t == cty.DynamicPseudoType || v.Type().Equals(t) {
		return v, nil
	}
	if v.IsKnown() && v.Type().IsPrimitiveType() {
		return convertBare(v, t)
	}
	s := value.Scan(v)
	if !s.Holes {
		return convertBare(v, t)
	}
	converted, err := convertBare(value.Strip(v), t)
	if err == nil {
		return identifiedLike(v, s, relabel(v, converted, t)), nil
	}
	if s.Untyped && t.HasDynamicTypes() && !errors.Is(err, funcs.ErrLimit) {
		// The plan sees types that we don't, and may find one that fits all elements.
		untyped := value.Hole{May: s.May, Origins: s.Origins}.New(cty.DynamicPseudoType)
		return identifiedLike(v, s, value.Inherit(untyped, v)), nil
	}
	return cty.NilVal, err
}

// convertBare converts a value that has no holes.
func convertBare(v cty.Value, t cty.Type) (cty.Value, error) {
	converted, err := funcs.Convert(v, t)
	if err == nil && holdsHugeNumber(converted) {
		return cty.NilVal, errHugeNumber
	}
	return converted, err
}

// elementConstraint returns the constraint on the element under key, in a value that has been converted to the
// type got. Only the constraint that it was converted with, want, knows the optional attributes.
func elementConstraint(want, got cty.Type, key string) cty.Type {
	for _, t := range []cty.Type{want, got} {
		if t.IsCollectionType() && t.ElementType() != cty.DynamicPseudoType {
			return t.ElementType()
		}
		if t.IsObjectType() && t.HasAttribute(key) {
			return t.AttributeType(key)
		}
	}
	return cty.DynamicPseudoType
}

// relabel puts the holes of from on converted, which is what the library made of it under the constraint want.
func relabel(from, converted cty.Value, want cty.Type) cty.Value {
	t := converted.Type()
	switch {
	case from.Type().Equals(t):
		return from
	case converted.IsWhollyKnown():
		return converted
	case !from.IsKnown():
		return convertedTerm(from, relabelHole(from, converted, want))
	case from.Type().IsSetType() || !converted.IsKnown():
		// A set has no order by which to match the elements.
		return label(converted, value.Scan(from), value.Part|value.Unknown)
	case t.IsSetType():
		list, err := Convert(from, cty.List(elementConstraint(want, t, "")))
		if err != nil {
			return label(converted, value.Scan(from), value.Whole|value.Part)
		}
		return value.SetOf(list)
	}
	source := value.Bare(from)
	return value.Map(converted, func(key, element cty.Value) cty.Value {
		if value.ShapeOf(converted) == value.Sequence {
			return relabel(source.Index(key), element, elementConstraint(want, t, ""))
		}
		if field, ok := value.Field(source, key.AsString()); ok {
			return relabel(field, element, elementConstraint(want, t, key.AsString()))
		}
		return element
	})
}

// relabelHole is [relabel] for a from that is itself unknown.
func relabelHole(from, converted cty.Value, want cty.Type) cty.Value {
	source := value.HoleOf(from)
	h := *source
	if converted.IsKnown() {
		// The library knows the length by the refinements, and has made a collection of unknowns.
		if h.May.Has(value.Part) {
			h.May = value.Any
		}
		return value.Label(converted, value.Hole{May: h.May, Exact: h.Exact, Origins: h.Origins})
	}
	t := converted.Type()
	if h.May.Has(value.Part) && t.IsListType() && value.ShapeOf(from) != value.Sequence {
		// A set that holds an unknown has no length, so it makes no list:
		//
		//	tolist(toset([var.name, aws_vpc.new.id]))
		h.May |= value.Unknown
	}
	if t.IsPrimitiveType() && h.May != value.Part {
		h.May &^= value.Part
	}
	h.Elem = cty.NilVal
	h.Fields = nil
	if t.IsCollectionType() && source.Elem != cty.NilVal {
		h.Elem, _ = Convert(source.Elem, elementConstraint(want, t, ""))
	}
	if t.IsMapType() && source.Fields != nil {
		h.Fields = make(map[string]cty.Value, len(source.Fields))
		for key, field := range source.Fields {
			if field, err := Convert(field, elementConstraint(want, t, key)); err == nil {
				h.Fields[key] = field
			}
		}
	}
	if t.IsObjectType() && tellsOfElements(source) {
		h.Fields = map[string]cty.Value{}
		for key := range t.AttributeTypes() {
			h.Fields[key] = convertField(from, key, elementConstraint(want, t, key))
		}
	}
	return h.On(converted)
}

func tellsOfElements(h *value.Hole) bool { return h.Elem != cty.NilVal || h.Fields != nil }

// convertField returns one attribute of the object that a hole is converted to.
func convertField(from cty.Value, key string, want cty.Type) cty.Value {
	field := value.At(from, key)
	null := cty.NullVal(want.WithoutOptionalAttributesDeep())
	if field == cty.NilVal {
		return null
	}
	converted, err := Convert(field, want)
	if err != nil {
		s := value.Scan(field)
		converted = value.Hole{May: s.May, Origins: s.Origins}.New(null.Type())
	}
	if from.Type().IsObjectType() {
		return converted
	}
	// An optional attribute becomes null where the key is absent.
	return value.Join(converted, null, value.HoleOf(from).Origins)
}
