package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/schema"
)

// A trial is one way to configure one resource type. Paths in it are names
// joined by dots, without indexes.
type trial struct {
	typ  string
	body *schema.Block

	depth     int  // optional blocks are written down to this depth
	optionals bool // the top-level arguments that are only optional are written too
	known     bool // arguments are samples, not unknowns
	config    int  // which of the target's provider configurations it uses

	choice int // which it takes, when a type wants one of several arguments

	// Repairs, made after Terraform's errors.
	chosen    map[string]bool   // whether to write a path, whatever the rules above say
	samples   map[string]string // the expression for a path
	hadChoice bool

	written map[string]field // by the last rendering
	planned *change
	errors  []complaint    // from the last run
	notNull map[string]any // whether each attribute `!= null`, where that is known
}

// A field is an attribute or a block type.
type field struct {
	name      string
	attribute *schema.Attribute // nil for a block type
	nested    *schema.Nested    // nil for a plain attribute
}

func fieldsOf(b *schema.Block) []field {
	var fields []field
	for _, a := range b.Attributes {
		fields = append(fields, field{a.Name, a, a.Nested})
	}
	for _, n := range b.Blocks {
		fields = append(fields, field{n.Name, nil, n})
	}
	return fields
}

func (f field) required() bool {
	if f.attribute != nil {
		return f.attribute.Required
	}
	return f.nested.Min > 0
}

func newTrial(typ string, body *schema.Block) *trial {
	return &trial{typ: typ, body: body, known: true, config: 1, chosen: map[string]bool{}, samples: map[string]string{}}
}

// vary returns a changed copy of the trial, with the same repairs.
func (t *trial) vary(change func(*trial)) *trial {
	v := *t
	v.chosen, v.samples, v.planned, v.notNull = maps.Clone(t.chosen), maps.Clone(t.samples), nil, nil
	change(&v)
	return &v
}

func (t *trial) writes(path string, f field) bool {
	if f.required() {
		return true
	}
	if chosen, ok := t.chosen[path]; ok {
		return chosen
	}
	depth := strings.Count(path, ".")
	if f.nested != nil {
		return depth < t.depth && (f.attribute == nil || f.attribute.Optional)
	}
	return t.optionals && depth == 0 && f.attribute.Optional && !f.attribute.Computed
}

// A listing is the text of a trial, and the path that each line is about.
type listing struct {
	text  strings.Builder
	paths []string
}

func (l *listing) line(path, format string, args ...any) {
	fmt.Fprintf(&l.text, format+"\n", args...)
	l.paths = append(l.paths, path)
}

func (t *trial) render(provider, name string) *listing {
	l := &listing{}
	t.written = map[string]field{}
	l.line("", "resource %q %q {", t.typ, name)
	l.line("", "provider = %s.c%d", provider, t.config)
	l.body(t, "", t.body, 0)
	l.line("", "}")
	// A plan's JSON doesn't show that an unknown is not null. The old SDK can't say so.
	if t.depth == 0 && !t.body.LooksLegacy() {
		l.line("", "output %q {", name)
		l.line("", "value = { for k, v in %s.%s : k => v != null }", t.typ, name)
		l.line("", "sensitive = true")
		l.line("", "}")
	}
	return l
}

// body writes the inside of the nth object of its kind.
func (l *listing) body(t *trial, prefix string, b *schema.Block, nth int) {
	for _, f := range fieldsOf(b) {
		path := prefix + f.name
		if !t.writes(path, f) {
			continue
		}
		t.written[path] = f
		if f.nested == nil {
			l.line(path, "%s = %s", f.name, t.expression(path, f.attribute.Type, nth))
			continue
		}
		begin, end := delimiters(f)
		count := 1
		if f.attribute == nil {
			count = max(f.nested.Min, 1)
		}
		for i := range count {
			l.line(path, "%s %s", f.name, begin)
			l.body(t, path+".", f.nested.Body(), nth+i)
			l.line(path, "%s", end)
		}
	}
}

func delimiters(f field) (begin, end string) {
	keyed := f.nested.Nesting == schema.Map
	switch {
	case f.attribute == nil && keyed:
		return `"probe" {`, "}"
	case f.attribute == nil:
		return "{", "}"
	case keyed:
		return "= { probe = {", "} }"
	case f.nested.Nesting == schema.List || f.nested.Nesting == schema.Set:
		return "= [{", "}]"
	}
	return "= {", "}"
}

// unknown is an expression of unknown value and type that depends on no resource.
const unknown = "jsondecode(timestamp())"

func (t *trial) expression(path string, typ cty.Type, nth int) string {
	text, repaired := t.samples[path]
	if !t.known || text == unknown {
		return unknown
	}
	// Two trials that are compared get different samples, or a copy of one would pass for a default.
	return sample(typ, text, repaired, nth+t.config+1)
}

// sample returns a value of a type. If repaired, its strings and numbers are all text.
func sample(typ cty.Type, text string, repaired bool, n int) string {
	switch {
	case typ.IsListType() || typ.IsSetType():
		return "[" + sample(typ.ElementType(), text, repaired, n) + "]"
	case typ.IsMapType():
		return "{ probe = " + sample(typ.ElementType(), text, repaired, n) + " }"
	case typ.IsObjectType():
		var items []string
		for _, name := range slices.Sorted(maps.Keys(typ.AttributeTypes())) {
			items = append(items, name+" = "+sample(typ.AttributeType(name), text, repaired, n))
		}
		return "{ " + strings.Join(items, ", ") + " }"
	case typ == cty.Bool:
		return fmt.Sprint(n%2 == 0)
	case repaired:
		return text
	case typ == cty.Number:
		return fmt.Sprint(n)
	}
	return fmt.Sprintf(`"probe%d"`, n)
}
