package scope

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/syntax"
)

// chain is a run of attributes, indexes and splats.
type chain struct {
	// base is what the steps start from. It is nil if the first is a name in scope.
	base  hclsyntax.Expression
	steps hcl.Traversal
	// isAddress says that module.m.x.y means a resource in m, and not an output.
	isAddress bool
}

// maxSteps bounds the paths that are followed.
const maxSteps = 64

// anyElement is a step by a key that is computed.
var anyElement hcl.Traverser = hcl.TraverseIndex{Key: cty.DynamicVal}

// unroll splits an expression into a chain. It calls computed, unless that is nil, with each key that is an expression.
func unroll(x hclsyntax.Expression, computed func(hclsyntax.Expression)) chain {
	// What follows a whole splat applies to its list, so it starts a new chain.
	from := func(source hclsyntax.Expression, steps ...hcl.Traverser) chain {
		c := chain{base: source}
		if _, splat := source.(*hclsyntax.SplatExpr); !splat {
			c = unroll(source, computed)
		}
		c.steps = append(c.steps, steps...)
		return c
	}
	switch x := x.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return chain{steps: slices.Clip(x.Traversal)}
	case *hclsyntax.RelativeTraversalExpr:
		return from(x.Source, x.Traversal...)
	case *hclsyntax.IndexExpr:
		if computed != nil {
			computed(x.Key)
		}
		return from(x.Collection, anyElement)
	case *hclsyntax.SplatExpr:
		c := from(x.Source, hcl.TraverseSplat{})
		each := unroll(x.Each, computed)
		// In x[*].a.*.b[0], the index follows a splat inside the splat.
		for {
			inner, ok := each.base.(*hclsyntax.SplatExpr)
			if !ok {
				break
			}
			each = unroll(inner, computed)
		}
		c.steps = append(c.steps, each.steps...)
		return c
	}
	return chain{base: x}
}

func prepend(step hcl.Traverser, path hcl.Traversal) hcl.Traversal {
	return append(append(make(hcl.Traversal, 0, len(path)+1), step), path...)
}

func nameOf(step hcl.Traverser) string {
	name, _ := syntax.StepName(step)
	return name
}

// extended returns the steps of the chain, and after them a path.
func (c chain) extended(path hcl.Traversal) hcl.Traversal {
	return append(slices.Clip(c.steps), path...)
}

func isSplat(step hcl.Traverser) bool {
	_, splat := step.(hcl.TraverseSplat)
	return splat
}

// IndexOf returns the number in a step such as [0].
func IndexOf(step hcl.Traverser) (int, bool) {
	index, ok := step.(hcl.TraverseIndex)
	if !ok || index.Key.Type() != cty.Number {
		return 0, false
	}
	if !index.Key.IsKnown() || index.Key.IsNull() {
		return 0, false
	}
	i, _ := index.Key.AsBigFloat().Int64()
	return int(i), true
}

// PastInstance drops, from a path into a resource or a module call, the step
// that picks an instance. A splat also applies to a single object.
func PastInstance(n *config.Node, path hcl.Traversal) hcl.Traversal {
	if len(path) == 0 {
		return nil
	}
	isIndex := n.Count != nil && nameOf(path[0]) == ""
	if isSplat(path[0]) || n.ForEach != nil || isIndex {
		return path[1:]
	}
	return path
}
