package diagnostics

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/compute"
	"hcl-ls/analysis/problem"
)

// trace calls visit with each value that an expression has, in each instance of its module.
// Like all in this file, it tells only of today's inputs: it may choose what to offer, and proves no fix safe.
func (x *fixer) trace(p site, visit func(*analysis.Instance, cty.Value)) {
	r := p.node().Range()
	_ = x.s.Visit(x.ctx, p.n.Module.Dir, func(in *analysis.Instance) bool {
		// A finding may come from an earlier module with the same text.
		n := in.Module.Nodes[p.n.Index]
		in.Trace(n, analysis.AsUsed, compute.Tracer{Focus: n.Rebase(r, p.n.Range), Visit: func(_ addrs.Key, expr hclsyntax.Expression, at hcl.Range, v cty.Value) {
			if at == expr.Range() {
				if at = p.n.Rebase(at, n.Range); at.Start.Byte == r.Start.Byte && at.End.Byte == r.End.Byte {
					visit(in, v)
				}
			}
		}})
		return true
	})
}

// trialInstances bounds the module instances in which a fix is tried out.
const trialInstances = 256

// fault is a kind of error or warning in one declaration, wherever its text moves.
type fault struct {
	dir, address string
	code         problem.Code
}

// faults returns the worst severity of each fault in some modules.
func (x *fixer) faults(s *analysis.Snapshot, dirs []string) (map[fault]problem.Severity, error) {
	all := map[fault]problem.Severity{}
	for _, dir := range dirs {
		findings, err := s.Check(x.ctx, dir, s.Module(dir).Nodes, trialInstances)
		if err != nil {
			return nil, err
		}
		for _, f := range findings {
			if key := (fault{dir, f.Node.Address, f.Code}); f.Severity >= problem.Warning {
				all[key] = max(all[key], f.Severity)
			}
		}
	}
	return all, nil
}

// worse reports whether there is a new fault, or a graver one.
func worse(before, after map[fault]problem.Severity) bool {
	for key, severity := range after {
		if severity > before[key] {
			return true
		}
	}
	return false
}
