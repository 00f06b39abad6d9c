package diagnostics

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/value"
)

// trace calls visit with each value that an expression has, in each instance of its module.
func (x *fixer) trace(p site, visit func(*analysis.Instance, cty.Value)) {
	r := p.node().Range()
	_ = x.s.Visit(x.ctx, p.n.Module.Dir, func(in *analysis.Instance) bool {
		// A finding may come from an earlier module with the same text.
		n := in.Module.Nodes[p.n.Index]
		in.Trace(n, n.Rebase(r, p.n.Range), false, func(_ string, expr hclsyntax.Expression, at hcl.Range, v cty.Value) {
			if at == expr.Range() {
				if at = p.n.Rebase(at, n.Range); at.Start.Byte == r.Start.Byte && at.End.Byte == r.End.Byte {
					visit(in, v)
				}
			}
		})
		return true
	})
}

// trialInstances bounds the module instances in which a fix is tried out.
const trialInstances = 256

// fault is a kind of error or warning in one declaration, wherever its text moves.
type fault struct {
	dir, address string
	code         eval.Code
}

// faults returns the worst severity of each fault in some modules.
func (x *fixer) faults(s *analysis.Snapshot, dirs []string) (map[fault]eval.Severity, error) {
	all := map[fault]eval.Severity{}
	for _, dir := range dirs {
		findings, err := s.Check(x.ctx, dir, s.Module(dir).Nodes, trialInstances)
		if err != nil {
			return nil, err
		}
		for _, f := range findings {
			if key := (fault{dir, f.Node.Address, f.Code}); f.Severity >= eval.Warning {
				all[key] = max(all[key], f.Severity)
			}
		}
	}
	return all, nil
}

// worse reports whether there is a new fault, or a graver one.
func worse(before, after map[fault]eval.Severity) bool {
	for key, severity := range after {
		if severity > before[key] {
			return true
		}
	}
	return false
}

// samePlans reports whether some roots have the same instances, states and values in a snapshot with the same declarations.
func (x *fixer) samePlans(edited *analysis.Snapshot, roots []string) bool {
	for _, root := range roots {
		before, _ := x.values(x.s, root)
		if after, err := x.values(edited, root); err != nil || !slices.EqualFunc(before, after, sameStates) {
			return false
		}
		// Instances that can't be seen have no values, but their count may now fail.
		dirs := slices.DeleteFunc(slices.Clone(x.s.Reach(root)), analysis.IsInstalled)
		was, _ := x.faults(x.s, dirs)
		if is, err := x.faults(edited, dirs); err != nil || worse(was, is) {
			return false
		}
	}
	return true
}

// values returns those of the locals, outputs and resources in all module instances of a root.
func (x *fixer) values(s *analysis.Snapshot, root string) (all []cty.Value, err error) {
	err = s.VisitRoot(x.ctx, root, func(top *analysis.Instance) {
		top.Walk(func(in *analysis.Instance) bool {
			for _, n := range in.Module.Nodes {
				if n.Kind == config.Local || n.Kind == config.Output || n.Kind == config.Resource {
					all = append(all, in.Value(n))
				}
			}
			return true
		})
	})
	return all, err
}

// sameStates reports whether two values differ at most in the types of their unknowns.
func sameStates(a, b cty.Value) bool {
	switch {
	case value.IsSecret(a) != value.IsSecret(b) || a.IsKnown() != b.IsKnown():
		return false
	case !a.IsKnown():
		return value.MayOf(a) == value.MayOf(b)
	case !value.IsContainer(a) || !value.IsContainer(b):
		return value.Bare(a).RawEquals(value.Bare(b))
	}
	parts := func(v cty.Value) (all []cty.Value) {
		for key, element := range value.Elements(v) {
			all = append(all, key, element)
		}
		return all
	}
	return slices.EqualFunc(parts(a), parts(b), sameStates)
}
