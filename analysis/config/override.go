package config

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
)

// override merges a declaration of an override file into the one that it overrides.
func (m *Module) override(n *Node) {
	if !n.hasOwner() {
		m.refuseFinal(n, n.Block, n.Core())
	}
	base := m.byAddress[n.Address]
	switch {
	case n.Address == "":
		m.add(n)
	case n.Advisory:
		// A check block is refused as a whole.
	case n.hasOwner():
		// These come again from their merged block.
	case base == nil && n.Kind == Provider && n.ProviderName == n.Name:
		m.add(n)
	case base == nil:
		m.Clashes = append(m.Clashes, Clash{Title: n.Title(), At: n.Span(n.NameRange)})
	case n.Block == nil:
		m.replace(n)
	default:
		m.merge(base, n)
	}
}

// refuseFinal notes the parts of a block that can't be overridden. The block is in n, and its row may be nil.
func (m *Module) refuseFinal(n *Node, block *hclsyntax.Block, row *schema.Core) {
	if row == nil {
		return
	}
	if row.Final {
		m.Clashes = append(m.Clashes, Clash{Title: block.Type + " blocks", At: n.Span(block.TypeRange), Final: true})
		return
	}
	for _, attr := range syntax.Attributes(block.Body) {
		// An empty list overrides nothing.
		list, _ := attr.Expr.(*hclsyntax.TupleConsExpr)
		if argument := row.Argument(attr.Name); argument != nil && argument.Final && list != nil && len(list.Exprs) > 0 {
			m.Clashes = append(m.Clashes, Clash{Title: attr.Name, At: n.Span(attr.NameRange), Final: true})
		}
	}
	for _, nested := range block.Body.Blocks {
		m.refuseFinal(n, nested, row.Block(nested.Type))
	}
}

// merge replaces the declarations of the block base with those that it has once over is merged into it.
func (m *Module) merge(base, over *Node) {
	overrides := map[string]syntax.Span{}
	maps.Copy(overrides, base.overrides)
	overrides[over.Range.Filename] = over.File.Span(over.Offset, over.Offset+over.Range.End.Byte)
	block := *base.Block
	block.Body = mergeBodies(base.Block.Body, over.Block.Body)
	// Ranges lie in several chunks, so moving any of them must change the hash.
	hash := base.Hash.Text(base.Range.Filename).Text(over.Range.Filename)
	for _, decl := range declare(&block) {
		merged := &Node{Decl: decl, Module: m, File: base.File, Offset: base.Offset, overrides: overrides}
		if override, ok := overrides[decl.Range.Filename]; ok {
			// It is an argument of a module call that an override sets.
			merged.File = override.File
			merged.Offset = override.Start
		}
		decl.Broken = base.Broken || over.Broken
		decl.finish(hash)
		m.replace(merged)
	}
}

func (m *Module) replace(n *Node) {
	old := m.byAddress[n.Address]
	if old == nil {
		m.add(n)
		return
	}
	n.Index = old.Index
	m.Nodes[n.Index] = n
	m.byAddress[n.Address] = n
}

// mergeBodies replaces arguments by name, and nested blocks by type. Only
// lifecycle blocks and escaping blocks are merged in turn.
func mergeBodies(base, over *hclsyntax.Body) *hclsyntax.Body {
	merged := *base
	// A block that is half typed may have no map to clone.
	merged.Attributes = hclsyntax.Attributes{}
	maps.Copy(merged.Attributes, base.Attributes)
	// In JSON, a provider's nested blocks look like an argument.
	for _, block := range over.Blocks {
		delete(merged.Attributes, BlockType(block))
	}
	maps.Copy(merged.Attributes, over.Attributes)
	merged.Blocks = slices.Clone(over.Blocks)
	for _, block := range base.Blocks {
		i := slices.IndexFunc(over.Blocks, func(other *hclsyntax.Block) bool { return BlockType(other) == BlockType(block) })
		switch {
		case over.Attributes[BlockType(block)] != nil:
		case i < 0:
			merged.Blocks = append(merged.Blocks, block)
		case block.Type == "lifecycle" || block.Type == schema.Escape.Name:
			both := *over.Blocks[i]
			both.Body = mergeBodies(block.Body, both.Body)
			merged.Blocks[i] = &both
		}
	}
	return &merged
}

// BlockType returns the type of a nested block, or of those that a dynamic block makes.
func BlockType(block *hclsyntax.Block) string {
	if block.Type == "dynamic" && len(block.Labels) > 0 {
		return block.Labels[0]
	}
	return block.Type
}
