package scope

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/syntax"
)

// AddressOf is [config.Target] for a reference in a file of some kind. A test can also name outputs and checks:
//
//	expect_failures = [output.id, check.health]
func AddressOf(kind syntax.Kind, reference hcl.Traversal) (address string, steps int) {
	address, steps = config.Target(reference)
	if root := reference.RootName(); kind == syntax.Test && (root == "output" || root == "check") {
		address = strings.Replace(address, ".", ":", 1)
	}
	return address, steps
}

// Referent returns the declaration that x, an expression in n, refers to, and the number of
// steps that spell its address. It returns nil for a loop variable, and for what is no reference.
func Referent(n *config.Node, x hclsyntax.Expression) (target *config.Node, steps int) {
	traversal, _ := x.(*hclsyntax.ScopeTraversalExpr)
	ref := n.RefOf(traversal)
	if ref == nil {
		return nil, 0
	}
	return n.Module.Lookup(ref.Target), ref.Steps
}

// Visibility says which declarations of its module an expression can name.
type Visibility struct {
	kind              syntax.Kind
	inAssert, inCheck bool
}

// VisibleIn returns the visibility inside some nested blocks, in a file of some kind.
func VisibleIn(kind syntax.Kind, blocks []Heading) Visibility {
	within := func(blockType string) bool {
		return slices.ContainsFunc(blocks, func(h Heading) bool { return h.Type == blockType })
	}
	return Visibility{kind: kind, inAssert: within("assert"), inCheck: within("check")}
}

// Reference returns the text that names a declaration, if any can.
func (v Visibility) Reference(n *config.Node) (string, bool) {
	// Outside its assertions, a test sees only variables.
	seesModule := v.kind == syntax.Config || v.kind == syntax.Test && v.inAssert
	switch n.Kind {
	case config.Variable:
		return n.Address, v.kind != syntax.Plain
	case config.Output:
		if v.kind == syntax.Test && v.inAssert {
			return n.Title(), true
		}
	case config.Local, config.Resource, config.Call:
		// A data source in a check block is hidden from the rest of the module.
		return n.Address, seesModule && (!n.Advisory || v.inCheck)
	}
	return "", false
}

// lookup returns the declaration with an address, or nil. m may be nil.
func lookup(m *config.Module, address string) *config.Node {
	if m == nil {
		return nil
	}
	return m.Lookup(address)
}
