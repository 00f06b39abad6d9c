package scope

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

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
		for i := 0; name == "" && i < len(items) && !r.spent(); i++ {
			r.follow(at, items[i], path[1:])
		}
	case *hclsyntax.ForExpr:
		path = path[1:]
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

// call follows a path into the arguments that a function takes its result from.
func (r *Resolver) call(at Scope, x *hclsyntax.FunctionCallExpr, path hcl.Traversal) {
	how := flows[FunctionName(x)]
	if len(path) == 0 && how != passes && how != picks {
		r.onSource(at, x)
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
func (r *Resolver) enter(n *config.Node, path hcl.Traversal) {
	if r.endsAt(path) {
		r.declaration(n)
		return
	}
	switch n.Kind {
	case config.Local, config.Output:
		r.follow(Of(n), n.Expr, path)
	case config.Variable:
		r.variable(n, path)
	case config.Call:
		path = PastInstance(n, path)
		if len(path) > 0 {
			if output := lookup(r.Callee(n), "output:"+nameOf(path[0])); output != nil {
				r.enter(output, path[1:])
				return
			}
		}
		r.opaque(Of(n))
	case config.Resource:
		path = PastInstance(n, path)
		isStackOutput := n.Type == "aws_cloudformation_stack" && len(path) == 2 && nameOf(path[0]) == "outputs"
		if isStackOutput && r.onSource == nil {
			r.stackOutput(n, nameOf(path[1]))
		} else {
			r.body(Of(n), n.Block.Body, path)
		}
	}
}

// body follows a path into arguments and nested blocks.
func (r *Resolver) body(at Scope, body *hclsyntax.Body, path hcl.Traversal) {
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
		case block.Type != name || r.onSource != nil:
		case len(path) == 1:
			r.found = append(r.found, Symbol{Target: at.Target(name, block.TypeRange, block.Range())})
		case nameOf(path[1]) == "":
			r.body(at, block.Body, path[2:])
		default:
			r.body(at, block.Body, path[1:])
		}
	}
}

// variable prefers an attribute of the type to the keys of the values that the variable gets.
func (r *Resolver) variable(n *config.Node, path hcl.Traversal) {
	if r.onSource == nil {
		before := len(r.found)
		r.constraint(Of(n), syntax.Argument(n.Block.Body, "type"), path)
		if len(r.found) > before {
			return
		}
	}
	r.opaque(Of(n))
	r.follow(Of(n), n.Expr, path)
	if n.File.Kind != syntax.Config || r.spent() {
		return
	}
	for _, call := range r.CallsOf(n.Module) {
		if argument := call.Argument(n.Name); argument != nil {
			r.follow(Of(argument), argument.Expr, path)
		}
	}
	if len(r.Callers(n.Module.Dir)) > 0 {
		return
	}
	for _, file := range r.snapshot.VarFilesOf(n.Module.Dir) {
		for _, chunk := range file.Chunks {
			r.body(Scope{File: file, Offset: chunk.Offset}, chunk.Tree().Body, prepend(hcl.TraverseAttr{Name: n.Name}, path))
		}
	}
}

// constraint finds the attribute of an object type that a path ends at.
func (r *Resolver) constraint(at Scope, x hclsyntax.Expression, path hcl.Traversal) {
	call, ok := x.(*hclsyntax.FunctionCallExpr)
	if !ok || len(call.Args) == 0 || len(path) == 0 {
		return
	}
	switch arg := call.Args[0].(type) {
	case *hclsyntax.ObjectConsExpr:
		if isSplat(path[0]) {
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

// Source is an expression that may give another its value.
type Source struct {
	Scope
	// Expr is nil if the text does not show it, as for a root's variable.
	Expr hclsyntax.Expression
}

// maxSources bounds the alternatives that are kept for one expression.
const maxSources = 64

// Sources returns the expressions that may give x its value. It goes through
// references, branches, loops and the functions that only pass values on.
func (r *Resolver) Sources(at Scope, x hclsyntax.Expression) []Source {
	r.budget = maxVisits
	return r.sources(at, x)
}

// sources is Sources within the budget of a resolution that is under way.
func (r *Resolver) sources(at Scope, x hclsyntax.Expression) []Source {
	var found []Source
	outer := r.onSource
	r.onSource = func(at Scope, x hclsyntax.Expression) {
		if len(found) < maxSources && !slices.ContainsFunc(found, func(s Source) bool { return s.Expr == x }) {
			found = append(found, Source{at, x})
		}
	}
	r.follow(at, x, nil)
	r.onSource = outer
	return found
}
