package secret

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// Inputs are the names of the sensitive variables that a Terragrunt file may set. Any local or key
// of such a name is a secret, since whole files of locals are commonly merged into the inputs.
type Inputs map[string]bool

// PlacesIn returns the places in a part of the file that have one of the names, or that read one.
// At the level [Named], an evaluator also conceals what is derived from them.
func (names Inputs) PlacesIn(tree hclsyntax.Node, level Level) Places {
	if len(names) == 0 {
		return nil
	}
	var places Places
	add := func(name string, x hclsyntax.Expression) {
		if names[name] {
			places = append(places, Place{x, level})
		}
	}
	syntax.Walk(tree, func(path []hclsyntax.Node) {
		switch node := path[len(path)-1].(type) {
		case *hclsyntax.Attribute:
			add(node.Name, node.Expr)
		case *hclsyntax.ObjectConsExpr:
			for _, item := range node.Items {
				name, _ := syntax.KeyName(item.KeyExpr)
				add(name, item.ValueExpr)
			}
		case *hclsyntax.ScopeTraversalExpr:
			for _, step := range node.Traversal {
				name, _ := syntax.StepName(step)
				add(name, node)
			}
		}
	})
	return places
}

// Hide returns a value for display, with all that is under one of the names marked as sensitive.
func (names Inputs) Hide(v cty.Value) cty.Value {
	if len(names) == 0 || !value.IsContainer(v) || v.Type().IsSetType() {
		return v
	}
	return value.Map(v, func(key, element cty.Value) cty.Value {
		if key.Type() == cty.String && names[key.AsString()] {
			return element.Mark(value.Sensitive)
		}
		return names.Hide(element)
	})
}
