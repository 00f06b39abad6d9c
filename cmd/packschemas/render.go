package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/schema"
)

// A listing is the text of a trial, and the path that each line is about.
type listing struct {
	text  strings.Builder
	paths []string
}

func (l *listing) line(path, format string, args ...any) {
	fmt.Fprintf(&l.text, format+"\n", args...)
	l.paths = append(l.paths, path)
}

// render writes the trial as a resource called name, and notes in t.written what it wrote.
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

// body writes the inside of an object with the schema b. prefix is its path with a dot, or empty.
// nth tells repeated blocks apart, which would collapse in a set if they were equal.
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
		if f.isBlock() {
			count = max(f.nested.Min, 1)
		}
		for i := range count {
			l.line(path, "%s %s", f.name, begin)
			l.body(t, path+".", f.nested.Body(), nth+i)
			l.line(path, "%s", end)
		}
	}
}

// delimiters returns what stands around one object of a nested field, after its name.
func delimiters(f field) (begin, end string) {
	keyed := f.nested.Nesting == schema.Map
	switch {
	case f.isBlock() && keyed:
		return `"probe" {`, "}"
	case f.isBlock():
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

// expression returns the value of the argument at path, in the nth of its blocks.
func (t *trial) expression(path string, typ cty.Type, nth int) string {
	text := t.samples[path]
	if !t.known || text == unknown {
		return unknown
	}
	// Two trials that are compared get different samples, or a copy of one would pass for a default.
	return sample(typ, text, nth+t.config+1)
}

// sample returns a value of type typ. Its strings and numbers are all text, or are made from n if text is empty.
func sample(typ cty.Type, text string, n int) string {
	switch {
	case typ.IsListType() || typ.IsSetType():
		return "[" + sample(typ.ElementType(), text, n) + "]"
	case typ.IsMapType():
		return "{ probe = " + sample(typ.ElementType(), text, n) + " }"
	case typ.IsObjectType():
		var items []string
		for _, name := range slices.Sorted(maps.Keys(typ.AttributeTypes())) {
			items = append(items, name+" = "+sample(typ.AttributeType(name), text, n))
		}
		return "{ " + strings.Join(items, ", ") + " }"
	case typ == cty.Bool:
		return fmt.Sprint(n%2 == 0)
	case text != "":
		return text
	case typ == cty.Number:
		return fmt.Sprint(n)
	}
	return fmt.Sprintf(`"probe%d"`, n)
}
