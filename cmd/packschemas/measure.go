package main

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"hcl-ls/analysis/schema"
)

// An evidence is what the plans held for a field in the trials that left it out.
// Those of a provider form a tree: its resource types, their fields, and so on.
type evidence struct {
	field
	configs [2]bool         // the provider configurations it was seen under
	values  map[string]bool // the known values, as JSON
	unknown bool            // it was unknown
	partial bool            // it was known, with an unknown inside
	notNull bool            // it was unknown, and known not to be null
	mayNull bool            // it was unknown, and so was whether it is null
	inside  map[string]*evidence
}

// measure draws the facts from the trials that were planned. legacy is what findLegacy returned.
func measure(trials []*trial, legacy map[string]bool) *schema.Measured {
	provider := &evidence{}
	for _, t := range trials {
		if t.planned != nil {
			provider.child(field{name: t.typ}).observeObject(t, "", t.body, *t.planned)
		}
	}
	m := &schema.Measured{Inside: map[string]*schema.Measured{}}
	for typ, e := range provider.inside {
		m.Inside[typ] = e.measured()
		// A type of the old SDK that declares its own id passes for a new one, until it plans.
		isLegacy, tested := legacy[typ]
		if e.breaksProtocol() {
			m.Inside[typ].Legacy = new(true)
		} else if tested {
			m.Inside[typ].Legacy = new(isLegacy)
		}
	}
	return m
}

// child returns the evidence for a field inside e, which it adds if need be.
func (e *evidence) child(f field) *evidence {
	if e.inside == nil {
		e.inside = map[string]*evidence{}
	}
	if e.inside[f.name] == nil {
		e.inside[f.name] = &evidence{field: f, values: map[string]bool{}}
	}
	return e.inside[f.name]
}

// observeObject notes what the plan of t held for each field that t left out of an
// object. b is the object's schema, and prefix is its path with a dot, or empty.
func (e *evidence) observeObject(t *trial, prefix string, b *schema.Block, object change) {
	if _, ok := object.After.(map[string]any); !ok {
		return
	}
	for _, f := range fieldsOf(b) {
		path := prefix + f.name
		c := object.key(f.name)
		if _, written := t.written[path]; !written {
			e.child(f).observe(t, path, c)
		} else if f.nested != nil {
			for _, element := range c.objects(f.nested.Nesting) {
				e.child(f).observeObject(t, path+".", f.nested.Body(), element)
			}
		}
	}
}

// observe notes that the plan of t held c at path.
func (e *evidence) observe(t *trial, path string, c change) {
	e.configs[t.config] = true
	switch {
	case c.Unknown == true:
		e.unknown = true
		if t.notNull[path] == true {
			e.notNull = true
		} else if t.notNull != nil {
			e.mayNull = true
		}
	case holdsUnknown(c.Unknown):
		e.partial = true
	default:
		text, _ := json.Marshal(c.After) // it was decoded from JSON
		e.values[string(text)] = true
	}
}

func (e *evidence) measured() *schema.Measured {
	m := &schema.Measured{Inside: map[string]*schema.Measured{}}
	for name, inside := range e.inside {
		m.Inside[name] = inside.measured()
	}
	switch {
	case !e.configs[0] || !e.configs[1]:
		// One kind of plan can't show what a value depends on.
	case e.isBlock():
		m.Unset = e.blockFact()
	default:
		m.Unset, m.Default = e.attributeFact()
	}
	return m
}

// mixed reports whether the plans held both something known and something unknown.
func (e *evidence) mixed() bool { return e.partial || (e.unknown && len(e.values) > 0) }

func (e *evidence) blockFact() schema.Fact {
	switch {
	case e.mixed():
		return schema.Unprobed
	case e.unknown:
		return schema.Unknown
	}
	for value := range e.values {
		if value != "null" && value != "[]" && value != "{}" {
			return schema.ProviderFills
		}
	}
	return schema.Empty
}

// attributeFact returns the fact, and the default if there is one.
func (e *evidence) attributeFact() (schema.Fact, cty.Value) {
	switch {
	case e.mixed(), e.notNull && e.mayNull:
		return schema.Varies, cty.NilVal
	case e.notNull:
		return schema.UnknownNotNull, cty.NilVal
	case e.unknown:
		return schema.Unknown, cty.NilVal
	case len(e.values) > 1:
		return schema.ProviderFills, cty.NilVal
	case e.values["null"]:
		return schema.Empty, cty.NilVal
	}
	onlyValue := slices.Collect(maps.Keys(e.values))[0]
	v, err := ctyjson.Unmarshal([]byte(onlyValue), e.attribute.Type)
	if err != nil {
		return schema.ProviderFills, cty.NilVal // a plan's JSON lacks the type of a dynamic value
	}
	return schema.Defaulted, v
}

// breaksProtocol reports whether a plan made up a top-level value that is not
// computed. Terraform tolerates that only from the old SDK.
func (e *evidence) breaksProtocol() bool {
	for _, f := range e.inside {
		if f.isBlock() && f.unknown {
			return true
		}
		hasValue := len(f.values) > 0 && !f.values["null"]
		if !f.isBlock() && !f.attribute.Computed && hasValue {
			return true
		}
	}
	return false
}
