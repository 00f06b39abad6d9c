package complete

import (
	"path/filepath"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/compute"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/vfs"
)

// isCode tells a template from other text with ${ in it, such as a shell script.
func (r *request) isCode() bool {
	return r.file.Kind != syntax.Plain || filepath.Ext(r.file.Path) == ".tftpl" || len(r.snapshot.Renderers(r.file.Path)) > 0
}

// renderings yields the variables that the first calls of templatefile give the file.
func (r *request) renderings(yield func(*analysis.Instance, []*binding) bool) {
	more := true
	for _, n := range r.snapshot.Renderers(r.file.Path) {
		r.instancesOf(n.Module, func(in *analysis.Instance) bool {
			variables := r.templateVariables(in, n)
			if variables == cty.NilVal {
				return true
			}
			var bindings []*binding
			for name, v := range entriesOf(variables) {
				bindings = append(bindings, &binding{name: name, role: given, value: v})
			}
			more = yield(in, bindings)
			return more
		})
		if !more || r.ctx.Err() != nil {
			return
		}
	}
}

// templateVariables returns the second argument of the first call in a declaration that renders the file, or cty.NilVal.
func (r *request) templateVariables(in *analysis.Instance, n *config.Node) cty.Value {
	variables := cty.NilVal
	// A tracer sees the arguments of a call before the call.
	values := map[hclsyntax.Expression]cty.Value{}
	visit := func(_ addrs.Key, x hclsyntax.Expression, _ hcl.Range, v cty.Value) {
		values[x] = v
		call, ok := x.(*hclsyntax.FunctionCallExpr)
		renders := ok && scope.FunctionName(call) == "templatefile" && len(call.Args) == 2
		if !renders || variables != cty.NilVal {
			return
		}
		path, ok := plainString(values[call.Args[0]])
		if ok && vfs.FromDir(in.Root.Dir, path) == r.file.Path {
			variables = values[call.Args[1]]
		}
	}
	in.Trace(n, analysis.WholeObjects, compute.Tracer{Visit: visit})
	return variables
}

// templateNames returns the variables that the template at a path uses.
func (e *evaluation) templateNames(path []token) (names []string) {
	name, ok := plainString(e.valueOf(path))
	if !ok {
		return nil
	}
	file, err := e.evaluator().Files.Template(name)
	if err != nil || file.Kind == syntax.Config {
		return nil
	}
	x, _ := file.Template()
	for _, traversal := range x.Variables() {
		names = append(names, traversal.RootName())
	}
	return names
}
