package main

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"hcl-ls/analysis/schema"
)

// Evidence is what the plans held for a field in the trials that left it out.
type evidence struct {
	field
	configs [2]bool         // the provider configurations it was seen under
	values  map[string]bool // the known values, as JSON
	unknown bool
	partial bool
	notNull bool // an unknown was known not to be null
	mayNull bool // an unknown was not
	inside  map[string]*evidence
}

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
		if old, tested := legacy[typ]; tested || e.breaksProtocol() {
			m.Inside[typ].Legacy = new(old || e.breaksProtocol())
		}
	}
	return m
}

func (e *evidence) child(f field) *evidence {
	if e.inside == nil {
		e.inside = map[string]*evidence{}
	}
	if e.inside[f.name] == nil {
		e.inside[f.name] = &evidence{field: f, values: map[string]bool{}}
	}
	return e.inside[f.name]
}

func (e *evidence) observeObject(t *trial, prefix string, b *schema.Block, object change) {
	if _, ok := object.After.(map[string]any); !ok {
		return
	}
	for _, f := range fieldsOf(b) {
		path, c := prefix+f.name, object.key(f.name)
		if _, written := t.written[path]; !written {
			e.child(f).observe(c, t.config, t.notNull[path] == true, t.notNull != nil)
		} else if f.nested != nil {
			for _, element := range c.objects(f.nested.Nesting) {
				e.child(f).observeObject(t, path+".", f.nested.Body(), element)
			}
		}
	}
}

func (e *evidence) observe(c change, config int, notNull, nullTested bool) {
	e.configs[config] = true
	switch {
	case c.Unknown == true:
		e.unknown = true
		e.notNull = e.notNull || notNull
		e.mayNull = e.mayNull || nullTested && !notNull
	case holdsUnknown(c.Unknown):
		e.partial = true
	default:
		text, _ := json.Marshal(c.After) // it was decoded from JSON
		e.values[string(text)] = true
	}
}

func (c change) key(name string) change {
	after, _ := c.After.(map[string]any)
	unknown, _ := c.Unknown.(map[string]any)
	return change{after[name], unknown[name]}
}

// objects returns the objects in the value of a nested block or attribute.
func (c change) objects(nesting schema.Nesting) []change {
	if nesting == schema.Single || nesting == schema.Group {
		return []change{c}
	}
	var objects []change
	switch after := c.After.(type) {
	case map[string]any:
		for key := range after {
			objects = append(objects, c.key(key))
		}
	case []any:
		unknown, _ := c.Unknown.([]any)
		for i := range after {
			objects = append(objects, change{After: after[i]})
			if i < len(unknown) {
				objects[i].Unknown = unknown[i]
			}
		}
	}
	return objects
}

func holdsUnknown(unknown any) bool {
	switch u := unknown.(type) {
	case []any:
		return slices.ContainsFunc(u, holdsUnknown)
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(u)), holdsUnknown)
	}
	return unknown == true
}

func (e *evidence) measured() *schema.Measured {
	m := &schema.Measured{Inside: map[string]*schema.Measured{}}
	for name, inside := range e.inside {
		m.Inside[name] = inside.measured()
	}
	switch {
	case !e.configs[0] || !e.configs[1]:
		// One kind of plan can't show what a value depends on.
	case e.attribute == nil:
		m.Unset = e.blockFact()
	default:
		m.Unset, m.Default = e.attributeFact()
	}
	return m
}

func (e *evidence) mixed() bool { return e.partial || e.unknown && len(e.values) > 0 }

func (e *evidence) blockFact() schema.Fact {
	switch {
	case e.mixed():
		return schema.Unprobed
	case e.unknown:
		return schema.Unknown
	}
	for value := range e.values {
		if value != "null" && value != "[]" && value != "{}" {
			return schema.Filled
		}
	}
	return schema.Empty
}

func (e *evidence) attributeFact() (schema.Fact, cty.Value) {
	switch {
	case e.mixed() || e.notNull && e.mayNull:
		return schema.Varies, cty.NilVal
	case e.notNull:
		return schema.UnknownNotNull, cty.NilVal
	case e.unknown:
		return schema.Unknown, cty.NilVal
	case len(e.values) > 1:
		return schema.Filled, cty.NilVal
	case e.values["null"]:
		return schema.Empty, cty.NilVal
	}
	v, err := ctyjson.Unmarshal([]byte(slices.Collect(maps.Keys(e.values))[0]), e.attribute.Type)
	if err != nil {
		return schema.Filled, cty.NilVal // a plan's JSON lacks the type of a dynamic value
	}
	return schema.Defaulted, v
}

// breaksProtocol reports whether a plan made up a top-level value that is not
// computed. Terraform tolerates that only from the old SDK.
func (e *evidence) breaksProtocol() bool {
	for _, f := range e.inside {
		if f.attribute == nil && f.unknown {
			return true
		}
		if f.attribute != nil && !f.attribute.Computed && len(f.values) > 0 && !f.values["null"] {
			return true
		}
	}
	return false
}
