package scope

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/syntax"
)

// follow finds where the last step of a path into the value of x is written.
func (r *Resolver) follow(at Scope, x hclsyntax.Expression, path hcl.Traversal) {
	r.budget--
	if r.spent() || len(path) > maxSteps || x == nil {
		r.opaque(at)
		return
	}
	if r.endsAt(path) {
		return
	}
	switch x := syntax.Unwrap(x).(type) {
	case *hclsyntax.ScopeTraversalExpr, *hclsyntax.RelativeTraversalExpr, *hclsyntax.IndexExpr, *hclsyntax.SplatExpr:
		c := unroll(x, nil)
		// Each splat makes a list, which takes one step of the path.
		for _, step := range c.steps {
			if isSplat(step) && len(path) > 0 {
				path = path[1:]
			}
		}
		if r.endsAt(path) {
			return
		}
		r.chain(at, c, path)
	case *hclsyntax.ConditionalExpr:
		r.follow(at, x.TrueResult, path)
		r.follow(at, x.FalseResult, path)
	case *hclsyntax.FunctionCallExpr:
		r.call(at, x, path)
	default:
		if len(path) == 0 {
			r.onSource(at, x)
		} else {
			r.collection(at, x, path)
		}
	}
}

// opaque says that the text does not show what lies at the end of the path.
func (r *Resolver) opaque(at Scope) {
	if r.onSource != nil {
		r.onSource(at, nil)
	}
}

// chain follows the steps of a chain, and then a path.
func (r *Resolver) chain(at Scope, c chain, path hcl.Traversal) {
	steps := c.extended(path)
	if c.base != nil {
		r.follow(at, c.base, steps)
	} else if len(steps) > 0 {
		r.reference(at, chain{steps: steps, isAddress: c.isAddress})
	}
}

// collection follows a path into an object, a tuple or a for expression.
func (r *Resolver) collection(at Scope, x hclsyntax.Expression, path hcl.Traversal) {
	name := nameOf(path[0])
	switch x := x.(type) {
	case *hclsyntax.ObjectConsExpr:
		if isSplat(path[0]) {
			r.follow(at, x, path[1:])
			return
		}
		for _, item := range r.items(x, name) {
			if r.spent() {
				break
			}
			if key, _ := syntax.KeyName(item.KeyExpr); name != "" && key == name {
				r.member(at, name, item.KeyExpr.Range(), item.ValueExpr, path[1:])
			} else {
				r.follow(at, item.ValueExpr, path[1:])
			}
		}
	case *hclsyntax.TupleConsExpr:
		items := x.Exprs
		if i, literal := IndexOf(path[0]); literal && 0 <= i && i < len(items) {
			items = items[i : i+1]
		}
		for _, item := range items {
			if name != "" || r.spent() {
				break
			}
			r.follow(at, item, path[1:])
		}
	case *hclsyntax.ForExpr:
		path = path[1:]
		// Grouping puts the results in lists: { for x in xs : x.key => x... }
		if x.Group && len(path) > 0 {
			path = path[1:]
		}
		at.Loops = at.Loops.bind(x)
		r.follow(at, x.ValExpr, path)
	}
}

// items returns those of an object that may have a key. An empty name stands for any key.
func (r *Resolver) items(x *hclsyntax.ObjectConsExpr, name string) []hclsyntax.ObjectConsItem {
	if name == "" {
		return x.Items
	}
	byKey := r.objects[x]
	if byKey == nil {
		byKey = map[string][]hclsyntax.ObjectConsItem{}
		for _, item := range x.Items {
			key, _ := syntax.KeyName(item.KeyExpr)
			byKey[key] = append(byKey[key], item)
		}
		r.objects[x] = byKey
	}
	if items := byKey[name]; items != nil {
		return items
	}
	return byKey[""]
}

// member ends at a key or an argument, or goes on into its value.
func (r *Resolver) member(at Scope, name string, key hcl.Range, x hclsyntax.Expression, path hcl.Traversal) {
	if !r.endsAt(path) {
		r.follow(at, x, path)
		return
	}
	r.found = append(r.found, Symbol{Target: at.Target(name, key, hcl.RangeBetween(key, x.Range()))})
}
