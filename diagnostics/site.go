package diagnostics

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/syntax"
)

// site is a part of a declaration's tree, with the parts that hold it. Its path ends with the part itself.
type site struct {
	n    *config.Node
	path []hclsyntax.Node
}

// sitesOf returns the tightest part that covers each range, or else the declaration. One walk serves them all.
func sitesOf(n *config.Node, ranges []hcl.Range) []site {
	sites, order := make([]site, len(ranges)), make([]int, len(ranges))
	for i := range ranges {
		sites[i], order[i] = site{n, []hclsyntax.Node{n.Syntax()}}, i
	}
	slices.SortFunc(order, func(a, b int) int { return ranges[a].Start.Byte - ranges[b].Start.Byte })
	syntax.Walk(n.Syntax(), func(path []hclsyntax.Node) {
		node := path[len(path)-1]
		if !isPart(node) {
			return
		}
		r, here := node.Range(), site{}
		from, _ := slices.BinarySearchFunc(order, r.Start.Byte, func(i, start int) int { return ranges[i].Start.Byte - start })
		for _, i := range order[from:] {
			if ranges[i].Start.Byte > r.End.Byte {
				break
			}
			if best := sites[i].node().Range(); ranges[i].End.Byte <= r.End.Byte && ranges[i].Filename == r.Filename && r.End.Byte-r.Start.Byte <= best.End.Byte-best.Start.Byte {
				if here.n == nil {
					here = newSite(n, path)
				}
				sites[i] = here
			}
		}
	})
	return sites
}

// newSite keeps a path of [syntax.Walk].
func newSite(n *config.Node, path []hclsyntax.Node) site {
	return site{n, slices.DeleteFunc(slices.Clone(path), func(node hclsyntax.Node) bool { return !isPart(node) })}
}

// isPart reports whether a node is a block, an argument or an expression with text of its own.
func isPart(node hclsyntax.Node) bool {
	switch node.(type) {
	case *hclsyntax.Block, *hclsyntax.Attribute, hclsyntax.Expression:
		_, item := node.(*hclsyntax.AnonSymbolExpr)
		return !item
	}
	return false
}

// valueOf returns the value of a local, an argument or an output.
func valueOf(n *config.Node) site { return site{n, []hclsyntax.Node{n.Syntax(), n.Expr}} }

func (p site) node() hclsyntax.Node { return p.path[len(p.path)-1] }
func (p site) span() syntax.Span    { return p.n.Span(p.node().Range()) }
func (p site) text() string         { return p.span().Text() }

func (p site) down(child hclsyntax.Node) site {
	return site{p.n, append(slices.Clip(p.path), child)}
}

// up returns the part that holds this one. The top holds itself.
func (p site) up() site { return site{p.n, p.path[:max(1, len(p.path)-1)]} }

// expr returns the expression inside any parentheses and "${…}", or nil for an argument or a block.
func (p site) expr() hclsyntax.Expression {
	x, _ := p.node().(hclsyntax.Expression)
	return syntax.Unwrap(x)
}

// inner goes inside any parentheses and "${…}".
func (p site) inner() site {
	switch x := p.node().(type) {
	case *hclsyntax.ParenthesesExpr:
		return p.down(x.Expression).inner()
	case *hclsyntax.TemplateWrapExpr:
		return p.down(x.Wrapped).inner()
	}
	return p
}

// outer takes in any parentheses and "${…}" around an expression.
func (p site) outer() site {
	for len(p.path) > 1 && p.up().expr() == p.expr() {
		p = p.up()
	}
	return p
}

// call returns the expression if it is a call of one of these functions, without "...".
func (p site) call(names ...string) *hclsyntax.FunctionCallExpr {
	if call, ok := p.expr().(*hclsyntax.FunctionCallExpr); ok && !call.ExpandFinal && slices.Contains(names, funcs.Name(call.Name)) {
		return call
	}
	return nil
}

// argumentOf returns the call of a function that has the expression as its argument i.
func (p site) argumentOf(name string, i int) *hclsyntax.FunctionCallExpr {
	p = p.outer()
	if call := p.up().call(name); call != nil && i < len(call.Args) && call.Args[i] == p.node() {
		return call
	}
	return nil
}

// inCall reports whether the expression lies anywhere in the arguments of one of these functions.
func (p site) inCall(names ...string) bool {
	return slices.ContainsFunc(p.path[:len(p.path)-1], func(node hclsyntax.Node) bool {
		call, ok := node.(*hclsyntax.FunctionCallExpr)
		return ok && slices.Contains(names, funcs.Name(call.Name))
	})
}

// loopVariables returns the names that the for expressions around the expression bind.
func (p site) loopVariables() []string {
	var names []string
	for i, node := range p.path[:len(p.path)-1] {
		loop, ok := node.(*hclsyntax.ForExpr)
		if !ok || p.path[i+1] == loop.CollExpr {
			continue
		}
		names = append(names, loop.ValVar)
		if loop.KeyVar != "" {
			names = append(names, loop.KeyVar)
		}
	}
	return names
}

// iterators returns those of the dynamic blocks around the expression, the innermost first.
func (p site) iterators() []string {
	var names []string
	for _, node := range slices.Backward(p.path) {
		if block, ok := node.(*hclsyntax.Block); ok && block.Type == "dynamic" {
			names = append(names, config.Iterator(block))
		}
	}
	return names
}

// followed reports whether an index, an attribute or a splat comes right after the expression.
func (p site) followed() bool {
	switch parent := p.up().node().(type) {
	case *hclsyntax.IndexExpr:
		return parent.Collection == p.node()
	case *hclsyntax.RelativeTraversalExpr:
		return parent.Source == p.node()
	case *hclsyntax.SplatExpr:
		return parent.Source == p.node()
	}
	return false
}

// tight reports whether a conditional needs parentheses in this place, to parse or to read well.
func (p site) tight() bool {
	switch parent := p.up().node().(type) {
	case *hclsyntax.BinaryOpExpr, *hclsyntax.UnaryOpExpr, *hclsyntax.ConditionalExpr, *hclsyntax.ObjectConsKeyExpr, *hclsyntax.ForExpr:
		return true
	case *hclsyntax.FunctionCallExpr:
		return parent.ExpandFinal
	}
	return p.followed()
}

// primary reports whether the expression means the same with an operator or a step beside it.
func (p site) primary() bool {
	switch p.node().(type) {
	case *hclsyntax.ConditionalExpr, *hclsyntax.BinaryOpExpr, *hclsyntax.UnaryOpExpr, *hclsyntax.SplatExpr:
		return false
	}
	return true
}

// operand returns the text of the expression in a form that can stand anywhere.
func (p site) operand() string {
	if text := p.inner().text(); p.inner().primary() && !breaksLine(text) {
		return text
	}
	return "(" + p.inner().text() + ")"
}

// reference returns the declaration that the expression refers to, if it is a reference, and the steps after its name.
func (p site) reference() (*config.Node, hcl.Traversal) {
	x, ok := p.expr().(*hclsyntax.ScopeTraversalExpr)
	if !ok {
		return nil, nil
	}
	ref := p.n.RefOf(x)
	if ref == nil || ref.Target == "" {
		return nil, nil
	}
	return p.n.Module.Lookup(ref.Target), x.Traversal[ref.Steps:]
}

// repeated returns the resource or module call with count or for_each that the expression names as a whole, or nil.
func (p site) repeated() *config.Node {
	if target, rest := p.reference(); target != nil && len(rest) == 0 && target.Repeated() && !target.Broken {
		return target
	}
	return nil
}

// instances is a splat that reads the same member of each instance of a block with count.
type instances struct {
	of *config.Node
	// steps follow the splat, and suffix is their text.
	steps  hcl.Traversal
	suffix string
	// old says that it is written .* and not [*].
	old bool
}

func (p site) instances() (instances, bool) {
	splat, ok := p.expr().(*hclsyntax.SplatExpr)
	if !ok {
		return instances{}, false
	}
	marker := p.n.Span(splat.MarkerRange)
	found := instances{of: p.down(splat.Source).repeated(), old: strings.HasPrefix(marker.Text(), ".")}
	if each, ok := splat.Each.(*hclsyntax.RelativeTraversalExpr); ok && each.Source == splat.Item {
		found.steps, found.suffix = each.Traversal, marker.File.Text[marker.End:p.inner().span().End]
	} else if splat.Each != splat.Item {
		return instances{}, false
	}
	return found, found.of != nil && found.of.Count != nil && !strings.Contains(found.suffix, "\n") && !strings.Contains(found.suffix, "/*")
}

// mayFail reports whether the splat can fail for one instance and not for another, as x.*.tags.Name can.
func (i instances) mayFail() bool { return len(i.steps) > 1 }

// pick returns the text that reads the member of one instance.
func (i instances) pick(key string) string { return i.of.Address + "[" + key + "]" + i.suffix }

func isNumber(v cty.Value, n int64) bool { return v.RawEquals(cty.NumberIntVal(n)) }
