package ide

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/syntax"
)

// Target is where something is declared.
type Target struct {
	// Name lies within Whole.
	Name, Whole syntax.Span
}

// symbol is what a word names. Two are the same if their names are at the same place.
type symbol struct {
	Target
	// node is set for a declaration of a module, and loop for a loop variable.
	node *config.Node
	loop *binding
	// private says that no other file can name it.
	private bool
}

type symbolKey struct {
	path  string
	start int
}

func (s symbol) key() symbolKey { return symbolKey{s.Name.File.Path, s.Name.Start} }

// scope is where an expression stands.
type scope struct {
	file   *syntax.File
	offset int
	// node, if set, places the ranges: with overrides they lie in several files.
	node *config.Node
	// module is nil in a template, and in a file that serves no module.
	module *config.Module
	top    *hclsyntax.Block
	loops  *binding
}

func scopeOf(n *config.Node) scope {
	at := scope{file: n.File, offset: n.Offset, node: n, module: n.Module, top: n.Block}
	if n.Parent != nil {
		at.top = n.Parent.Block
	}
	return at
}

func (at scope) span(r hcl.Range) syntax.Span {
	if at.node != nil {
		return at.node.Span(r)
	}
	return at.file.Span(at.offset+r.Start.Byte, at.offset+r.End.Byte)
}

func (at scope) place(start, end int) syntax.Span {
	return at.file.Span(at.offset+start, at.offset+end)
}

// target returns the declaration of a name that lies in the range r.
func (at scope) target(name string, r, whole hcl.Range) Target {
	t := Target{at.span(r), at.span(whole)}
	t.Name.Start, t.Name.End = locate(t.Name.File.Text, t.Name.Start, t.Name.End, name)
	if t.Whole.File != t.Name.File || !t.Whole.Holds(t.Name.Start) || !t.Whole.Holds(t.Name.End) {
		t.Whole = t.Name
	}
	return t
}

// in returns the scope of a word in a part of the file.
func (at scope) in(part syntax.Placed, top *hclsyntax.Block, loops *binding) scope {
	at.offset, at.top, at.loops = part.Offset, top, loops
	return at
}

// resolver finds what words name. It serves one request.
type resolver struct {
	snapshot *analysis.Snapshot
	found    []symbol
	// leaf, if set, gets the expressions at the end of a path, and no symbols are found.
	// It gets nil where the text does not show them.
	leaf   func(scope, hclsyntax.Expression)
	budget int

	callees    map[*config.Node]*config.Module
	renderings map[string][]rendering
	tests      map[*syntax.File][]scope
	objects    map[*hclsyntax.ObjectConsExpr]map[string][]hclsyntax.ObjectConsItem
}

// For one word, this many expressions are visited, and this many keys found.
const (
	maxVisits = 10_000
	maxFound  = 200
)

func (r *resolver) spent() bool { return r.budget < 0 || r.leaf == nil && len(r.found) >= maxFound }

func newResolver(s *analysis.Snapshot) *resolver {
	return &resolver{
		snapshot: s, callees: map[*config.Node]*config.Module{}, renderings: map[string][]rendering{}, tests: map[*syntax.File][]scope{},
		objects: map[*hclsyntax.ObjectConsExpr]map[string][]hclsyntax.ObjectConsItem{},
	}
}

// scope returns the scope at the top of a file.
func (r *resolver) scope(file *syntax.File) scope {
	at := scope{file: file}
	switch file.Kind {
	case syntax.Config:
		at.module = r.snapshot.Module(file.Dir())
	case syntax.Variables, syntax.Test:
		at.module = r.snapshot.ModuleFor(file)
	case syntax.Generic:
		at.module = config.NewModule(file.Dir(), []*syntax.File{file}, true)
	}
	return at
}

func (r *resolver) callee(call *config.Node) *config.Module {
	module, ok := r.callees[call]
	if !ok && call != nil && call.File.Kind == syntax.Config {
		module = r.snapshot.Callee(call)
		r.callees[call] = module
	}
	return module
}

// resolve returns what a word names. The result is valid until the next call.
func (r *resolver) resolve(at scope, w *word) []symbol {
	r.found, r.budget = r.found[:0], maxVisits
	switch w.role {
	case declares, selects:
		r.address(at, w.address, nil)
	case binds:
		r.loop(at, w.loops.lookup(w.name))
	case reads, leads:
		r.chain(at, chain{w.chain.base, w.chain.steps[:w.step+1], w.chain.address}, nil)
	case gives:
		r.input(at, w.chain.steps)
	}
	if len(r.found) == 0 && (w.role == defines || w.role == gives && (len(w.chain.steps) > 1 || at.file.Kind == syntax.Test)) {
		name := at.place(w.start, w.end)
		r.found = append(r.found, symbol{Target: Target{name, name}})
	}
	return r.found
}

func (r *resolver) loop(at scope, b *binding) {
	name := at.place(b.start, b.end)
	r.found = append(r.found, symbol{Target: Target{name, name}, loop: b, private: true})
}

func (r *resolver) declaration(n *config.Node) {
	name, at := n.Name, n.NameRange
	if n.Kind == config.Provider && aliasOf(n.Block) != nil {
		_, name, _ = strings.Cut(n.ProviderName, ".")
		at = aliasOf(n.Block).Range()
	}
	r.found = append(r.found, symbol{Target: scopeOf(n).target(name, at, n.Range), node: n, private: n.File.Kind == syntax.Generic})
}

// reference follows a traversal that starts with a name.
func (r *resolver) reference(at scope, path hcl.Traversal, isAddress bool) {
	root := path.RootName()
	if b := at.loops.lookup(root); b != nil {
		if inner, ok := b.element(path[1:]); len(path) == 1 && r.leaf == nil {
			r.loop(at, b)
		} else if at.loops = b.around; ok {
			r.follow(at, b.collection, inner)
		} else {
			r.opaque(at)
		}
		return
	}
	if at.file.Kind == syntax.Plain {
		for _, call := range r.renderingsOf(at.file) {
			r.follow(call.scope, call.variables, prepend(hcl.TraverseAttr{Name: root}, path[1:]))
		}
		return
	}
	address, length := config.Target(path)
	switch {
	case address == "":
	case root == "each" || root == "count":
		r.repetition(at, address, path[length:])
	case isAddress && root == "module" && len(path) > length:
		r.nested(r.callee(lookup(r.moduleOf(at), address)), path[length:])
	case root == "output" || root == "check":
		r.address(at, strings.Replace(address, ".", ":", 1), path[length:])
	default:
		r.address(at, address, path[length:])
	}
}

func lookup(m *config.Module, address string) *config.Node {
	if m == nil {
		return nil
	}
	return m.Lookup(address)
}

// nested follows the part of an address that lies inside a module call.
func (r *resolver) nested(callee *config.Module, path hcl.Traversal) {
	if _, keyed := path[0].(hcl.TraverseIndex); keyed {
		path = path[1:]
	}
	if callee != nil && len(callee.Files) > 0 && len(path) > 0 {
		r.reference(scope{file: callee.Files[0], module: callee}, prepend(hcl.TraverseRoot{Name: nameOf(path[0])}, path[1:]), true)
	}
}

// repetition leads from each and count to the argument that makes the instances.
func (r *resolver) repetition(at scope, address string, path hcl.Traversal) {
	name := "for_each"
	if address == "count.index" {
		name = "count"
	}
	if at.top == nil || at.top.Body == nil || at.top.Body.Attributes[name] == nil {
		return
	}
	switch attr := at.top.Body.Attributes[name]; {
	case len(path) == 0 && r.leaf == nil:
		r.found = append(r.found, symbol{Target: at.target(name, attr.NameRange, attr.SrcRange), private: true})
	case address == "each.value":
		at.loops = nil
		r.follow(at, attr.Expr, prepend(anyElement, path))
	default:
		r.opaque(at)
	}
}

// address follows a path from the declaration with that address.
func (r *resolver) address(at scope, address string, path hcl.Traversal) {
	n := lookup(r.moduleOf(at), address)
	switch {
	case n != nil:
		r.enter(n, path)
	case at.file.Kind == syntax.Test:
		r.testAddress(at, address, path)
	case strings.HasPrefix(address, "provider:") && at.module != nil:
		// A configuration that the caller passes in, or that is left empty, has no block.
		name, _, _ := strings.Cut(strings.TrimPrefix(address, "provider:"), ".")
		for _, settings := range at.module.All(config.Settings) {
			for _, block := range settings.Nested("required_providers") {
				r.body(scopeOf(settings), block.Body, hcl.Traversal{hcl.TraverseAttr{Name: name}})
			}
		}
	}
}

// input finds the variable that an argument sets, or the attribute of its type that a key sets.
func (r *resolver) input(at scope, path hcl.Traversal) {
	for _, module := range r.receivers(at) {
		switch variable := lookup(module, "var."+path.RootName()); {
		case variable == nil:
		case len(path) == 1:
			r.declaration(variable)
		default:
			r.constraint(scopeOf(variable), syntax.Argument(variable.Block.Body, "type"), path[1:])
		}
	}
}

// receivers returns the modules whose variables are set in a scope. Some may be nil.
func (r *resolver) receivers(at scope) []*config.Module {
	switch {
	case at.file.Kind == syntax.Config && at.top.Type == "module":
		return []*config.Module{r.callee(lookup(at.module, "module."+strings.Join(at.top.Labels, ".")))}
	case at.file.Kind == syntax.Test && at.top.Type == "variables":
		modules := []*config.Module{at.module}
		for _, block := range r.blocksOf(at) {
			if module := r.moduleOf(block); !slices.Contains(modules, module) {
				modules = append(modules, module)
			}
		}
		return modules
	}
	return []*config.Module{r.moduleOf(at)}
}
