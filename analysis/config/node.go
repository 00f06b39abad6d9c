package config

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/syntax"
)

// Node is a declaration in one version of a module.
type Node struct {
	*Decl
	Module *Module
	File   *syntax.File
	// Offset is that of its chunk.
	Offset int
	// Index is its index in the module's Nodes.
	Index int
	// Deps holds the declaration for each of Uses, or nil.
	Deps []*Node
	// Parent is the call of an argument, or the variable of a validation.
	Parent *Node
	// Children are the arguments of a call, or the validation of a variable.
	Children []*Node

	// previous is the argument before this one.
	previous *Node
	// overrides gives the span of each chunk that was merged into it, by the chunk's ID.
	overrides map[string]syntax.Span
}

// IsAdopted reports whether the node comes from [Module.Adopt], and so is not among its module's Nodes.
func (n *Node) IsAdopted() bool { return n.Index < 0 }

// TargetOf returns the declaration that one of the node's references names, or nil.
func (n *Node) TargetOf(ref Ref) *Node {
	if ref.Use >= 0 {
		return n.Deps[ref.Use]
	}
	return n.Module.byAddress[ref.Target]
}

// Argument returns the input argument of a module call with that name, or nil.
func (n *Node) Argument(name string) *Node {
	return n.Module.byAddress[n.Address+":"+name]
}

// RangeAt returns the empty range of the node's tree that is at an offset of a file.
func (n *Node) RangeAt(path string, offset int) (hcl.Range, bool) {
	inChunk := func(id string, chunkOffset int) hcl.Range {
		pos := hcl.Pos{Byte: offset - chunkOffset}
		return hcl.Range{Filename: id, Start: pos, End: pos}
	}
	if r := n.Range; n.Offset+r.Start.Byte <= offset && offset <= n.Offset+r.End.Byte && n.File.Path == path {
		return inChunk(r.Filename, n.Offset), true
	}
	if n.isMerged() && n.Kind != Validation {
		for id, override := range n.overrides {
			if override.File.Path == path && override.Holds(offset) && id != n.Range.Filename {
				return inChunk(id, override.Start), true
			}
		}
	}
	return hcl.Range{}, false
}

// isMerged reports whether the node is a block whose members lie in several chunks.
func (n *Node) isMerged() bool { return n.overrides != nil && n.Block != nil }

// Span returns the span of a range of the node's tree.
func (n *Node) Span(r hcl.Range) syntax.Span {
	if override, ok := n.overrides[r.Filename]; ok {
		return override.File.Span(override.Start+r.Start.Byte, override.Start+r.End.Byte)
	}
	return n.File.Span(n.Offset+r.Start.Byte, n.Offset+r.End.Byte)
}

// Text returns the text of a range of the node's tree.
func (n *Node) Text(r hcl.Range) string { return n.Span(r).Text() }

// Rebase moves r from one declaration to another with the same hash. from and to are their ranges.
func Rebase(r, from, to hcl.Range) hcl.Range {
	if r.Filename != from.Filename {
		return r
	}
	shift := to.Start.Byte - from.Start.Byte
	return hcl.Range{Filename: to.Filename, Start: hcl.Pos{Byte: r.Start.Byte + shift}, End: hcl.Pos{Byte: r.End.Byte + shift}}
}

// Rebase moves r from a declaration with the same hash, whose range is from, to this node.
func (n *Node) Rebase(r, from hcl.Range) hcl.Range { return Rebase(r, from, n.Range) }

// PathTo is [syntax.PathTo] for a range of the node's tree.
func (n *Node) PathTo(r hcl.Range) []hclsyntax.Node {
	if !n.isMerged() {
		return syntax.PathTo(n.Syntax(), r.Start.Byte, r.End.Byte)
	}
	// Offsets alone don't tell the members of different chunks apart.
	var members []hclsyntax.Node
	for _, attr := range n.Block.Body.Attributes {
		members = append(members, attr)
	}
	for _, block := range n.Block.Body.Blocks {
		members = append(members, block)
	}
	for _, member := range members {
		if at := member.Range(); at.Filename == r.Filename && at.Start.Byte <= r.Start.Byte && r.End.Byte <= at.End.Byte {
			return append([]hclsyntax.Node{n.Block}, syntax.PathTo(member, r.Start.Byte, r.End.Byte)...)
		}
	}
	return []hclsyntax.Node{n.Block}
}
