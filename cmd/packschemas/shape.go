package main

import (
	"fmt"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/schema"
)

// A shape is one way to configure a resource type. For each path that it writes, it has the
// value of the argument, or the number of nested objects. It is not changed once it is made.
type shape map[string]cty.Value

// An edit gives a path a value. cty.NilVal leaves it out.
type edit struct {
	path  string
	value cty.Value
}

// least returns the shape that writes only what the schema requires.
func (s *subject) least() shape {
	least := shape{}
	s.addRequired(least, fieldsOf(s.Schema, ""))
	return least
}

// edited returns a copy of base with some edits, and with the blocks and required arguments that those need.
func (s *subject) edited(base shape, edits []edit) shape {
	out := maps.Clone(base)
	for _, e := range edits {
		if e.value.Type() == cty.NilType {
			maps.DeleteFunc(out, func(path string, _ cty.Value) bool { return within(path, e.path) })
			continue
		}
		s.add(out, e.path)
		out[e.path] = e.value
	}
	if s.crashes > 0 {
		s.fillEmptyBlocks(out)
	}
	return out
}

// fillEmptyBlocks writes the arguments of each block in out that has none. The old SDK gives an empty block as nil, which kills many a provider.
func (s *subject) fillEmptyBlocks(out shape) {
	for _, path := range out.paths() {
		inside := s.fields[path].inside()
		if slices.ContainsFunc(inside, func(f field) bool { return out.writes(f.path) }) {
			continue
		}
		for _, f := range inside {
			if f.Nested == nil && f.settable() {
				out[f.path] = s.sample(f, 0)
			}
		}
	}
}

// add writes the first sample at path, unless out has a value there.
func (s *subject) add(out shape, path string) {
	if out.writes(path) {
		return
	}
	s.add(out, parent(path))
	out[path] = s.sample(s.fields[path], 0)
	s.addRequired(out, s.fields[path].inside())
}

func (s *subject) addRequired(out shape, fields []field) {
	for _, f := range fields {
		if f.Required() && !out.writes(f.path) {
			out[f.path] = s.sample(f, 0)
			s.addRequired(out, f.inside())
		}
	}
}

// writes reports whether the shape has the field at path. The empty path is the resource itself.
func (sh shape) writes(path string) bool {
	_, ok := sh[path]
	return ok || path == ""
}

// paths returns those that the shape writes, sorted.
func (sh shape) paths() []string { return slices.Sorted(maps.Keys(sh)) }

// editsTo returns the edits that turn the shape into other. One that adds or removes a block stands for what is inside.
func (sh shape) editsTo(other shape) []edit {
	either := maps.Clone(sh)
	maps.Copy(either, other)
	var edits []edit
	for _, path := range either.paths() {
		inBoth := func(path string) bool { return sh.writes(path) && other.writes(path) }
		isSame := inBoth(path) && sh[path].RawEquals(other[path])
		if inBoth(parent(path)) && !isSame {
			edits = append(edits, edit{path, other[path]})
		}
	}
	return edits
}

// config returns the value of a resource block in some shape.
func (s *subject) config(sh shape) cty.Value { return s.object(sh, fieldsOf(s.Schema, ""), 0) }

// object returns the nth object of a block type, or the resource itself.
func (s *subject) object(sh shape, fields []field, nth int) cty.Value {
	values := make(map[string]cty.Value, len(fields))
	for _, f := range fields {
		switch written := sh[f.path]; {
		case !f.IsBlock() && !sh.writes(f.path):
			values[f.Name] = cty.NullVal(f.Attribute.Type)
		case f.Nested != nil:
			values[f.Name] = s.objects(sh, f, nth)
		case nth > 0 && written.IsKnown():
			// Equal blocks would collapse in a set.
			values[f.Name] = s.sample(f, nth)
		default:
			values[f.Name] = written
		}
	}
	return cty.ObjectVal(values)
}

// objects returns the value of a nested field, inside the nth object of its own parent.
func (s *subject) objects(sh shape, f field, nth int) cty.Value {
	var count int64
	if sh.writes(f.path) {
		count, _ = sh[f.path].AsBigFloat().Int64()
	}
	if f.Nested.Nesting == schema.Group {
		count = 1
	}
	var objects []cty.Value
	for i := range int(count) {
		objects = append(objects, s.object(sh, f.inside(), nth+i))
	}
	return collect(f.Nested, objects)
}

// collect returns some objects as the value of a nested field.
func collect(n *schema.Nested, objects []cty.Value) cty.Value {
	switch {
	case len(objects) == 0:
		return emptyValue(n.Type())
	case n.Nesting == schema.List:
		return cty.ListVal(objects)
	case n.Nesting == schema.Set:
		return cty.SetVal(objects)
	case n.Nesting == schema.Map:
		return keyed(objects)
	}
	return objects[0]
}

// keyed returns a map of some elements. Its keys have a capital, which shows a provider that lowers it.
func keyed(elements []cty.Value) cty.Value {
	byKey := map[string]cty.Value{}
	for i, element := range elements {
		byKey[fmt.Sprint("Key", i)] = element
	}
	return cty.MapVal(byKey)
}

// emptyValue returns a collection with no element, or null if t is another type.
func emptyValue(t cty.Type) cty.Value {
	switch {
	case t.IsListType():
		return cty.ListValEmpty(t.ElementType())
	case t.IsSetType():
		return cty.SetValEmpty(t.ElementType())
	case t.IsMapType():
		return cty.MapValEmpty(t.ElementType())
	}
	return cty.NullVal(t)
}
