package scope

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/syntax"
)

// Symbol is what a word names. Two are the same if their names are at the same place.
type Symbol struct {
	Target
	// Node is set for a declaration of a module, and Loop for a loop variable. A key or an argument has neither.
	Node *config.Node
	Loop *Binding
	// Private says that no other file can name it.
	Private bool
}

// NamedAt reports whether a span is the name in the symbol's declaration.
func (s Symbol) NamedAt(at syntax.Span) bool { return s.key() == symbolKey{at.File.Path, at.Start} }

type symbolKey struct {
	path  string
	start int
}

func (s Symbol) key() symbolKey { return symbolKey{s.Name.File.Path, s.Name.Start} }

// Resolver finds what words name. It serves one request.
type Resolver struct {
	snapshot *analysis.Snapshot
	// found and budget belong to the word that is being resolved.
	found []Symbol
	// onSource, if set, gets the expressions at the end of a path, and no symbols are found.
	// It gets nil where the text does not show them.
	onSource func(Scope, hclsyntax.Expression)
	budget   int

	// callers and renderers add to what the snapshot knows.
	callers   map[string][]string
	renderers []string

	callees    map[*config.Node]*config.Module
	renderings map[string][]Rendering
	tests      map[*syntax.File][]Scope
	objects    map[*hclsyntax.ObjectConsExpr]map[string][]hclsyntax.ObjectConsItem
}

// For one word, this many expressions are visited, and this many keys found.
const (
	maxVisits = 10_000
	maxFound  = 200
)

// spent reports whether the work for one word has reached a limit.
func (r *Resolver) spent() bool { return r.budget < 0 || r.onSource == nil && len(r.found) >= maxFound }

// endsAt reports whether a search for a symbol is over, with path left to follow. A search for sources goes on into the value.
func (r *Resolver) endsAt(path hcl.Traversal) bool { return len(path) == 0 && r.onSource == nil }

// NewResolver returns a resolver for one request.
func NewResolver(s *analysis.Snapshot) *Resolver {
	return &Resolver{
		snapshot:   s,
		callers:    map[string][]string{},
		callees:    map[*config.Node]*config.Module{},
		renderings: map[string][]Rendering{},
		tests:      map[*syntax.File][]Scope{},
		objects:    map[*hclsyntax.ObjectConsExpr]map[string][]hclsyntax.ObjectConsItem{},
	}
}

// Symbols returns what a word names, each once.
func (r *Resolver) Symbols(o Occurrence) []Symbol {
	var symbols []Symbol
	seen := map[symbolKey]bool{}
	for _, found := range r.resolve(o.Scope, o.Word) {
		if !seen[found.key()] {
			seen[found.key()] = true
			symbols = append(symbols, found)
		}
	}
	return symbols
}

// Nearest is like Symbols, but for a step that is written nowhere, such as a
// computed attribute, it goes back to the last that is. It also returns that step's name.
func (r *Resolver) Nearest(o Occurrence) ([]Symbol, string) {
	w := *o.Word
	for ; ; w.step-- {
		if w.InReference() {
			w.Name = nameOf(w.chain.steps[w.step])
		}
		symbols := r.Symbols(Occurrence{o.Scope, &w})
		if len(symbols) > 0 || w.Role != Reads || w.step == 0 {
			return symbols, w.Name
		}
	}
}

// Declared returns the symbol of a declaration.
func Declared(n *config.Node) Symbol {
	name := n.Name
	at := n.NameRange
	if n.Kind == config.Provider && aliasOf(n.Block) != nil {
		_, name, _ = strings.Cut(n.ProviderName, ".")
		at = aliasOf(n.Block).Range()
	}
	return Symbol{Target: Of(n).Target(name, at, n.Range), Node: n}
}

// Callee returns the module that a call refers to. It returns nil if that is not here, or if call is nil.
func (r *Resolver) Callee(call *config.Node) *config.Module {
	module, ok := r.callees[call]
	if !ok && call != nil && call.File.Kind == syntax.Config {
		module = r.snapshot.Callee(call)
		r.callees[call] = module
	}
	return module
}

// resolve returns what a word names. The result is valid until the next call.
func (r *Resolver) resolve(at Scope, w *Word) []Symbol {
	r.found = r.found[:0]
	r.budget = maxVisits
	switch w.Role {
	case Declares, Selects:
		r.address(at, w.Address, nil)
	case Binds:
		r.loop(at, w.loops.lookup(w.Name))
	case Reads, Leads:
		upToWord := *w.chain
		upToWord.steps = upToWord.steps[:w.step+1]
		r.chain(at, upToWord, nil)
	case Sets:
		r.input(at, w.chain.steps)
	}
	// A key that no type declares, and a variable that only a test has, name themselves.
	setsOwnName := w.Role == Sets && (!w.SetsVariable() || at.File.Kind == syntax.Test)
	if len(r.found) == 0 && (w.Role == Defines || setsOwnName) {
		name := at.span(w.Start, w.End)
		r.found = append(r.found, Symbol{Target: Target{name, name}})
	}
	return r.found
}

func (r *Resolver) loop(at Scope, b *Binding) {
	name := at.span(b.start, b.end)
	r.found = append(r.found, Symbol{Target: Target{name, name}, Loop: b, Private: true})
}

func (r *Resolver) declaration(n *config.Node) { r.found = append(r.found, Declared(n)) }

// reference follows a chain that starts with a name.
func (r *Resolver) reference(at Scope, c chain) {
	path := c.steps
	root := path.RootName()
	if b := at.Loops.lookup(root); b != nil {
		r.throughLoop(at, b, path[1:])
		return
	}
	if at.File.Kind == syntax.Plain {
		for _, call := range r.RenderingsOf(at.File) {
			r.follow(call.Scope, call.Variables, prepend(hcl.TraverseAttr{Name: root}, path[1:]))
		}
		return
	}
	address, length := AddressOf(at.File.Kind, path)
	switch {
	case address == "", r.inTerragrunt(at, path):
	case root == "each" || root == "count":
		r.repetition(at, address, path[length:])
	case c.isAddress && root == "module" && len(path) > length:
		r.nested(r.Callee(lookup(r.ModuleOf(at), address)), path[length:])
	default:
		r.address(at, address, path[length:])
	}
}

// throughLoop follows a path from a loop variable into its collection.
func (r *Resolver) throughLoop(at Scope, b *Binding, path hcl.Traversal) {
	if r.endsAt(path) {
		r.loop(at, b)
		return
	}
	at.Loops = b.around
	if inner, ok := b.element(path); ok {
		r.follow(at, b.collection, inner)
	} else {
		r.opaque(at)
	}
}

// nested follows the part of an address that lies inside a module call:
//
//	moved { to = module.network[0].aws_vpc.main }
func (r *Resolver) nested(callee *config.Module, path hcl.Traversal) {
	if _, keyed := path[0].(hcl.TraverseIndex); keyed {
		path = path[1:]
	}
	if callee != nil && len(callee.Files) > 0 && len(path) > 0 {
		steps := prepend(hcl.TraverseRoot{Name: nameOf(path[0])}, path[1:])
		r.reference(Scope{File: callee.Files[0], Module: callee}, chain{steps: steps, isAddress: true})
	}
}

// repetition leads from each and count to the argument that makes the instances.
func (r *Resolver) repetition(at Scope, address string, path hcl.Traversal) {
	name, _, _ := strings.Cut(address, ".")
	attr := repetitionOf(at.Top, name)
	switch {
	case attr == nil:
	case r.endsAt(path):
		r.found = append(r.found, Symbol{Target: at.Target(attr.Name, attr.NameRange, attr.SrcRange), Private: true})
	case address == "each.value":
		at.Loops = nil
		r.follow(at, attr.Expr, prepend(anyElement, path))
	default:
		r.opaque(at)
	}
}

// address follows a path from the declaration with that address.
func (r *Resolver) address(at Scope, address string, path hcl.Traversal) {
	n := lookup(r.ModuleOf(at), address)
	if n == nil && at.File.Kind == syntax.Config {
		// A Terragrunt unit may add the declaration to the module.
		for _, top := range r.snapshot.TopsOf(at.File.Dir()) {
			n = cmp.Or(n, top.Lookup(address))
		}
	}
	switch {
	case n != nil:
		r.enter(n, path)
	case at.File.Kind == syntax.Test:
		r.testAddress(at, address, path)
	case strings.HasPrefix(address, providerRow.Prefix) && at.Module != nil:
		// A configuration that the caller passes in, or that is left empty, has no block.
		name, _, _ := strings.Cut(strings.TrimPrefix(address, providerRow.Prefix), ".")
		for _, settings := range at.Module.All(config.Settings) {
			for _, block := range settings.Nested("required_providers") {
				r.body(Of(settings), block.Body, hcl.Traversal{hcl.TraverseAttr{Name: name}})
			}
		}
	}
}

// input finds the variable that an argument sets, or the attribute of its type that a key sets.
func (r *Resolver) input(at Scope, path hcl.Traversal) {
	for _, module := range r.Receivers(at) {
		switch variable := lookup(module, "var."+path.RootName()); {
		case variable == nil:
		case len(path) == 1:
			r.declaration(variable)
		default:
			r.constraint(Of(variable), syntax.Argument(variable.Block.Body, "type"), path[1:])
		}
	}
}

// Receivers returns the modules whose variables are set in a scope. Some may be nil.
func (r *Resolver) Receivers(at Scope) []*config.Module {
	switch {
	case at.File.Kind == syntax.Generic:
		return r.modulesRunBy(at.File)
	case at.File.Kind == syntax.Config && at.Top.Type == "module":
		return []*config.Module{r.Callee(lookup(at.Module, "module."+strings.Join(at.Top.Labels, ".")))}
	case at.File.Kind == syntax.Test && at.Top.Type == "variables":
		modules := []*config.Module{at.Module}
		for _, block := range r.blocksOf(at) {
			if module := r.ModuleOf(block); !slices.Contains(modules, module) {
				modules = append(modules, module)
			}
		}
		return modules
	}
	return []*config.Module{r.ModuleOf(at)}
}
