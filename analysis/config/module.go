package config

import (
	"slices"
	"strings"
	"sync"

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

	byAddress    map[string]*Node
	requirements requirements
	order        order
	surfaceOnce  sync.Once
	surface      digest.Hash
	effectOnce   sync.Once
	effect       digest.Hash

	candidatesOnce       sync.Once
	addresses, variables syntax.Names
}

// Clash is a second declaration of a name, an override of nothing, or an override of what can't have one.
type Clash struct {
	Title string
	At    syntax.Span
	// First is nil for an override.
	First *Node
	// Final says that an override file can't hold what Title names.
	Final bool
}

// NewModule reads the configuration files of a directory as reader does. Terraform
// ignores .tofu files. For OpenTofu, each replaces the .tf file of its name.
func NewModule(dir string, files []*syntax.File, reader dialect.Dialect) *Module {
	m := &Module{Dir: dir, Hash: digest.Of(dir)}
	m.choose(files, reader)
	size := 0
	for _, file := range m.Files {
		m.Hash = m.Hash.Text(file.Path).Mix(file.Hash)
		for _, chunk := range file.Chunks {
			size += len(declsOf(chunk.Chunk))
		}
	}
	m.byAddress = make(map[string]*Node, size)
	m.Nodes = make([]*Node, 0, size)
	// One allocation holds all the nodes, since each keystroke makes them anew.
	slab := make([]Node, 0, size)
	for _, file := range m.Files {
		override := IsOverride(file.Path)
		for _, chunk := range file.Chunks {
			m.Incomplete = m.Incomplete || hidesBlocks(file, chunk.Chunk)
			for _, decl := range declsOf(chunk.Chunk) {
				slab = append(slab, Node{Decl: decl, Module: m, File: file, Offset: chunk.Offset})
				if n := &slab[len(slab)-1]; override {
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

// hidesBlocks reports whether a chunk of file may declare more than its tree shows.
func hidesBlocks(file *syntax.File, chunk *syntax.Chunk) bool {
	tree := chunk.Tree()
	switch {
	case tree.Problem == nil:
		return false
	case tree.Problem.Limit || file.IsJSON():
		return true
	}
	allDamaged := tree.Damage.End.Byte-tree.Damage.Start.Byte >= len(chunk.Text)
	return allDamaged && len(tree.Body.Blocks) == 0 && strings.Contains(chunk.Text, "{")
}

// add appends a node, unless its address is taken.
func (m *Module) add(n *Node) {
	if n.Address != "" {
		if m.belongsToClash(n) {
			return
		}
		if first := m.byAddress[n.Address]; first != nil {
			if !n.hasOwner() {
				m.Clashes = append(m.Clashes, Clash{Title: n.Title(), At: n.Span(n.NameRange), First: first})
			}
			return
		}
		m.byAddress[n.Address] = n
	}
	n.Index = len(m.Nodes)
	m.Nodes = append(m.Nodes, n)
}

// belongsToClash reports whether n is an argument or a validation of a block that was left out as a second declaration.
func (m *Module) belongsToClash(n *Node) bool {
	owner := m.owner(n)
	if owner == nil || owner.overrides != nil {
		return false
	}
	return owner.File != n.File || owner.Offset != n.Offset
}

// hasOwner reports whether the declaration comes from the block of another.
func (d *Decl) hasOwner() bool { return d.Kind == Argument || d.Kind == Validation }

// owner returns the call of an argument, or the variable of a validation.
func (m *Module) owner(n *Node) *Node {
	if !n.hasOwner() {
		return nil
	}
	return m.byAddress[n.Address[:strings.LastIndexByte(n.Address, ':')]]
}

// link resolves the uses of each node, and fills in the lists that follow from the nodes.
func (m *Module) link() {
	size := 0
	for _, n := range m.Nodes {
		size += len(n.Uses)
	}
	deps := make([]*Node, size)
	for _, n := range m.Nodes {
		n.Deps = slices.Clip(deps[:len(n.Uses)])
		deps = deps[len(n.Uses):]
		for i, use := range n.Uses {
			n.Deps[i] = m.byAddress[use.Target]
		}
		n.Parent = m.owner(n)
		if n.Parent != nil {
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
		// This runs for each request, and the node itself rules out most.
		isElsewhere := n.overrides == nil && (n.Offset > offset || n.File.Path != path)
		if isElsewhere {
			continue
		}
		if _, ok := n.RangeAt(path, offset); !ok {
			continue
		}
		// A validation has the range of its whole variable.
		holds := func(rule *hclsyntax.Block) bool { return n.Span(rule.Range()).Holds(offset) }
		if n.Kind == Validation && !slices.ContainsFunc(n.Nested("validation"), holds) {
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

// AddressesNear returns the candidates for an address that is not declared, of those that expressions can refer to.
// The caller must not change the list.
func (m *Module) AddressesNear(address string) []string {
	m.candidatesOnce.Do(m.listCandidates)
	return m.addresses.Near(address)
}

// VariablesNear is like [Module.AddressesNear], for the name of a variable.
func (m *Module) VariablesNear(name string) []string {
	m.candidatesOnce.Do(m.listCandidates)
	return m.variables.Near(name)
}

func (m *Module) listCandidates() {
	addresses := make([]string, 0, len(m.Nodes))
	for _, n := range m.Nodes {
		switch n.Kind {
		case Variable, Local, Resource, Call:
			addresses = append(addresses, n.Address)
		}
	}
	m.addresses = syntax.NewNames(addresses)
	m.variables = syntax.NewNames(m.Names(Variable))
}
