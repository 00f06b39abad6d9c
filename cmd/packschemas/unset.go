package main

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"hcl-ls/analysis/schema"
)

// An unsetEvidence is what the plans of new instances held for a field that was left out.
type unsetEvidence struct {
	configs [2]bool     // the provider configurations it was seen under
	values  []cty.Value // the first two known values that differ
	unknown bool        // it was unknown
	partial bool        // it was known, with an unknown inside
	mayNull bool        // it was unknown, and so was whether it is null
}

// observeUnset notes what a planned object holds for each of its fields that the shape left out.
func (s *subject) observeUnset(config int, sh shape, fields []field, object cty.Value) {
	for _, f := range fields {
		e := s.of(f.path)
		planned := object.GetAttr(f.Name)
		if !sh.writes(f.path) {
			e.unset.observe(config, f, planned)
		} else if f.Nested != nil {
			for _, inner := range objectsIn(planned) {
				s.observeUnset(config, sh, f.inside(), inner)
			}
		}
	}
}

func (e *unsetEvidence) observe(config int, f field, planned cty.Value) {
	e.configs[config] = true
	switch {
	case !planned.IsKnown():
		e.unknown = true
		e.mayNull = e.mayNull || planned.Range().CouldBeNull()
	case !planned.IsWhollyKnown():
		e.partial = true
	case f.IsBlock():
		// Only whether there are any matters, and the type of a block can be huge.
		e.addValue(cty.BoolVal(objectsIn(planned) != nil))
	default:
		e.addValue(planned)
	}
}

func (e *unsetEvidence) addValue(v cty.Value) {
	if len(e.values) < 2 && !slices.ContainsFunc(e.values, v.RawEquals) {
		e.values = append(e.values, v)
	}
}

// fact returns the fact, and the default as JSON if there is one.
func (e *unsetEvidence) fact(f field) (schema.Fact, string) {
	isMixed := e.partial || e.unknown && len(e.values) > 0
	switch {
	case !e.configs[0] || !e.configs[1]:
		// One kind of plan can't show what a value depends on.
		return schema.Unprobed, ""
	case isMixed && f.IsBlock():
		return schema.Unprobed, ""
	case isMixed:
		return schema.Varies, ""
	case e.unknown && (e.mayNull || f.IsBlock()):
		return schema.Unknown, ""
	case e.unknown:
		return schema.UnknownNotNull, ""
	case len(e.values) > 1 || f.IsBlock() && e.values[0].True():
		return schema.ProviderFills, ""
	case f.IsBlock() || e.values[0].IsNull():
		return schema.Empty, ""
	}
	text, err := ctyjson.Marshal(e.values[0], f.Attribute.Type)
	if err != nil {
		return schema.ProviderFills, ""
	}
	return schema.Defaulted, string(text)
}
