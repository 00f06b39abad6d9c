package syntax

import (
	"cmp"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Attributes returns the arguments of a body in the order of the text.
func Attributes(body *hclsyntax.Body) []*hclsyntax.Attribute {
	return slices.SortedFunc(maps.Values(body.Attributes), func(a, b *hclsyntax.Attribute) int {
		return cmp.Or(a.SrcRange.Start.Byte-b.SrcRange.Start.Byte, cmp.Compare(a.Name, b.Name))
	})
}

// Argument returns the expression of an argument of body, or nil.
func Argument(body *hclsyntax.Body, name string) hclsyntax.Expression {
	if attr := body.Attributes[name]; attr != nil {
		return attr.Expr
	}
	return nil
}

// Walk visits root and all below it, parents first. Path ends with the node
// visited, and is valid only during the call. The name of an object key is
// not visited, and the body of a for expression is under a ChildScope.
func Walk(root hclsyntax.Node, visit func(path []hclsyntax.Node)) {
	_ = hclsyntax.Walk(root, &walker{visit: visit})
}

type walker struct {
	path  []hclsyntax.Node
	visit func([]hclsyntax.Node)
}

func (w *walker) Enter(node hclsyntax.Node) hcl.Diagnostics {
	w.path = append(w.path, node)
	w.visit(w.path)
	return nil
}

func (w *walker) Exit(hclsyntax.Node) hcl.Diagnostics {
	w.path = w.path[:len(w.path)-1]
	return nil
}

// PathTo returns the blocks, arguments and expressions under root that cover a
// range of bytes, from the outermost to the tightest.
func PathTo(root hclsyntax.Node, start, end int) []hclsyntax.Node {
	covers := func(node hclsyntax.Node) bool {
		r := node.Range()
		return r.Start.Byte <= start && end <= r.End.Byte
	}
	// hcl's walk can't skip a subtree, so blocks are searched here.
	switch root := root.(type) {
	case *hclsyntax.Block:
		if inner := PathTo(root.Body, start, end); inner != nil || covers(root) {
			return append([]hclsyntax.Node{root}, inner...)
		}
		return nil
	case *hclsyntax.Body:
		for _, attr := range root.Attributes {
			if covers(attr) {
				return PathTo(attr, start, end)
			}
		}
		if i := slices.IndexFunc(root.Blocks, func(block *hclsyntax.Block) bool { return covers(block) }); i >= 0 {
			return PathTo(root.Blocks[i], start, end)
		}
		return nil
	}
	var best []hclsyntax.Node
	size := 0
	Walk(root, func(path []hclsyntax.Node) {
		node := path[len(path)-1]
		if isGrouping(node) {
			return
		}
		r := node.Range()
		if n := r.End.Byte - r.Start.Byte; covers(node) && (best == nil || n <= size) {
			best = append(best[:0], path...)
			size = n
		}
	})
	return slices.DeleteFunc(best, isGrouping)
}

// isGrouping reports whether node is one of hcl's own, which has no text to point at.
func isGrouping(node hclsyntax.Node) bool {
	switch node.(type) {
	case hclsyntax.Attributes, hclsyntax.Blocks, hclsyntax.ChildScope, *hclsyntax.Body, *hclsyntax.AnonSymbolExpr:
		return true
	}
	return false
}

// Unwrap returns the expression inside parentheses and "${…}".
func Unwrap(expr hclsyntax.Expression) hclsyntax.Expression {
	for {
		switch e := expr.(type) {
		case *hclsyntax.ParenthesesExpr:
			expr = e.Expression
		case *hclsyntax.TemplateWrapExpr:
			expr = e.Wrapped
		default:
			return expr
		}
	}
}

// Literal returns the value of a number, bool, null or plain string.
func Literal(expr hclsyntax.Expression) (cty.Value, bool) {
	switch e := Unwrap(expr).(type) {
	case *hclsyntax.LiteralValueExpr:
		return e.Val, e.Val.IsKnown()
	case *hclsyntax.TemplateExpr:
		if len(e.Parts) == 1 {
			if part, ok := e.Parts[0].(*hclsyntax.LiteralValueExpr); ok && part.Val.Type() == cty.String {
				return part.Val, part.Val.IsKnown()
			}
		}
		for _, part := range e.Parts {
			if literal, ok := part.(*hclsyntax.LiteralValueExpr); !ok || literal.Val.Type() != cty.String {
				return cty.NilVal, false
			}
		}
		v, diags := e.Value(nil)
		return v, !diags.HasErrors() && v.IsKnown()
	}
	return cty.NilVal, false
}

// String returns the value of a plain string.
func String(expr hclsyntax.Expression) (string, bool) {
	if v, ok := Literal(expr); ok && v.Type() == cty.String && !v.IsNull() {
		return v.AsString(), true
	}
	return "", false
}

// StepName returns the name or string key that a step of a traversal reads.
func StepName(step hcl.Traverser) (string, bool) {
	switch s := step.(type) {
	case hcl.TraverseRoot:
		return s.Name, true
	case hcl.TraverseAttr:
		return s.Name, true
	case hcl.TraverseIndex:
		if s.Key.Type() == cty.String && s.Key.IsKnown() && !s.Key.IsNull() {
			return s.Key.AsString(), true
		}
	}
	return "", false
}

// KeyName returns the name of an object key that is a word or a plain string.
func KeyName(key hclsyntax.Expression) (string, bool) {
	if wrapper, ok := key.(*hclsyntax.ObjectConsKeyExpr); ok {
		if name := hcl.ExprAsKeyword(wrapper.Wrapped); name != "" && !wrapper.ForceNonLiteral {
			return name, true
		}
		key = wrapper.Wrapped
	}
	return String(key)
}

// IsIdentifier reports whether a text is a valid name. hcl's own test runs the lexer.
func IsIdentifier(text string) bool {
	for i := range len(text) {
		switch c := text[i]; {
		case c >= utf8.RuneSelf:
			return hclsyntax.ValidIdentifier(text)
		case c == '_', 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z':
		case c == '-', '0' <= c && c <= '9':
			if i == 0 {
				return false
			}
		default:
			return false
		}
	}
	return text != ""
}
