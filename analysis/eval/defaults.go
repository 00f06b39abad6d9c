package eval

import (
	"strconv"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/value"
)

// WithDefaults fills in the optional attributes that are absent or null. defaults may be nil.
//
//	type = list(object({ port = optional(number, 80) }))
func WithDefaults(v cty.Value, defaults *typeexpr.Defaults) cty.Value {
	if defaults == nil || v.IsNull() {
		return v
	}
	ofDefaults := func() digest.Hash { return hashOfDefaults(defaults) }
	switch s := value.Scan(v); {
	case !s.Holes:
		return defaults.Apply(v)
	case !v.IsKnown():
		return derivedTerm(v, holeWithDefaults(v, defaults), ofDefaults)
	case v.Type().IsSetType():
		return derivedTerm(v, label(defaults.Apply(value.Strip(v)), s, value.Any), ofDefaults)
	case value.ShapeOf(v) == value.Sequence:
		return value.Map(v, func(index, element cty.Value) cty.Value {
			i, _ := index.AsBigFloat().Int64()
			return WithDefaults(element, defaultsAt(defaults, strconv.FormatInt(i, 10)))
		})
	}
	fields := value.Fields(v)
	for key, fallback := range defaults.DefaultValues {
		fields[key] = OrDefault(fields[key], fallback)
	}
	for key, field := range fields {
		fields[key] = WithDefaults(field, defaultsAt(defaults, key))
	}
	return value.Inherit(cty.ObjectVal(fields), v)
}

// defaultsAt returns the defaults inside the element under key, or nil. A collection has the same for all keys.
func defaultsAt(defaults *typeexpr.Defaults, key string) *typeexpr.Defaults {
	if defaults.Type.IsCollectionType() {
		return defaults.Children[""]
	}
	return defaults.Children[key]
}

func holeWithDefaults(v cty.Value, defaults *typeexpr.Defaults) cty.Value {
	h := *value.HoleOf(v)
	if !tellsOfElements(&h) {
		return v
	}
	fields := map[string]cty.Value{}
	for key, field := range h.Fields {
		fields[key] = WithDefaults(field, defaultsAt(defaults, key))
	}
	for key, fallback := range defaults.DefaultValues {
		// We can't see whether the key is there.
		either := value.Join(value.At(v, key), fallback, h.Origins)
		fields[key] = WithDefaults(either, defaultsAt(defaults, key))
	}
	h.Fields = fields
	if h.Elem != cty.NilVal && defaults.Type.IsCollectionType() {
		h.Elem = WithDefaults(h.Elem, defaultsAt(defaults, ""))
	}
	return h.On(v)
}

// OrDefault returns fallback in place of a v that is absent or null. If the plan may have a null for v, it returns either.
func OrDefault(v, fallback cty.Value) cty.Value {
	switch {
	case v == cty.NilVal:
		return fallback
	case v.IsNull():
		return value.Inherit(fallback, v)
	case inexact(v) && !value.NotNull(v) && value.HoleOf(v).May.Has(value.Whole):
		if converted, err := Convert(v, fallback.Type()); err == nil && !isUntyped(v) {
			v = converted
		}
		return derivedTerm(v, value.Join(v, fallback, nil), func() digest.Hash { return value.TermOf(fallback) })
	}
	return v
}
