package config

import (
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/syntax"
)

// Needs returns the declarations, such as its arguments, that one output of a module call depends on. For "" it is the whole call.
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
	// through visits target. If that is a call, it goes on to the arguments behind an output, or behind all for "".
	through := func(target *Node, output string) {
		visit(target)
		if target.Kind != Call {
			return
		}
		arguments := target.Children
		if needs == nil {
			arguments = arguments[max(0, len(arguments)-1):]
		} else {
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
		// module.m[0].id needs one output. With module.m[count.index].id, Terraform waits for the whole call.
		output := ""
		if use := n.Uses[i]; target.Kind == Call && (use.Via == Direct || use.Via == StaticKey) {
			output = use.Narrowed(target.Decl).Attr
		}
		through(target, output)
	}
	if n.Block == nil {
		return
	}
	for i := range n.Refs {
		ref := &n.Refs[i]
		if ref.Role == ForValue {
			continue
		}
		// A trigger that names its own resource is a matter of instances.
		isOrdered := ref.Role == ForOrder || n.IsTrigger(*ref) && ref.Target != n.Address
		if target := n.Module.Lookup(ref.Target); isOrdered && target != nil {
			through(target, ref.Output())
		}
	}
}

// IsTrigger reports whether a reference of the declaration is in its replace_triggered_by.
func (d *Decl) IsTrigger(ref Ref) bool {
	return ref.Role == ForName && d.Kind == Resource && slices.ContainsFunc(d.Nested("lifecycle"), func(lifecycle *hclsyntax.Block) bool {
		triggers := syntax.Argument(lifecycle.Body, "replace_triggered_by")
		return triggers != nil && triggers.Range().Overlaps(ref.Expr.SrcRange)
	})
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

// order is what follows from a module's graph. closure is by the index of a node.
type order struct {
	once     sync.Once
	mayCycle bool
	closure  []digest.Hash
}

// MayCycle reports whether there would be a cycle if each output needed all the arguments of its call.
func (m *Module) MayCycle() bool { return m.ordered().mayCycle }

// Cycles returns the sets of declarations that need each other, each in the order of the files.
// edges is like [Node.Edges].
func (m *Module) Cycles(edges func(n *Node, visit func(*Node))) (cycles [][]*Node) {
	m.components(edges, func(component []*Node, cyclic bool) {
		if cyclic {
			cycles = append(cycles, sorted(component))
		}
	})
	return cycles
}

// Closure returns a hash of the node's text and of all that it needs in its module.
func (n *Node) Closure() digest.Hash { return n.Module.ordered().closure[n.Index] }

func (m *Module) ordered() *order {
	o := &m.order
	o.once.Do(func() {
		o.closure = make([]digest.Hash, len(m.Nodes))
		var hash digest.Hash
		mix := func(dep *Node) { hash = hash.Mix(o.closure[dep.Index]) }
		m.components(allEdges, func(component []*Node, cyclic bool) {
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
	})
	return o
}

func allEdges(n *Node, visit func(*Node)) { n.Edges(nil, visit) }

func sorted(nodes []*Node) []*Node {
	return slices.SortedFunc(slices.Values(nodes), func(a, b *Node) int { return a.Index - b.Index })
}

// components yields the strongly connected components, those that are needed first.
func (m *Module) components(edges func(*Node, func(*Node)), yield func(component []*Node, cyclic bool)) {
	t := &tarjan{edges: edges, yield: yield, number: make([]int32, len(m.Nodes))}
	t.onEdge = t.visit
	for _, n := range m.Nodes {
		t.visit(n)
	}
}

// tarjan is one run of Tarjan's algorithm.
type tarjan struct {
	edges func(*Node, func(*Node))
	yield func(component []*Node, cyclic bool)
	// onEdge is visit, bound once so that each node does not allocate it.
	onEdge func(*Node)
	// number gives each node's turn, by its index. It is 0 before the visit, and finished once its component is yielded.
	number  []int32
	visited int32
	stack   []*Node
	current frame
}

// finished is above any turn, so that an edge into a complete component lowers nothing.
const finished = 1 << 30

// frame is the state of the node whose edges are being followed.
type frame struct {
	node *Node
	// low is the earliest turn that it reaches.
	low         int32
	needsItself bool
}

func (t *tarjan) visit(n *Node) {
	if turn := t.number[n.Index]; turn != 0 {
		t.current.low = min(t.current.low, turn)
		t.current.needsItself = t.current.needsItself || n == t.current.node
		return
	}
	t.visited++
	turn := t.visited
	t.number[n.Index] = turn
	start := len(t.stack)
	t.stack = append(t.stack, n)

	outer := t.current
	t.current = frame{node: n, low: turn}
	t.edges(n, t.onEdge)
	if t.current.low == turn {
		component := t.stack[start:]
		t.yield(component, t.current.needsItself || len(component) > 1)
		for _, member := range component {
			t.number[member.Index] = finished
		}
		t.stack = t.stack[:start]
	}
	outer.low = min(outer.low, t.current.low)
	t.current = outer
}
