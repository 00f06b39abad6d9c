package scope

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/syntax"
)

// flow is how the parts of a function's arguments get into its result.
type flow uint8

const (
	hides    flow = iota // the text does not show it
	passes               // the result has the shape of an argument
	reorders             // its elements are those of an argument, under other keys
	flattens             // its elements lie at some depth in the argument
	picks                // it is an element of the first argument, or else the third
	zips                 // its elements are those of the second argument
)

var flows = map[string]flow{
	"merge": passes, "try": passes, "coalesce": passes, "coalescelist": passes, "tomap": passes, "tolist": passes,
	"sensitive": passes, "nonsensitive": passes, "ephemeralasnull": passes, "abspath": passes,
	"concat": reorders, "values": reorders, "toset": reorders, "distinct": reorders, "reverse": reorders, "slice": reorders,
	"setunion": reorders, "setintersection": reorders, "setsubtract": reorders,
	"flatten": flattens, "lookup": picks, "element": picks, "one": picks, "zipmap": zips,
}

// maxFlattened is the depth of the lists that flatten is followed into. Nested for expressions seldom go deeper.
const maxFlattened = 3

// call follows a path into the arguments that a function takes its result from.
func (r *Resolver) call(at Scope, x *hclsyntax.FunctionCallExpr, path hcl.Traversal) {
	how := flows[FunctionName(x)]
	if len(path) == 0 && how != passes && how != picks {
		r.onSource(at, x)
		return
	}
	if how == hides {
		r.opaque(at)
	}
	for i, arg := range x.Args {
		inner := path
		switch {
		case how == passes, how == picks && i == 2:
		case how == reorders, how == flattens, how == zips && i == 1:
			inner = prepend(anyElement, path[1:])
		case how == picks && i == 0:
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
		if how != flattens {
			continue
		}
		for range maxFlattened {
			inner = prepend(anyElement, inner)
			r.follow(at, arg, inner)
		}
	}
}
