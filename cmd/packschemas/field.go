package main

import (
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/schema"
)

// A field is an attribute or a block type.
type field struct {
	name      string
	path      string            // names joined by dots, from the resource, without indexes
	attribute *schema.Attribute // nil for a block type
	nested    *schema.Nested    // nil for a plain attribute
}

// fieldsOf returns the fields of the block b, which is at path. That of a resource is empty.
func fieldsOf(b *schema.Block, path string) []field {
	if path != "" {
		path += "."
	}
	fields := make([]field, 0, len(b.Attributes)+len(b.Blocks))
	for _, a := range b.Attributes {
		fields = append(fields, field{name: a.Name, path: path + a.Name, attribute: a, nested: a.Nested})
	}
	for _, n := range b.Blocks {
		fields = append(fields, field{name: n.Name, path: path + n.Name, nested: n})
	}
	return fields
}

// inside returns the fields of each nested object. A plain attribute has none.
func (f field) inside() []field {
	if f.nested == nil {
		return nil
	}
	return fieldsOf(f.nested.Body(), f.path)
}

func (f field) isBlock() bool { return f.attribute == nil }

func (f field) required() bool {
	if f.isBlock() {
		return f.nested.Min > 0
	}
	return f.attribute.Required
}

// settable reports whether a configuration can give the field a value that a plan shows.
func (f field) settable() bool {
	if f.isBlock() || f.required() {
		return true
	}
	isSDKsID := f.path == "id" && f.attribute.Computed
	return f.attribute.Optional && !f.attribute.WriteOnly && !isSDKsID
}

// holdsText reports whether the field is a string, or a collection of strings.
func (f field) holdsText() bool {
	if f.nested != nil || f.attribute.WriteOnly {
		return false
	}
	t := f.attribute.Type
	return t == cty.String || t.IsCollectionType() && t.ElementType() == cty.String
}

// parent returns the path of the block around path, which is empty at the top.
func parent(path string) string { return path[:max(strings.LastIndex(path, "."), 0)] }

// within reports whether path is outer, or lies inside it.
func within(path, outer string) bool {
	rest, ok := strings.CutPrefix(path, outer)
	return ok && (outer == "" || rest == "" || rest[0] == '.')
}

// objectsIn returns the known objects in v, which is one object or a collection of them.
func objectsIn(v cty.Value) []cty.Value {
	switch {
	case !v.IsKnown() || v.IsNull() || v.Type().IsPrimitiveType():
		return nil
	case v.Type().IsObjectType():
		return []cty.Value{v}
	}
	var objects []cty.Value
	for _, element := range v.Elements() {
		objects = append(objects, objectsIn(element)...)
	}
	return objects
}

// valuesAt returns what an instance has at path: one value for each block around it.
func valuesAt(instance cty.Value, path string) []cty.Value {
	values := []cty.Value{instance}
	for name := range strings.SplitSeq(path, ".") {
		var inner []cty.Value
		for _, v := range values {
			for _, object := range objectsIn(v) {
				if object.Type().HasAttribute(name) {
					inner = append(inner, object.GetAttr(name))
				}
			}
		}
		values = inner
	}
	return values
}
