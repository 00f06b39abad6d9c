package workspace

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/sandbox"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/vfs"
)

// ComputedSource returns the source of a module call if it is an expression other than a plain string, and else nil.
func ComputedSource(call *config.Node) hclsyntax.Expression {
	if call.Source != "" || call.Block == nil {
		return nil
	}
	return syntax.Argument(call.Block.Body, "source")
}

// SourceOf returns what a module call asks for. A computed address
// is evaluated from the module's locals and the defaults of its variables:
//
//	source = "${local.modules}/network"
func (w *Workspace) SourceOf(call *config.Node) Source {
	if x := ComputedSource(call); x != nil {
		return sourceAt(w.addressOf(call, x), call)
	}
	return SourceOf(call)
}

// addressOf evaluates x, the computed source of a call. It returns "" if the value can't be told.
func (w *Workspace) addressOf(call *config.Node, x hclsyntax.Expression) string {
	noFiles := sandbox.Sandbox{Scope: sandbox.Scope{Root: call.Module.Dir}, Files: vfs.NewRecorder(w.files)}
	e := &eval.Evaluator{Files: noFiles, Text: func(hcl.Range) string { return "" }}
	values := map[*config.Node]cty.Value{}
	e.Resolve = func(reference *hclsyntax.ScopeTraversalExpr) (cty.Value, int) {
		address, steps := config.Target(reference.Traversal)
		n := call.Module.Lookup(address)
		if n == nil || n.Expr == nil || n.Broken {
			return value.Gap(value.Broken, address), len(reference.Traversal)
		}
		if _, begun := values[n]; !begun {
			// A local may need itself.
			values[n] = value.Gap(value.Broken, address)
			values[n] = e.Value(n.Expr)
		}
		return values[n], steps
	}
	source := cty.NilVal
	e.Guard(x.Range(), func() { source = e.Value(x) })
	if len(e.Problems) > 0 {
		return ""
	}
	return TextOf(source)
}

// TextOf returns a known string that is no secret, and else "".
func TextOf(v cty.Value) string {
	isText := v.Type() == cty.String && v.IsKnown() && !v.IsNull()
	if !isText || value.IsSecret(v) {
		return ""
	}
	return value.Bare(v).AsString()
}
