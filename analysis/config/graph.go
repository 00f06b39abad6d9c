package config

import (
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/syntax"
)

// Needs returns the arguments of a module call that one of its outputs depends on.
type Needs func(call *Node, output string) []*Node

// Edges calls visit for each declaration that Terraform evaluates before n.
// With no needs, an output depends on all the arguments of its call.
func (n *Node) Edges(needs Needs, visit func(*Node)) {
	if n.Parent != nil {
		visit(n.Parent)
	}
	// With no needs the arguments form a chain, so that one edge reaches them all.
	if needs == nil && n.previous != nil {
		visit(n.previous)
	}
	through := func(target *Node, output string) {
		if visit(target); target.Kind != Call {
			return
		}
		arguments := target.Children
		if needs == nil {
			arguments = arguments[max(0, len(arguments)-1):]
		} else if output != "" {
			arguments = needs(target, output)
		}
		for _, argument := range arguments {
			visit(argument)
		}
	}
	for i, target := range n.Deps {
		if target == nil {
			continue
		}
		output := ""
		if use := n.Uses[i]; target.Kind == Call && (use.Via == Direct || use.Via == StaticKey) {
			output = use.Narrowed(target.Decl).Attr
		}
		through(target, output)
	}
	if n.Block == nil || n.Block.Body.Attributes["depends_on"] == nil {
		return
	}
	for _, ref := range n.Refs {
		if target := n.Module.Lookup(ref.Target); ref.Role == ForOrder && target != nil {
			through(target, ref.Output())
		}
	}
}

// Output returns the output that a reference to a module call names, or "".
func (r Ref) Output() string {
	for _, step := range r.Expr.Traversal[min(r.Steps, len(r.Expr.Traversal)):] {
		if _, keyed := step.(hcl.TraverseIndex); !keyed {
			name, _ := syntax.StepName(step)
			return name
		}
	}
	return ""
}

type order struct {
	once     sync.Once
	mayCycle bool
	closure  []digest.Hash
	surface  digest.Hash
}

// MayCycle reports whether there would be a cycle if each output needed all the arguments of its call.
func (m *Module) MayCycle() bool { return m.ordered().mayCycle }

// Cycles returns the sets of declarations that need each other, each in the order of the files.
func (m *Module) Cycles(needs Needs) (cycles [][]*Node) {
	m.components(needs, func(component []*Node, cyclic bool) {
		if cyclic {
			cycles = append(cycles, sorted(component))
		}
	})
	return cycles
}

// Closure returns a hash of the node's text and of all that it needs in its module.
func (n *Node) Closure() digest.Hash { return n.Module.ordered().closure[n.Index] }

// Surface changes with all that the module's callers can see without evaluating it:
// its variables, its outputs, and what each of these needs.
func (m *Module) Surface() digest.Hash { return m.ordered().surface }

func (m *Module) ordered() *order {
	o := &m.order
	o.once.Do(func() {
		o.closure = make([]digest.Hash, len(m.Nodes))
		var hash digest.Hash
		mix := func(dep *Node) { hash = hash.Mix(o.closure[dep.Index]) }
		m.components(nil, func(component []*Node, cyclic bool) {
			hash = digest.Hash{}
			for _, n := range component {
				hash = hash.Mix(n.Hash)
				n.Edges(nil, mix)
			}
			for _, n := range component {
				o.closure[n.Index] = hash
			}
			o.mayCycle = o.mayCycle || cyclic
		})
		o.surface = o.surface.Bool(m.Incomplete).Bool(len(m.Files) > 0)
		for _, n := range m.Nodes {
			if n.Kind == Variable || n.Kind == Output {
				o.surface = o.surface.Mix(o.closure[n.Index])
			}
		}
	})
	return o
}

func sorted(nodes []*Node) []*Node {
	return slices.SortedFunc(slices.Values(nodes), func(a, b *Node) int { return a.Index - b.Index })
}

// components yields the strongly connected components, those that are needed first, by Tarjan's algorithm.
func (m *Module) components(needs Needs, yield func(component []*Node, cyclic bool)) {
	const done = 1 << 30
	number := make([]int32, len(m.Nodes))
	var stack []*Node
	var next, low int32
	var current *Node
	var loops bool
	var visit func(*Node)
	visit = func(n *Node) {
		if number[n.Index] != 0 {
			low, loops = min(low, number[n.Index]), loops || n == current
			return
		}
		outer, outerLow, outerLoops := current, low, loops
		next++
		own, start := next, len(stack)
		number[n.Index], current, low, loops = own, n, own, false
		stack = append(stack, n)
		n.Edges(needs, visit)
		if low == own {
			component := stack[start:]
			yield(component, loops || len(component) > 1)
			for _, member := range component {
				number[member.Index] = done
			}
			stack = stack[:start]
		}
		current, low, loops = outer, min(low, outerLow), outerLoops
	}
	for _, n := range m.Nodes {
		visit(n)
	}
}
