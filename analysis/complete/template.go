package complete

import (
	"path/filepath"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/compute"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// isCode tells a template from other text with ${ in it, such as a shell script.
func (r *request) isCode() bool {
	return r.file.Kind != syntax.Plain || filepath.Ext(r.file.Path) == ".tftpl" || len(r.snapshot.Renderers(r.file.Path)) > 0
}

// renderings yields the variables that the first calls of templatefile give the file.
func (r *request) renderings(yield func(*analysis.Instance, []*binding) bool) {
	more := true
	for _, n := range r.snapshot.Renderers(r.file.Path) {
		tried := 0
		err := r.snapshot.Visit(r.ctx, n.Module.Dir, func(in *analysis.Instance) bool {
			values, variables := map[hclsyntax.Expression]cty.Value{}, cty.NilVal
			in.Trace(n, analysis.WholeObjects, compute.Tracer{Visit: func(_ addrs.Key, x hclsyntax.Expression, _ hcl.Range, v cty.Value) {
				values[x] = v
				call, ok := x.(*hclsyntax.FunctionCallExpr)
				if !ok || call.Name != "templatefile" || len(call.Args) != 2 || variables != cty.NilVal {
					return
				}
				if path, ok := plainString(values[call.Args[0]]); ok && (path == r.file.Path || filepath.Join(in.Root.Dir, path) == r.file.Path) {
					variables = values[call.Args[1]]
				}
			}})
			if variables != cty.NilVal {
				var bindings []*binding
				for name, v := range entriesOf(variables) {
					bindings = append(bindings, &binding{name: name, role: given, value: v})
				}
				more = yield(in, bindings)
			}
			tried++
			return more && tried < maxInstances
		})
		if err != nil || !more {
			return
		}
	}
}

func plainString(v cty.Value) (string, bool) {
	if v == cty.NilVal || v.Type() != cty.String || !v.IsKnown() || v.IsNull() || value.IsSecret(v) {
		return "", false
	}
	return value.Bare(v).AsString(), true
}

// templateNames returns the variables that the template at a path uses.
func (s *evaluation) templateNames(path []token) (names []string) {
	name, ok := plainString(s.valueOf(path))
	if !ok {
		return nil
	}
	file, err := s.in.Evaluator().Files.Template(name)
	if err != nil || file.Kind == syntax.Config {
		return nil
	}
	x, _ := file.Template()
	for _, traversal := range x.Variables() {
		names = append(names, traversal.RootName())
	}
	return names
}
