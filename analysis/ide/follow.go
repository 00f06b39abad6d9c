package ide

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/syntax"
)

// flow is how the parts of a function's arguments get into its result.
type flow uint8

const (
	passes   flow = iota + 1 // the result has the shape of an argument
	reorders                 // its elements are those of an argument, under other keys
	flattens                 // its elements lie at some depth in the argument
	picks                    // it is an element of the first argument, or else the third
	zips                     // its elements are those of the second argument
)

var flows = map[string]flow{
	"merge": passes, "try": passes, "coalesce": passes, "coalescelist": passes, "tomap": passes, "tolist": passes,
	"sensitive": passes, "nonsensitive": passes, "ephemeralasnull": passes, "abspath": passes,
	"concat": reorders, "values": reorders, "toset": reorders, "distinct": reorders, "reverse": reorders, "slice": reorders,
	"setunion": reorders, "setintersection": reorders, "setsubtract": reorders,
	"flatten": flattens, "lookup": picks, "element": picks, "one": picks, "zipmap": zips,
}

// follow finds where the last step of a path into the value of x is written.
func (r *resolver) follow(at scope, x hclsyntax.Expression, path hcl.Traversal) {
	if r.budget--; r.spent() || len(path) > maxSteps || x == nil {
		r.opaque(at)
		return
	}
	if len(path) == 0 && r.leaf == nil {
		return
	}
	switch x := syntax.Unwrap(x).(type) {
	case *hclsyntax.ScopeTraversalExpr, *hclsyntax.RelativeTraversalExpr, *hclsyntax.IndexExpr, *hclsyntax.SplatExpr:
		c := unroll(x, nil)
		// Each splat makes a list, which takes one step of the path.
		for _, step := range c.steps {
			if _, splat := step.(hcl.TraverseSplat); splat && len(path) > 0 {
				if path = path[1:]; len(path) == 0 && r.leaf == nil {
					return
				}
			}
		}
		r.chain(at, c, path)
	case *hclsyntax.ConditionalExpr:
		r.follow(at, x.TrueResult, path)
		r.follow(at, x.FalseResult, path)
	case *hclsyntax.FunctionCallExpr:
		r.call(at, x, path)
	default:
		if len(path) == 0 {
			r.leaf(at, x)
		} else {
			r.collection(at, x, path)
		}
	}
}

// opaque says that the text does not show what lies at the end of the path.
func (r *resolver) opaque(at scope) {
	if r.leaf != nil {
		r.leaf(at, nil)
	}
}

func (r *resolver) chain(at scope, c chain, path hcl.Traversal) {
	steps := append(slices.Clip(c.steps), path...)
	if c.base != nil {
		r.follow(at, c.base, steps)
	} else if len(steps) > 0 {
		r.reference(at, steps, c.address)
	}
}

func (r *resolver) collection(at scope, x hclsyntax.Expression, path hcl.Traversal) {
	name := nameOf(path[0])
	switch x := x.(type) {
	case *hclsyntax.ObjectConsExpr:
		if _, splat := path[0].(hcl.TraverseSplat); splat {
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
		if i, literal := indexOf(path[0]); literal && 0 <= i && i < len(items) {
			items = items[i : i+1]
		}
		for i := 0; name == "" && i < len(items) && !r.spent(); i++ {
			r.follow(at, items[i], path[1:])
		}
	case *hclsyntax.ForExpr:
		if path = path[1:]; x.Group && len(path) > 0 {
			path = path[1:]
		}
		at.loops = at.loops.bind(x)
		r.follow(at, x.ValExpr, path)
	}
}

// items returns those of an object that may have a key. An empty name stands for any key.
func (r *resolver) items(x *hclsyntax.ObjectConsExpr, name string) []hclsyntax.ObjectConsItem {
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

func indexOf(step hcl.Traverser) (int, bool) {
	if index, ok := step.(hcl.TraverseIndex); ok && index.Key.Type() == cty.Number && index.Key.IsKnown() && !index.Key.IsNull() {
		i, _ := index.Key.AsBigFloat().Int64()
		return int(i), true
	}
	return 0, false
}

// member ends at a key or an argument, or goes on into its value.
func (r *resolver) member(at scope, name string, key hcl.Range, x hclsyntax.Expression, path hcl.Traversal) {
	if len(path) > 0 || r.leaf != nil {
		r.follow(at, x, path)
		return
	}
	r.found = append(r.found, symbol{Target: at.target(name, key, hcl.RangeBetween(key, x.Range()))})
}

func (r *resolver) call(at scope, x *hclsyntax.FunctionCallExpr, path hcl.Traversal) {
	how := flows[functionName(x)]
	if len(path) == 0 && how != passes && how != picks {
		r.leaf(at, x)
		return
	}
	if how == 0 {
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
		// Nested for expressions seldom go deeper.
		for depth := 0; how == flattens && depth < 3; depth++ {
			inner = prepend(anyElement, inner)
			r.follow(at, arg, inner)
		}
	}
}

// enter follows a path from a declaration.
func (r *resolver) enter(n *config.Node, path hcl.Traversal) {
	if len(path) == 0 && r.leaf == nil {
		r.declaration(n)
		return
	}
	switch n.Kind {
	case config.Local, config.Output:
		r.follow(scopeOf(n), n.Expr, path)
	case config.Variable:
		r.variable(n, path)
	case config.Call:
		if path = pastInstance(n, path); len(path) > 0 {
			if output := lookup(r.callee(n), "output:"+nameOf(path[0])); output != nil {
				r.enter(output, path[1:])
				return
			}
		}
		r.opaque(scopeOf(n))
	case config.Resource:
		if path = pastInstance(n, path); n.Type == "aws_cloudformation_stack" && len(path) == 2 && nameOf(path[0]) == "outputs" && r.leaf == nil {
			r.stackOutput(n, nameOf(path[1]))
		} else {
			r.body(scopeOf(n), n.Block.Body, path)
		}
	}
}

// pastInstance drops the step that picks an instance. A splat also applies to a single object.
func pastInstance(n *config.Node, path hcl.Traversal) hcl.Traversal {
	if len(path) == 0 {
		return nil
	}
	if _, splat := path[0].(hcl.TraverseSplat); splat || n.ForEach != nil || n.Count != nil && nameOf(path[0]) == "" {
		return path[1:]
	}
	return path
}

func (r *resolver) body(at scope, body *hclsyntax.Body, path hcl.Traversal) {
	if len(path) == 0 || body == nil {
		return
	}
	name := nameOf(path[0])
	if attr := body.Attributes[name]; attr != nil {
		r.member(at, name, attr.NameRange, attr.Expr, path[1:])
		return
	}
	r.opaque(at)
	for _, block := range body.Blocks {
		switch {
		case block.Type != name || r.leaf != nil:
		case len(path) == 1:
			r.found = append(r.found, symbol{Target: at.target(name, block.TypeRange, block.Range())})
		case nameOf(path[1]) == "":
			r.body(at, block.Body, path[2:])
		default:
			r.body(at, block.Body, path[1:])
		}
	}
}

// variable prefers an attribute of the type to the keys of the values that the variable gets.
func (r *resolver) variable(n *config.Node, path hcl.Traversal) {
	if before := len(r.found); r.leaf == nil {
		if r.constraint(scopeOf(n), syntax.Argument(n.Block.Body, "type"), path); len(r.found) > before {
			return
		}
	}
	r.opaque(scopeOf(n))
	r.follow(scopeOf(n), n.Expr, path)
	if n.File.Kind != syntax.Config || r.spent() {
		return
	}
	callers := r.snapshot.Callers(n.Module.Dir)
	for _, dir := range callers {
		for _, call := range r.snapshot.Module(dir).Calls {
			if argument := call.Argument(n.Name); argument != nil && r.callee(call) == n.Module {
				r.follow(scopeOf(argument), argument.Expr, path)
			}
		}
	}
	if len(callers) > 0 {
		return
	}
	for _, file := range r.snapshot.Root(n.Module.Dir).VarFiles {
		for _, chunk := range file.Chunks {
			r.body(scope{file: file, offset: chunk.Offset}, chunk.Tree().Body, prepend(hcl.TraverseAttr{Name: n.Name}, path))
		}
	}
}

// constraint finds the attribute of an object type that a path ends at.
func (r *resolver) constraint(at scope, x hclsyntax.Expression, path hcl.Traversal) {
	call, ok := x.(*hclsyntax.FunctionCallExpr)
	if !ok || len(call.Args) == 0 || len(path) == 0 {
		return
	}
	switch arg := call.Args[0].(type) {
	case *hclsyntax.ObjectConsExpr:
		if _, splat := path[0].(hcl.TraverseSplat); splat {
			r.constraint(at, x, path[1:])
			return
		}
		name := nameOf(path[0])
		for _, item := range arg.Items {
			if key, _ := syntax.KeyName(item.KeyExpr); key == name && len(path) == 1 {
				r.member(at, name, item.KeyExpr.Range(), item.ValueExpr, nil)
			} else if key == name || name == "" {
				r.constraint(at, item.ValueExpr, path[1:])
			}
		}
	case *hclsyntax.TupleConsExpr:
		for _, item := range arg.Exprs {
			r.constraint(at, item, path[1:])
		}
	default:
		if call.Name != "optional" {
			path = path[1:]
		}
		r.constraint(at, arg, path)
	}
}
