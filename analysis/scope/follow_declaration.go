package scope

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/workspace"
)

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
		isRootOutput := n.Type == workspace.RemoteStateType && len(path) >= 2 && nameOf(path[0]) == "outputs"
		switch {
		case isStackOutput && r.onSource == nil:
			r.stackOutput(n, nameOf(path[1]))
		case isRootOutput && r.onSource == nil:
			r.intoRemoteState(n, path[1:])
		default:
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
			// A single block needs no index: timeouts.create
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
