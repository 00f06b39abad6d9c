package secret

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/syntax"
)

// ofCollection returns the level of a collection whose elements the named iterator may take into some places:
//
//	[for p in ["hunter2"] : { password = p }]
//
// Only one that is written out counts. Like a local, another is not secret just because of its use.
func ofCollection(collection hclsyntax.Expression, iterator string, places Places) Level {
	switch collection.(type) {
	case *hclsyntax.TupleConsExpr, *hclsyntax.ObjectConsExpr:
	default:
		return Open
	}
	for _, p := range places {
		for _, reference := range p.Expr.Variables() {
			// each.key is shown in addresses, and each.value.password is hidden by its name.
			last, _ := syntax.StepName(reference[len(reference)-1])
			isCovered := len(reference) > 1 && (last == "key" || IsName(last))
			if reference.RootName() == iterator && !isCovered {
				return Named
			}
		}
	}
	return Open
}

// expression adds x, which is written into something of that level, and the places inside it. x may be nil.
func (f *finder) expression(x hclsyntax.Expression, level Level) {
	if x == nil {
		return
	}
	f.add(x, level)
	switch x.(type) {
	case *hclsyntax.LiteralValueExpr, *hclsyntax.ScopeTraversalExpr:
		// Most arguments are these, and a walk allocates.
		return
	}
	if level == Declared {
		return
	}
	before := len(f.places)
	var loops []*hclsyntax.ForExpr
	syntax.Walk(x, func(path []hclsyntax.Node) {
		switch x := path[len(path)-1].(type) {
		case *hclsyntax.FunctionCallExpr:
			if IsWrapper(x.Name) {
				for _, arg := range x.Args {
					f.add(arg, Declared)
				}
			}
		case *hclsyntax.ObjectConsExpr:
			f.object(x)
		case *hclsyntax.ForExpr:
			loops = append(loops, x)
		}
	})
	for _, loop := range slices.Backward(loops) {
		f.add(loop.CollExpr, ofCollection(loop.CollExpr, loop.ValVar, f.places[before:]))
	}
}

// IsWrapper reports whether a function makes its argument secret.
func IsWrapper(function string) bool { return funcs.Find(function).Has(funcs.Hides) }

// object adds the values that their key, or a label beside them, calls a secret:
//
//	{ password = "hunter2" }
//	{ name = "DB_PASSWORD", value = "hunter2" }
func (f *finder) object(x *hclsyntax.ObjectConsExpr) {
	labelled := Open
	for _, item := range x.Items {
		if key, _ := syntax.KeyName(item.KeyExpr); slices.Contains(labels, key) {
			name, _ := syntax.String(item.ValueExpr)
			labelled = max(labelled, ofName(name))
		}
	}
	for _, item := range x.Items {
		if key, _ := syntax.KeyName(item.KeyExpr); contents[key] {
			f.add(item.ValueExpr, labelled)
		} else {
			f.add(item.ValueExpr, ofName(key))
		}
	}
}

func (f *finder) add(x hclsyntax.Expression, level Level) {
	if level != Open {
		f.places = append(f.places, Place{x, level})
	}
}
