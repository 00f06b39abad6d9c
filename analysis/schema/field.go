package schema

import "strings"

// Field is an attribute or a block type, for those who treat the two alike.
type Field struct {
	Name      string
	Attribute *Attribute // nil for a block type
	Nested    *Nested    // nil for a plain attribute
}

// Fields returns the block's attributes, and then its block types.
func (b *Block) Fields() []Field {
	fields := make([]Field, 0, len(b.Attributes)+len(b.Blocks))
	for _, a := range b.Attributes {
		fields = append(fields, Field{Name: a.Name, Attribute: a, Nested: a.Nested})
	}
	for _, n := range b.Blocks {
		fields = append(fields, Field{Name: n.Name, Nested: n})
	}
	return fields
}

// IsBlock reports whether the field is a block type.
func (f Field) IsBlock() bool { return f.Attribute == nil }

// Required reports whether a configuration must have the field.
func (f Field) Required() bool {
	if f.IsBlock() {
		return f.Nested.Min > 0
	}
	return f.Attribute.Required
}

// Within reports whether the field at path is the one at outer, or lies inside it. A path is names joined by dots.
func Within(path, outer string) bool {
	rest, ok := strings.CutPrefix(path, outer)
	return ok && (rest == "" || rest[0] == '.')
}
