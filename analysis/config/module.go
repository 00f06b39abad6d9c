package config

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/syntax"
)

// Module is one version of the configuration files of a directory.
type Module struct {
	Dir string
	// Files are in the order in which Terraform reads them.
	Files []*syntax.File
	// Nodes are in the order of the files.
	Nodes []*Node
	// Calls are the nodes that call modules.
	Calls []*Node
	// Required are the variables that have no default.
	Required []*Node
	// Clashes are the declarations that Terraform refuses to merge.
	Clashes []Clash
	// Incomplete says that some text could not be read, so any name may be declared.
	Incomplete bool
	// OpenTofu says that there is a .tofu file.
	OpenTofu bool
	Hash     digest.Hash

	byAddress     map[string]*Node
	requirements  requirements
	order         order
	addressesOnce sync.Once
	addresses     []string
}

// Node is a declaration at its place in a module.
type Node struct {
	*Decl
	Module *Module
	File   *syntax.File
	// Offset is that of its chunk.
	Offset int
	// Index is its place in the module's Nodes.
	Index int
	// Deps holds the declaration for each of Uses, or nil.
	Deps []*Node
	// Parent is the call of an argument, or the variable of a validation.
	Parent *Node
	// Children are the arguments of a call, or the validation of a variable.
	Children []*Node

	// previous is the argument before this one.
	previous *Node
	// parts places each chunk that an overridden declaration was merged from.
	parts map[string]syntax.Span
}

// Clash is a second declaration of a name, or an override of nothing.
type Clash struct {
	Title string
	At    syntax.Span
	// First is nil for an override.
	First *Node
}

// IsSource reports whether Terraform reads the file at that path as configuration.
func IsSource(path string) bool {
	return syntax.KindOf(path) == syntax.Config && !strings.HasPrefix(filepath.Base(path), ".")
}

// NewModule reads the configuration files of a directory as reader does. Terraform
// ignores .tofu files. For OpenTofu, each replaces the .tf file of its name.
func NewModule(dir string, files []*syntax.File, reader dialect.Dialect) *Module {
	m := &Module{Dir: dir, Hash: digest.Of(dir)}
	m.choose(files, reader == dialect.Terraform)
	size := 0
	for _, file := range m.Files {
		m.Hash = m.Hash.Text(file.Path).Mix(file.Hash)
		for _, chunk := range file.Chunks {
			size += len(declsOf(chunk.Chunk))
		}
	}
	m.byAddress, m.Nodes = make(map[string]*Node, size), make([]*Node, 0, size)
	slab := make([]Node, 0, size)
	for _, file := range m.Files {
		override := IsOverride(file.Path)
		for _, chunk := range file.Chunks {
			tree := chunk.Tree()
			m.Incomplete = m.Incomplete || tree.Problem != nil && (tree.Problem.Limit || file.IsJSON() || hidesBlocks(chunk.Chunk))
			for _, decl := range declsOf(chunk.Chunk) {
				slab = append(slab, Node{Decl: decl, Module: m, File: file, Offset: chunk.Offset})
				if n := &slab[len(slab)-1]; override && n.Address != "" {
					m.override(n)
				} else {
					m.add(n)
				}
			}
		}
	}
	m.link()
	return m
}

// hidesBlocks reports whether a broken chunk may declare more than its tree shows.
func hidesBlocks(chunk *syntax.Chunk) bool {
	tree := chunk.Tree()
	if tree.Damage.End.Byte-tree.Damage.Start.Byte < len(chunk.Text) {
		return false
	}
	return len(tree.Body.Blocks) == 0 && strings.Contains(chunk.Text, "{")
}

func (m *Module) choose(files []*syntax.File, terraform bool) {
	replaced := map[string]bool{}
	for _, file := range files {
		if twin, ok := tfTwin(file.Path); ok && !terraform {
			m.OpenTofu, replaced[twin] = true, true
		}
	}
	for _, file := range files {
		if _, tofu := tfTwin(file.Path); !replaced[file.Path] && (!tofu || !terraform) {
			m.Files = append(m.Files, file)
		}
	}
	slices.SortFunc(m.Files, func(a, b *syntax.File) int {
		if oa, ob := IsOverride(a.Path), IsOverride(b.Path); oa != ob {
			return map[bool]int{true: 1, false: -1}[oa]
		}
		return strings.Compare(a.Path, b.Path)
	})
}

func tfTwin(path string) (string, bool) {
	if base, ok := strings.CutSuffix(path, ".tofu.json"); ok {
		return base + ".tf.json", true
	}
	base, ok := strings.CutSuffix(path, ".tofu")
	return base + ".tf", ok
}

// IsOverride reports whether a configuration file is merged into the others, and declares nothing itself.
func IsOverride(path string) bool {
	name := strings.TrimSuffix(filepath.Base(path), ".json")
	name = strings.TrimSuffix(name, filepath.Ext(name))
	return name == "override" || strings.HasSuffix(name, "_override")
}

func (m *Module) add(n *Node) {
	if n.Address != "" {
		first := m.byAddress[n.Address]
		if owner := m.owner(n); owner != nil && (owner.File != n.File || owner.Offset != n.Offset) && owner.parts == nil {
			return
		}
		if first != nil {
			if n.Kind != Argument && n.Kind != Validation {
				m.Clashes = append(m.Clashes, Clash{n.Title(), n.Span(n.NameRange), first})
			}
			return
		}
		m.byAddress[n.Address] = n
	}
	n.Index = len(m.Nodes)
	m.Nodes = append(m.Nodes, n)
}

// owner returns the call of an argument, or the variable of a validation.
func (m *Module) owner(n *Node) *Node {
	if n.Kind != Argument && n.Kind != Validation {
		return nil
	}
	return m.byAddress[n.Address[:strings.LastIndexByte(n.Address, ':')]]
}

func (m *Module) link() {
	size := 0
	for _, n := range m.Nodes {
		size += len(n.Uses)
	}
	deps := make([]*Node, size)
	for _, n := range m.Nodes {
		n.Deps, deps = deps[:len(n.Uses):len(n.Uses)], deps[len(n.Uses):]
		for i, use := range n.Uses {
			n.Deps[i] = m.byAddress[use.Target]
		}
		if n.Parent = m.owner(n); n.Parent != nil {
			if siblings := n.Parent.Children; len(siblings) > 0 {
				n.previous = siblings[len(siblings)-1]
			}
			n.Parent.Children = append(n.Parent.Children, n)
		}
		if n.Kind == Call {
			m.Calls = append(m.Calls, n)
		} else if n.Required() {
			m.Required = append(m.Required, n)
		}
	}
}

// Lookup returns the declaration with that [Decl.Address], or nil.
func (m *Module) Lookup(address string) *Node { return m.byAddress[address] }

// Variable returns the variable with that name, or nil.
func (m *Module) Variable(name string) *Node { return m.byAddress["var."+name] }

// Output returns the output with that name, or nil.
func (m *Module) Output(name string) *Node { return m.byAddress["output:"+name] }

// ProviderBlock returns the provider block with that [Decl.ProviderName], or nil.
func (m *Module) ProviderBlock(name string) *Node { return m.byAddress["provider:"+name] }

// All returns the declarations of a kind.
func (m *Module) All(kind Kind) []*Node {
	var nodes []*Node
	for _, n := range m.Nodes {
		if n.Kind == kind {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// Names returns the names of the declarations of a kind.
func (m *Module) Names(kind Kind) []string {
	var names []string
	for _, n := range m.All(kind) {
		names = append(names, n.Name)
	}
	return names
}

// NodeAt returns the innermost declaration at an offset of a file, or nil.
func (m *Module) NodeAt(path string, offset int) *Node {
	var found *Node
	for _, n := range m.Nodes {
		if _, ok := n.RangeAt(path, offset); !ok {
			continue
		}
		if n.Kind == Validation && !slices.ContainsFunc(n.Nested("validation"), func(b *hclsyntax.Block) bool { return n.Span(b.Range()).Holds(offset) }) {
			continue
		}
		found = n
	}
	return found
}

// Adopt puts a declaration that is in no file into the module's scope.
func (m *Module) Adopt(d *Decl, file *syntax.File) *Node {
	n := &Node{Decl: d, Module: m, File: file, Index: -1, Deps: make([]*Node, len(d.Uses))}
	for i, use := range d.Uses {
		n.Deps[i] = m.byAddress[use.Target]
	}
	return n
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
	at := func(id string, base int) hcl.Range {
		pos := hcl.Pos{Byte: offset - base}
		return hcl.Range{Filename: id, Start: pos, End: pos}
	}
	if r := n.Range; n.Offset+r.Start.Byte <= offset && offset <= n.Offset+r.End.Byte && n.File.Path == path {
		return at(r.Filename, n.Offset), true
	}
	if n.parts != nil && n.Block != nil && n.Kind != Validation {
		for id, part := range n.parts {
			if part.File.Path == path && part.Holds(offset) && id != n.Range.Filename {
				return at(id, part.Start), true
			}
		}
	}
	return hcl.Range{}, false
}

// Span returns the place of a range of the node's tree.
func (n *Node) Span(r hcl.Range) syntax.Span {
	if part, ok := n.parts[r.Filename]; ok {
		return part.File.Span(part.Start+r.Start.Byte, part.Start+r.End.Byte)
	}
	return n.File.Span(n.Offset+r.Start.Byte, n.Offset+r.End.Byte)
}

// Text returns the text of a range of the node's tree.
func (n *Node) Text(r hcl.Range) string { return n.Span(r).Text() }

// Rebase moves a range from one declaration to another with the same hash, given the range of each.
func Rebase(r, from, to hcl.Range) hcl.Range {
	if r.Filename != from.Filename {
		return r
	}
	shift := to.Start.Byte - from.Start.Byte
	return hcl.Range{Filename: to.Filename, Start: hcl.Pos{Byte: r.Start.Byte + shift}, End: hcl.Pos{Byte: r.End.Byte + shift}}
}

// Rebase moves a range from a declaration with the same hash, whose range is from, to this node.
func (n *Node) Rebase(r, from hcl.Range) hcl.Range { return Rebase(r, from, n.Range) }

// Addresses returns the addresses that expressions can refer to. The caller must not change the list.
func (m *Module) Addresses() []string {
	m.addressesOnce.Do(func() {
		m.addresses = make([]string, 0, len(m.Nodes))
		for _, n := range m.Nodes {
			if n.Kind == Variable || n.Kind == Local || n.Kind == Resource || n.Kind == Call {
				m.addresses = append(m.addresses, n.Address)
			}
		}
	})
	return m.addresses
}

// PathTo is [syntax.PathTo] for a range of the node's tree. An overridden block has parts in several chunks.
func (n *Node) PathTo(r hcl.Range) []hclsyntax.Node {
	if n.parts == nil || n.Block == nil {
		return syntax.PathTo(n.Syntax(), r.Start.Byte, r.End.Byte)
	}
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
