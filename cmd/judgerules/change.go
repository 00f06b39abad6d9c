package main

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/value"
)

// change alters one argument of a resource, and says how. It knows nothing of the rules.
// It changes the value in six cases of ten, adds an argument in three, and removes an optional one in one.
func (d *drawer) change(r *resource) string {
	r.text("")
	for {
		m := pick(d, r.lines)
		switch kind := d.IntN(10); {
		case kind < 6 && m.attribute != nil && isDrawable(m.attribute):
			if m.value == cty.NilVal {
				m.value = d.value(m.attribute.Type, nil)
			}
			m.value = d.changed(m.value)
			return m.path() + " = " + value.Clip(m.expression(), 200)
		case kind == 6 && m.attribute != nil && !m.isRequired:
			m.remove()
			return "without " + m.path()
		case kind > 6:
			block := m
			if m.attribute != nil {
				block = m.parent
			}
			if added := d.addAny(block); added != nil {
				return "with " + added.path() + " = " + added.expression()
			}
		}
	}
}

// addAny gives a block one more argument, with any value of its type. It returns nil if the block has them all.
func (d *drawer) addAny(block *member) *member {
	unset := slices.DeleteFunc(slices.Clone(block.schema.Attributes), func(a *schema.Attribute) bool { return !isDrawable(a) || block.has(a.Name) })
	if len(unset) == 0 {
		return nil
	}
	a := pick(d, unset)
	m := &member{name: a.Name, parent: block, attribute: a, value: d.value(a.Type, nil)}
	block.members = append(block.members, m)
	return m
}

// changed returns a value that someone might write in place of v.
func (d *drawer) changed(v cty.Value) cty.Value {
	switch t := v.Type(); {
	case t == cty.Bool:
		return v.Not()
	case t == cty.String:
		return cty.StringVal(d.changedString(v.AsString()))
	case t == cty.Number:
		n, _ := v.AsBigFloat().Float64()
		return cty.NumberFloatVal(pick(d, []float64{n + 1, n - 1, -n, n / 2, n * 10, n * 1000, 0, float64(d.IntN(100000))}))
	case t.IsMapType():
		return cty.MapVal(map[string]cty.Value{"team": d.changed(v.AsValueSlice()[0])})
	}
	first := v.AsValueSlice()[0]
	return pick(d, []cty.Value{
		cty.ListValEmpty(first.Type()),
		cty.ListVal([]cty.Value{d.changed(first)}),
		cty.ListVal([]cty.Value{d.changed(first)}),
		cty.ListVal([]cty.Value{first, d.changed(first)}),
	})
}

func (d *drawer) changedString(text string) string {
	at := d.IntN(len(text) + 1)
	before := text[:at]
	after := text[at:]
	rest := after[min(1, len(after)):]
	anyKey := string(rune(' ' + d.IntN(95)))
	separator := pick(d, []string{"-", "_", ".", " ", "/"})
	return pick(d, []string{
		before + rest,
		before + anyKey + rest,
		before + anyKey + after,
		before + separator + after,
		separator + text,
		text + separator,
		before,
		"",
		strings.ToUpper(text),
		strings.ToLower(text),
		text + strings.Repeat("x", 1<<d.IntN(11)),
		pick(d, commonStrings),
	})
}
