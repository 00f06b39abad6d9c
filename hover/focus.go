package hover

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/secret"
)

// focus is the expression whose value is wanted. It may be the first steps
// of a traversal: with the cursor on b in local.a.b.c, it is local.a.b.
type focus struct {
	expr hclsyntax.Expression
	// at starts where expr does.
	at hcl.Range
}

func whole(x hclsyntax.Expression) focus { return focus{x, x.Range()} }

// traversalOf returns the constant steps that an expression ends with, or nil.
func traversalOf(x hclsyntax.Expression) hcl.Traversal {
	switch x := x.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return x.Traversal
	case *hclsyntax.RelativeTraversalExpr:
		return x.Traversal
	}
	return nil
}

// focusOn cuts a traversal after the step that is hovered, but not within its first addressSteps.
// Any other expression stays whole.
func focusOn(x hclsyntax.Expression, hovered hcl.Range, addressSteps int) focus {
	steps := traversalOf(x)
	for i, step := range steps {
		end := step.SourceRange().End.Byte
		// A cursor at the end of a step is on the next one. A selection that ends there is not.
		reaches := hovered.End.Byte < end || !hovered.Empty() && hovered.End.Byte == end
		if reaches && i+1 >= addressSteps {
			return focus{x, hcl.RangeBetween(x.Range(), step.SourceRange())}
		}
	}
	return whole(x)
}

// is reports whether a tracer has come to the focus.
func (f focus) is(traced hclsyntax.Expression, at hcl.Range) bool {
	return traced == f.expr && at.End.Byte == f.at.End.Byte
}

// steps returns those of a reference that lie in the focus. It returns nil for any other expression.
func (f focus) steps() hcl.Traversal {
	reference, ok := f.expr.(*hclsyntax.ScopeTraversalExpr)
	if !ok {
		return nil
	}
	steps := reference.Traversal
	for len(steps) > 0 && steps[len(steps)-1].SourceRange().End.Byte > f.at.End.Byte {
		steps = steps[:len(steps)-1]
	}
	return steps
}

// secrecy returns the level that the focus has from the secret places around it, and from the names that it reads.
func (f focus) secrecy(places secret.Places) secret.Level {
	return max(places.LevelAt(f.at), secret.OfReference(f.expr, f.at))
}

func holds(outer, inner hcl.Range) bool {
	return outer.Start.Byte <= inner.Start.Byte && inner.End.Byte <= outer.End.Byte
}
