// Package form tells what the text of an expression shows for all inputs, and writes expressions back as text.
//
// It evaluates nothing, so what it says can prove a fix safe. Where it can't
// tell, it says so: a type is dynamic, a constant is not found. Its work for
// one question is bounded, so cycles end.
package form

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/syntax"
)

// Path leads from the top of a declaration to a block, an argument or an expression, and stands for that last node.
type Path struct {
	// Owner is the declaration. It is nil only in the zero Path.
	Owner *config.Node
	Nodes []hclsyntax.Node
}

// Top returns the path of a whole declaration.
func Top(n *config.Node) Path { return Path{n, []hclsyntax.Node{n.Syntax()}} }

// ValueOf returns the value of a local, an argument or an output.
func ValueOf(n *config.Node) Path { return Top(n).Down(n.Expr) }

// CountOf returns the count of a declaration that has one.
func CountOf(n *config.Node) Path { return Top(n).Down(n.Count) }

// NewPath copies nodes, which [syntax.Walk] gave and will write over.
func NewPath(n *config.Node, nodes []hclsyntax.Node) Path {
	return Path{n, slices.DeleteFunc(slices.Clone(nodes), func(node hclsyntax.Node) bool { return !hasOwnText(node) })}
}

// hasOwnText reports whether a node is a block, an argument or an expression that is written out.
func hasOwnText(node hclsyntax.Node) bool {
	switch node.(type) {
	case *hclsyntax.AnonSymbolExpr:
		return false
	case *hclsyntax.Block, *hclsyntax.Attribute, hclsyntax.Expression:
		return true
	}
	return false
}

// PathsTo returns the tightest node of n that covers each range, or else all of n. One walk serves them all.
func PathsTo(n *config.Node, ranges []hcl.Range) []Path {
	paths := make([]Path, len(ranges))
	byStart := make([]int, len(ranges))
	for i := range ranges {
		paths[i] = Top(n)
		byStart[i] = i
	}
	slices.SortFunc(byStart, func(a, b int) int { return ranges[a].Start.Byte - ranges[b].Start.Byte })
	size := func(r hcl.Range) int { return r.End.Byte - r.Start.Byte }
	syntax.Walk(n.Syntax(), func(nodes []hclsyntax.Node) {
		node := nodes[len(nodes)-1]
		if !hasOwnText(node) {
			return
		}
		var here Path
		r := node.Range()
		first, _ := slices.BinarySearchFunc(byStart, r.Start.Byte, func(i, start int) int { return ranges[i].Start.Byte - start })
		for _, i := range byStart[first:] {
			if ranges[i].Start.Byte > r.End.Byte {
				break
			}
			covers := ranges[i].End.Byte <= r.End.Byte && ranges[i].Filename == r.Filename
			if !covers || size(r) > size(paths[i].Last().Range()) {
				continue
			}
			if here.Owner == nil {
				here = NewPath(n, nodes)
			}
			paths[i] = here
		}
	})
	return paths
}

// Last returns the node that the path stands for.
func (p Path) Last() hclsyntax.Node { return p.Nodes[len(p.Nodes)-1] }

// Span returns the place of the last node.
func (p Path) Span() syntax.Span { return p.Owner.Span(p.Last().Range()) }

// Text returns the source of the last node.
func (p Path) Text() string { return p.Span().Text() }

// IsTop reports whether the path stands for the whole declaration.
func (p Path) IsTop() bool { return len(p.Nodes) == 1 }

// Down returns the path of a child of the last node.
func (p Path) Down(child hclsyntax.Node) Path {
	return Path{p.Owner, append(slices.Clip(p.Nodes), child)}
}

// Up returns the path of the node that holds the last one. The top holds itself.
func (p Path) Up() Path { return Path{p.Owner, p.Nodes[:max(1, len(p.Nodes)-1)]} }

// Expr returns the expression inside any parentheses and "${…}", or nil for an argument or a block.
func (p Path) Expr() hclsyntax.Expression {
	x, _ := p.Last().(hclsyntax.Expression)
	return syntax.Unwrap(x)
}

// Inner goes inside any parentheses and "${…}".
func (p Path) Inner() Path {
	switch x := p.Last().(type) {
	case *hclsyntax.ParenthesesExpr:
		return p.Down(x.Expression).Inner()
	case *hclsyntax.TemplateWrapExpr:
		return p.Down(x.Wrapped).Inner()
	}
	return p
}

// Outer takes in any parentheses and "${…}" around the expression.
func (p Path) Outer() Path {
	for !p.IsTop() && p.Up().Expr() == p.Expr() {
		p = p.Up()
	}
	return p
}

// Is reports whether a node has the type T.
func Is[T hclsyntax.Node](node hclsyntax.Node) bool {
	_, ok := node.(T)
	return ok
}

// Call returns the expression if it calls one of the functions, without "...". Otherwise it returns nil.
func (p Path) Call(functions ...string) *hclsyntax.FunctionCallExpr {
	call, ok := p.Expr().(*hclsyntax.FunctionCallExpr)
	if !ok || call.ExpandFinal || !slices.Contains(functions, funcs.Name(call.Name)) {
		return nil
	}
	return call
}

// OnlyArgument returns x if the expression is function(x).
func (p Path) OnlyArgument(function string) (Path, bool) {
	call := p.Call(function)
	if call == nil || len(call.Args) != 1 {
		return Path{}, false
	}
	return p.Down(call.Args[0]), true
}

// Separated returns x if the expression is function(separator, x), as in join(",", x).
func (p Path) Separated(function, separator string) (Path, bool) {
	call := p.Call(function)
	if call == nil || len(call.Args) != 2 {
		return Path{}, false
	}
	own, ok := syntax.String(call.Args[0])
	return p.Down(call.Args[1]), ok && own == separator
}

// ArgumentOf returns the call of function that has the expression as its argument i, or nil.
func (p Path) ArgumentOf(function string, i int) *hclsyntax.FunctionCallExpr {
	p = p.Outer()
	if call := p.Up().Call(function); call != nil && i < len(call.Args) && call.Args[i] == p.Last() {
		return call
	}
	return nil
}

// InCall reports whether the expression lies anywhere in the arguments of one of the functions.
func (p Path) InCall(functions ...string) bool {
	return slices.ContainsFunc(p.Nodes[:len(p.Nodes)-1], func(node hclsyntax.Node) bool {
		call, ok := node.(*hclsyntax.FunctionCallExpr)
		return ok && slices.Contains(functions, funcs.Name(call.Name))
	})
}

// IsFollowed reports whether an index, an attribute or a splat comes right after the expression.
func (p Path) IsFollowed() bool {
	switch parent := p.Up().Last().(type) {
	case *hclsyntax.IndexExpr:
		return parent.Collection == p.Last()
	case *hclsyntax.RelativeTraversalExpr:
		return parent.Source == p.Last()
	case *hclsyntax.SplatExpr:
		return parent.Source == p.Last()
	}
	return false
}

// MayBeSkipped reports whether a plan can pass although the expression fails.
// Even a branch that is not taken matters, since its type converts the other:
//
//	true ? [80] : list("")       # [80]
//	true ? [80] : tolist([""])   # ["80"]
func (p Path) MayBeSkipped() bool {
	return p.InCall("try", "can") || slices.ContainsFunc(p.Nodes, func(node hclsyntax.Node) bool {
		switch x := node.(type) {
		case *hclsyntax.BinaryOpExpr:
			return x.Op == hclsyntax.OpLogicalAnd || x.Op == hclsyntax.OpLogicalOr
		case *hclsyntax.ConditionalExpr:
			return true
		}
		return false
	})
}

// LoopVariables returns the names that the for expressions around the expression bind.
func (p Path) LoopVariables() []string {
	var names []string
	for i, node := range p.Nodes[:len(p.Nodes)-1] {
		loop, ok := node.(*hclsyntax.ForExpr)
		if !ok || p.Nodes[i+1] == loop.CollExpr {
			continue
		}
		names = append(names, loop.ValVar)
		if loop.KeyVar != "" {
			names = append(names, loop.KeyVar)
		}
	}
	return names
}

// Iterators returns those of the dynamic blocks around the expression, the innermost first.
func (p Path) Iterators() []string {
	var names []string
	for _, node := range slices.Backward(p.Nodes) {
		if block, ok := node.(*hclsyntax.Block); ok && block.Type == "dynamic" {
			names = append(names, config.Iterator(block))
		}
	}
	return names
}
