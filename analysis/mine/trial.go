package mine

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/schema"
)

// A trial is one question: a resource with an object at the site, and as little else as Terraform takes.
type trial struct {
	*site
	// set has the expressions of further arguments, by path. A field that is given "" gets some value, or one block.
	set map[string]string
	// blocks gives the number of objects at some paths.
	blocks map[string]int
}

// with returns the trial that also sets some paths, to some value.
func (t trial) with(paths []string) trial {
	t.set = maps.Clone(t.set)
	for _, path := range paths {
		if _, ok := t.set[path]; !ok {
			put(&t.set, path, "")
		}
	}
	return t
}

// reaches reports whether the trial asks for anything at or inside a path.
func (t trial) reaches(path string) bool {
	for set := range t.set {
		if schema.Within(set, path) {
			return true
		}
	}
	return schema.Within(t.pathOf(""), path)
}

// A listing is the body of a trial's resource, and the path that each line is about.
type listing struct {
	site  *site
	text  strings.Builder
	paths []string
}

func (l *listing) line(path, text string) {
	l.text.WriteString(text + "\n")
	l.paths = append(l.paths, path)
}

func (t trial) render() *listing {
	l := &listing{site: t.site}
	t.renderBody(l, "", t.top)
	return l
}

// Unknown is an expression of unknown value and type that depends on no resource.
const Unknown = "jsondecode(timestamp())"

// renderBody writes the inside of an object with the schema b. prefix is its path with a dot, or empty.
func (t trial) renderBody(l *listing, prefix string, b *schema.Block) {
	for _, f := range fieldsOf(b) {
		path := prefix + f.Name
		asked := t.reaches(path)
		switch {
		case !asked && !f.Required():
		case f.body == nil || !f.IsBlock() && !asked:
			l.line(path, f.Name+" = "+t.expression(path, f))
		default:
			t.renderObjects(l, path, f)
		}
	}
}

func (t trial) renderObjects(l *listing, path string, f field) {
	begin, end := delimiters(f)
	count := max(t.blocks[path], 1)
	if f.IsBlock() {
		count = max(count, f.Nested.Min)
	}
	for range count {
		l.line(path, f.Name+" "+begin)
		t.renderBody(l, path+".", f.body)
		l.line(path, end)
	}
}

// delimiters returns what stands around one object of a field, after its name.
func delimiters(f field) (begin, end string) {
	switch {
	case f.IsBlock() && f.Nested.Nesting == schema.Map:
		return `"key" {`, "}"
	case f.IsBlock() || f.Nested == nil:
		return "{", "}"
	case f.Nested.Nesting == schema.Map:
		return "= { key = {", "} }"
	case f.Nested.Nesting.IsSingle():
		return "= {", "}"
	}
	return "= [{", "}]"
}

// expression returns the value of the argument f, which is at path.
func (t trial) expression(path string, f field) string {
	given, isSet := t.set[path]
	outermost, _, _ := strings.Cut(path, ".")
	switch {
	case given != "":
		return given
	case path == outermost || !t.reaches(outermost):
		// A provider can't object to an unknown.
		return Unknown
	case isSet:
		return sample(f.Attribute.Type)
	}
	// The old SDK passes over a whole block that has an unknown in it. It complains of a null, but goes on.
	return "null"
}

// sample returns a value of a type that is not its zero.
func sample(t cty.Type) string {
	switch {
	case t == cty.Bool:
		return "true"
	case t.IsCollectionType():
		return holding(t, sample(t.ElementType()))
	case t.IsObjectType():
		var items []string
		for _, name := range slices.Sorted(maps.Keys(t.AttributeTypes())) {
			items = append(items, name+" = null")
		}
		return "{ " + strings.Join(items, ", ") + " }"
	}
	return "1"
}

// zero returns the value of a type that a provider is most likely to mistake for none.
func zero(t cty.Type) string {
	switch {
	case t == cty.Bool:
		return "false"
	case t == cty.Number:
		return "0"
	case t == cty.String:
		return `""`
	case t.IsMapType():
		return "{}"
	case t.IsCollectionType():
		return "[]"
	}
	return sample(t)
}

// holding returns a value of the type t that is an expression, or has it as its only element.
func holding(t cty.Type, expression string) string {
	switch {
	case t.IsMapType():
		return "{ key = " + expression + " }"
	case t.IsCollectionType():
		return "[" + expression + "]"
	}
	return expression
}
