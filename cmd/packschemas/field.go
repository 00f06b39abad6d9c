package main

import "hcl-ls/analysis/schema"

// A field is an attribute or a block type.
type field struct {
	name      string
	attribute *schema.Attribute // nil for a block type
	nested    *schema.Nested    // nil for a plain attribute
}

func fieldsOf(b *schema.Block) []field {
	var fields []field
	for _, a := range b.Attributes {
		fields = append(fields, field{name: a.Name, attribute: a, nested: a.Nested})
	}
	for _, n := range b.Blocks {
		fields = append(fields, field{name: n.Name, nested: n})
	}
	return fields
}

func (f field) isBlock() bool { return f.attribute == nil }

func (f field) required() bool {
	if f.isBlock() {
		return f.nested.Min > 0
	}
	return f.attribute.Required
}
