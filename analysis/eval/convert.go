package eval

import (
	"errors"
	"strconv"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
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
	if err != nil && s.Untyped && t.HasDynamicTypes() && !errors.Is(err, funcs.ErrLimit) {
		// The plan sees types that we don't, and may find one that fits all elements.
		return value.Inherit(value.Hole{May: s.May, Origins: s.Origins}.New(cty.DynamicPseudoType), v), nil
	}
	if err != nil {
		return cty.NilVal, err
	}
	return relabel(v, converted, t), nil
}

// convertBare converts a value that has no holes.
func convertBare(v cty.Value, t cty.Type) (cty.Value, error) {
	converted, err := funcs.Convert(v, t)
	if err == nil && holdsHugeNumber(converted) {
		return cty.NilVal, errHugeNumber
	}
	return converted, err
}

// part returns the constraint on one element of a value that has been converted to the
// type got. Only the constraint that it was converted with, want, knows the optional attributes.
func part(want, got cty.Type, key string) cty.Type {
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

// relabel puts the holes of from on converted, which is from as that constraint makes it.
func relabel(from, converted cty.Value, want cty.Type) cty.Value {
	t := converted.Type()
	switch {
	case from.Type().Equals(t):
		return from
	case converted.IsWhollyKnown():
		return converted
	case !from.IsKnown():
		return relabelHole(from, converted, want)
	case from.Type().IsSetType() || !converted.IsKnown():
		return label(converted, value.Scan(from), value.Part|value.Unknown)
	case t.IsSetType():
		list, err := Convert(from, cty.List(part(want, t, "")))
		if err != nil {
			return label(converted, value.Scan(from), value.Whole|value.Part)
		}
		return value.SetOf(list)
	}
	source := value.Bare(from)
	return value.Map(converted, func(key, element cty.Value) cty.Value {
		if value.ShapeOf(converted) == value.Sequence {
			return relabel(source.Index(key), element, part(want, t, ""))
		}
		if field, ok := value.Field(source, key.AsString()); ok {
			return relabel(field, element, part(want, t, key.AsString()))
		}
		return element
	})
}

func relabelHole(from, converted cty.Value, want cty.Type) cty.Value {
	h, t := *value.HoleOf(from), converted.Type()
	if converted.IsKnown() {
		if h.May.Has(value.Part) {
			h.May = value.Any
		}
		return value.Label(converted, value.Hole{May: h.May, Exact: h.Exact, Origins: h.Origins})
	}
	// A set that holds an unknown has no length, so it makes no list.
	if h.May.Has(value.Part) && t.IsListType() && value.ShapeOf(from) != value.Sequence {
		h.May |= value.Unknown
	}
	if t.IsPrimitiveType() && h.May != value.Part {
		h.May &^= value.Part
	}
	element, fields := h.Elem, h.Fields
	h.Elem, h.Fields = cty.NilVal, nil
	if t.IsCollectionType() && element != cty.NilVal {
		h.Elem, _ = Convert(element, part(want, t, ""))
	}
	if t.IsMapType() && fields != nil {
		h.Fields = make(map[string]cty.Value, len(fields))
		for key, field := range fields {
			if field, err := Convert(field, part(want, t, key)); err == nil {
				h.Fields[key] = field
			}
		}
	}
	if t.IsObjectType() && (element != cty.NilVal || fields != nil) {
		h.Fields = map[string]cty.Value{}
		for key := range t.AttributeTypes() {
			h.Fields[key] = convertField(from, key, part(want, t, key))
		}
	}
	return h.On(converted)
}

// convertField returns one attribute of the object that a hole is converted to.
func convertField(from cty.Value, key string, want cty.Type) cty.Value {
	field, null := value.At(from, key), cty.NullVal(want.WithoutOptionalAttributesDeep())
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

// WithDefaults fills in the optional attributes that are absent or null.
func WithDefaults(v cty.Value, defaults *typeexpr.Defaults) cty.Value {
	if defaults == nil || v.IsNull() {
		return v
	}
	s := value.Scan(v)
	if !s.Holes {
		return defaults.Apply(v)
	}
	child := func(key string) *typeexpr.Defaults {
		if defaults.Type.IsCollectionType() {
			key = ""
		}
		return defaults.Children[key]
	}
	if !v.IsKnown() {
		return holeWithDefaults(v, defaults, child)
	}
	if v.Type().IsSetType() {
		return label(defaults.Apply(value.Strip(v)), s, value.Any)
	}
	if value.ShapeOf(v) == value.Sequence {
		i := -1
		return value.Map(v, func(_, element cty.Value) cty.Value {
			i++
			return WithDefaults(element, child(strconv.Itoa(i)))
		})
	}
	fields := value.Fields(v)
	for key, fallback := range defaults.DefaultValues {
		fields[key] = OrDefault(fields[key], fallback)
	}
	for key, field := range fields {
		fields[key] = WithDefaults(field, child(key))
	}
	return value.Inherit(cty.ObjectVal(fields), v)
}

func holeWithDefaults(v cty.Value, defaults *typeexpr.Defaults, child func(string) *typeexpr.Defaults) cty.Value {
	h := *value.HoleOf(v)
	if h.Elem == cty.NilVal && h.Fields == nil {
		return v
	}
	fields := map[string]cty.Value{}
	for key, field := range h.Fields {
		fields[key] = WithDefaults(field, child(key))
	}
	for key, fallback := range defaults.DefaultValues {
		fields[key] = WithDefaults(value.Join(value.At(v, key), fallback, h.Origins), child(key))
	}
	if h.Fields = fields; h.Elem != cty.NilVal && defaults.Type.IsCollectionType() {
		h.Elem = WithDefaults(h.Elem, child(""))
	}
	return h.On(v)
}

// OrDefault returns fallback in place of a v that is absent or null.
func OrDefault(v, fallback cty.Value) cty.Value {
	switch {
	case v == cty.NilVal:
		return fallback
	case v.IsNull():
		return value.Inherit(fallback, v)
	case inexact(v) && !value.NotNull(v) && value.HoleOf(v).May.Has(value.Whole):
		if converted, err := Convert(v, fallback.Type()); err == nil && v.Type() != cty.DynamicPseudoType {
			v = converted
		}
		return value.Join(v, fallback, nil)
	}
	return v
}
