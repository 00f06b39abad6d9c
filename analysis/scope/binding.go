package scope

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Binding is a loop variable, or the iterator of a dynamic block. It also
// stands for all the variables in scope where it is the innermost. Nil is none.
type Binding struct {
	// Dynamic is the block of an iterator, and nil for a loop variable.
	Dynamic *hclsyntax.Block

	name       string
	start, end int
	// collection is nil for a key. It is read with the variables of around, those outside the loop.
	collection hclsyntax.Expression
	around     *Binding
	// outer is the next variable in scope.
	outer *Binding
}

// Sees reports whether other is among the variables in scope, hidden or not.
func (b *Binding) Sees(other *Binding) bool {
	for b != nil && b.start != other.start {
		b = b.outer
	}
	return b != nil
}

// bind returns the scope inside a for expression.
func (b *Binding) bind(loop *hclsyntax.ForExpr) *Binding {
	outer := b
	if loop.KeyVar != "" {
		outer = &Binding{name: loop.KeyVar, outer: b}
	}
	return &Binding{name: loop.ValVar, collection: loop.CollExpr, around: b, outer: outer}
}

func (b *Binding) lookup(name string) *Binding {
	for b != nil && b.name != name {
		b = b.outer
	}
	return b
}

// element returns the path into the collection that stands for a path into the variable.
func (b *Binding) element(path hcl.Traversal) (hcl.Traversal, bool) {
	if b.Dynamic != nil {
		if len(path) == 0 || nameOf(path[0]) != "value" {
			return nil, false
		}
		path = path[1:]
	}
	return prepend(anyElement, path), b.collection != nil
}
