package scope

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/syntax"
)

// flowOf returns the flow of the function that is called. One that is not built in has none.
func flowOf(x *hclsyntax.FunctionCallExpr) funcs.Flow {
	if f := funcs.Find(x.Name); f != nil {
		return f.Flow
	}
	return funcs.NoFlow
}

// maxFlattened is the depth of the lists that flatten is followed into. Nested for expressions seldom go deeper.
const maxFlattened = 3

// call follows a path into the arguments that a function takes its result from.
func (r *Resolver) call(at Scope, x *hclsyntax.FunctionCallExpr, path hcl.Traversal) {
	how := flowOf(x)
	if len(path) == 0 && how != funcs.FlowPasses && how != funcs.FlowPicks {
		r.onSource(at, x)
		return
	}
	if how == funcs.NoFlow {
		r.opaque(at)
	}
	if x.Name == "read_terragrunt_config" && len(x.Args) > 0 && at.File.Kind == syntax.Generic {
		r.intoLinked(at, x.Args[0], path)
		return
	}
	for i, arg := range x.Args {
		inner := path
		switch {
		case how == funcs.FlowPasses, how == funcs.FlowPicks && i == 2:
		case how == funcs.FlowReorders, how == funcs.FlowFlattens, how == funcs.FlowZips && i == 1:
			inner = prepend(anyElement, path[1:])
		case how == funcs.FlowPicks && i == 0:
			inner = prepend(anyElement, path)
			if key, ok := syntax.String(x.Args[min(1, len(x.Args)-1)]); ok {
				inner[0] = hcl.TraverseAttr{Name: key}
			}
		default:
			continue
		}
		if x.ExpandFinal && i == len(x.Args)-1 {
			inner = prepend(anyElement, inner)
		}
		r.follow(at, arg, inner)
		if how != funcs.FlowFlattens {
			continue
		}
		for range maxFlattened {
			inner = prepend(anyElement, inner)
			r.follow(at, arg, inner)
		}
	}
}
