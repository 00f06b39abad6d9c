package main

import (
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/schema"
)

// A field is one at some place in a resource.
type field struct {
	schema.Field
	path string // names joined by dots, from the resource, without indexes
}

// fieldsOf returns the fields of the block b, which is at path. That of a resource is empty.
func fieldsOf(b *schema.Block, path string) []field {
	if path != "" {
		path += "."
	}
	var fields []field
	for _, f := range b.Fields() {
		fields = append(fields, field{f, path + f.Name})
	}
	return fields
}

// inside returns the fields of each nested object. A plain attribute has none.
func (f field) inside() []field {
	if f.Nested == nil {
		return nil
	}
	return fieldsOf(f.Nested.Body(), f.path)
}

// settable reports whether a configuration can give the field a value that a plan shows.
func (f field) settable() bool {
	if f.IsBlock() || f.Required() {
		return true
	}
	isSDKsID := f.path == "id" && f.Attribute.Computed
	return f.Attribute.Optional && !f.Attribute.WriteOnly && !isSDKsID
}

// holdsText reports whether the field is a string, or a collection of strings.
func (f field) holdsText() bool {
	if f.Nested != nil || f.Attribute.WriteOnly {
		return false
	}
	t := f.Attribute.Type
	return t == cty.String || t.IsCollectionType() && t.ElementType() == cty.String
}

// parent returns the path of the block around path, which is empty at the top.
func parent(path string) string { return path[:max(strings.LastIndex(path, "."), 0)] }

// within is [schema.Within], where an empty outer is the whole resource.
func within(path, outer string) bool { return outer == "" || schema.Within(path, outer) }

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
