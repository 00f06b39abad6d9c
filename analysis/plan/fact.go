package plan

import (
	"encoding/json"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/assume"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// Fact is what is known of one value.
type Fact struct {
	State     value.State `json:"state"`
	Sensitive bool        `json:"sensitive,omitempty"`
	// Value points at the value's JSON form, if it is known.
	Value   *any   `json:"value,omitempty"`
	Preview string `json:"preview,omitempty"`
	// Reason says what a value that is known at plan, or can't be decided, depends on.
	Reason string `json:"reason,omitempty"`
	// Assumes says what the fact rests on.
	Assumes []string `json:"assumes,omitempty"`
	// Expected is what a value that comes from another root is, once that is applied as it is written.
	Expected *Fact `json:"expected,omitempty"`

	value cty.Value
	// source is where an input or an output is written, or zero.
	source syntax.Span
}

// FactOf returns what is known of a value whose secrets are marked.
func FactOf(v cty.Value) Fact {
	s := value.Scan(v)
	if s.Huge() {
		return FactOf(value.Gap(value.Limit, "the value"))
	}
	v, isMasked := secret.Mask(v)
	// A program would take a masked text for the value.
	f := Fact{State: s.State(), Sensitive: s.Secret() || isMasked && s.State() == value.Known, value: v}
	switch {
	case f.State == value.Depends, f.State == value.Plan:
		f.Reason = s.Cause()
	case f.State == value.Known && !f.Sensitive:
		plain := plain(v)
		f.Value = &plain
	}
	f.Preview, _ = value.Preview(v)
	return f
}

// factIn returns the fact of a value in a module instance, with what it assumes. shown has its secrets hidden.
// valueIn gives the value in that instance under any premise, or cty.NilVal.
func factIn(in *analysis.Instance, shown cty.Value, valueIn func(*analysis.Instance) cty.Value) Fact {
	f := FactOf(shown)
	f.Assumes = assume.Clauses(in.FootingOf(valueIn(in), valueIn).Assumes)
	if expected := in.ExpectedOf(shown, valueIn); expected != cty.NilVal && !f.Sensitive {
		f.Expected = new(FactOf(secret.Open.Hide(expected)))
	}
	return f
}

// plain returns a known value as encoding/json takes it.
func plain(v cty.Value) any {
	switch v = value.Bare(v); {
	case v.IsNull():
		return nil
	case v.Type() == cty.String:
		return v.AsString()
	case v.Type() == cty.Bool:
		return v.True()
	case v.Type() == cty.Number && v.AsBigFloat().IsInf():
		return v.AsBigFloat().String()
	case v.Type() == cty.Number:
		return json.Number(v.AsBigFloat().Text('f', -1))
	case value.ShapeOf(v) == value.Mapping:
		fields := map[string]any{}
		for key, element := range value.Elements(v) {
			fields[key.AsString()] = plain(element)
		}
		return fields
	}
	items := []any{}
	for _, element := range value.Elements(v) {
		items = append(items, plain(element))
	}
	return items
}
