package schema

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// Body says what the inside of a block may hold: the language's own arguments
// and blocks, and a provider's. Any part may be nil, and the zero value knows nothing.
type Body struct {
	Core     *Core
	Provider *Block
	// Generated is set in a dynamic block. It describes the blocks that it makes.
	Generated *Block
}

// Enter returns the body of a nested block. Of its labels, only that of a dynamic block counts.
// These two paths lead to the same body:
//
//	ingress { … }
//	dynamic "ingress" { content { … } }
func (b Body) Enter(blockType string, labels ...string) Body {
	switch {
	case b.Core == Dynamic && blockType == "content":
		return Body{Provider: b.Generated}
	case blockType == Dynamic.Name && len(labels) > 0:
		return Body{Core: Dynamic, Generated: b.Provider.BlockBody(labels[0])}
	case blockType == Dynamic.Name:
		return Body{Core: Dynamic}
	case b.Core.Block(blockType) == Escape:
		return Body{Core: Escape, Provider: b.Provider}
	case b.Core.Block(blockType) != nil:
		return Body{Core: b.Core.Block(blockType)}
	}
	return Body{Provider: b.Provider.BlockBody(blockType)}
}

// Attribute returns the provider's attribute of that name. It returns nil if
// there is none, or if an argument of the language, such as count, hides it.
func (b Body) Attribute(name string) *Attribute {
	if b.Provider == nil || b.Core.Argument(name) != nil {
		return nil
	}
	return b.Provider.Attribute(name)
}

// BlockBody returns the schema of a block of that type inside b. It returns nil if there can be none, or if b is nil.
// Terraform also lets blocks stand for an argument that is a list or a set of objects:
//
//	ingress = [{ from_port = 80 }]
//	ingress { from_port = 80 }
func (b *Block) BlockBody(blockType string) *Block {
	if b == nil {
		return nil
	}
	if nested := b.Block(blockType); nested != nil {
		return nested.Body()
	}
	attr := b.Attribute(blockType)
	if attr == nil || attr.Nested != nil || !collectsObjects(attr.Type) {
		return nil
	}
	types := attr.Type.ElementType().AttributeTypes()
	block := &Block{Legacy: true}
	for _, name := range slices.Sorted(maps.Keys(types)) {
		block.Attributes = append(block.Attributes, &Attribute{Name: name, Type: types[name], Optional: true})
	}
	return block
}

// AsBlocks describes the objects under a name as a block type, though they may be those of an attribute. It returns nil if there are none, or if b is nil.
func (b *Block) AsBlocks(name string) *Nested {
	if b == nil {
		return nil
	}
	attr := b.Attribute(name)
	if attr == nil {
		return b.Block(name)
	}
	nested := &Nested{Name: name, Nesting: List, Unset: attr.Unset, Replacement: attr.Replacement}
	switch {
	case attr.Nested != nil:
		nested.Nesting = attr.Nested.Nesting
		nested.body = attr.Nested.Body()
		return nested
	case attr.Type.IsSetType():
		nested.Nesting = Set
	}
	nested.body = b.BlockBody(name)
	if nested.body == nil {
		return nil
	}
	// The probe has only seen the attribute as a whole.
	for _, inner := range nested.body.Attributes {
		inner.Unset = Empty
		inner.Replacement = attr.Replacement
	}
	return nested
}

func collectsObjects(t cty.Type) bool {
	return (t.IsListType() || t.IsSetType()) && t.ElementType().IsObjectType()
}

// ObjectBody returns the provider's own schema of the objects under a name, which is
// that of a block type or of a nested attribute. It returns nil if there is none, or if b is nil.
func (b *Block) ObjectBody(name string) *Block {
	if b == nil {
		return nil
	}
	if nested := b.Block(name); nested != nil {
		return nested.Body()
	}
	if attr := b.Attribute(name); attr != nil && attr.Nested != nil {
		return attr.Nested.Body()
	}
	return nil
}

// TypeOf returns the type that a reference to an attribute or a block type gives.
// It is dynamic if there is no such name, or if b is nil.
func (b *Block) TypeOf(name string) cty.Type {
	if b == nil {
		return cty.DynamicPseudoType
	}
	if attr := b.Attribute(name); attr != nil {
		return attr.Type
	}
	if nested := b.Block(name); nested != nil {
		return nested.Type()
	}
	return cty.DynamicPseudoType
}
