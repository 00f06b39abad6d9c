package diagnostics

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/syntax"
)

// maxHops bounds the names that are followed from one expression, so that cycles end.
const maxHops = 32

// definition follows an expression that only names a local or a module's output
// to the expression that gives its value. With a nil snapshot it stays in the module.
func definition(s *analysis.Snapshot, p site) site {
	for range maxHops {
		target, rest := p.reference()
		if target != nil && target.Kind == config.Call && s != nil {
			target, rest = outputOf(s, target, instanceSteps(target, rest))
		}
		if target == nil || target.Kind != config.Local && target.Kind != config.Output || len(rest) > 0 || target.Broken {
			break
		}
		p = valueOf(target)
	}
	return p.inner()
}

// instanceSteps returns the steps of a reference that follow the instance key, if its target needs one.
func instanceSteps(target *config.Node, steps hcl.Traversal) hcl.Traversal {
	if !target.Repeated() || len(steps) == 0 {
		return steps
	}
	if _, keyed := steps[0].(hcl.TraverseIndex); keyed {
		return steps[1:]
	}
	return nil
}

// outputOf returns the output that some steps read from an instance of a module call, and the steps after it.
func outputOf(s *analysis.Snapshot, call *config.Node, steps hcl.Traversal) (*config.Node, hcl.Traversal) {
	callee := s.Callee(call)
	if callee == nil || len(steps) == 0 {
		return nil, nil
	}
	name, _ := syntax.StepName(steps[0])
	if output := callee.Output(name); output != nil && output.Expr != nil {
		return output, steps[1:]
	}
	return nil, nil
}

// referencesTo returns the references to a declaration in its module.
func referencesTo(target *config.Node) []site {
	var found []site
	for _, n := range target.Module.Nodes {
		if !slices.Contains(n.Deps, target) {
			continue
		}
		syntax.Walk(n.Syntax(), func(path []hclsyntax.Node) {
			if x, ok := path[len(path)-1].(*hclsyntax.ScopeTraversalExpr); ok && n.RefOf(x) != nil && n.RefOf(x).Target == target.Address {
				found = append(found, newSite(n, path))
			}
		})
	}
	return found
}

// callsOf returns the calls of a module in the workspace.
func callsOf(s *analysis.Snapshot, m *config.Module) []*config.Node {
	var calls []*config.Node
	for _, dir := range distinct(s.Callers(m.Dir)) {
		for _, call := range s.Module(dir).Calls {
			if callee := s.Callee(call); callee != nil && callee.Dir == m.Dir {
				calls = append(calls, call)
			}
		}
	}
	return calls
}

// use is an expression that takes some steps into a value. With no steps it is the value itself.
type use struct {
	site
	steps hcl.Traversal
}

// uses returns where the value of an expression goes, through the locals that only name it.
func uses(p site) []use {
	outer := p.outer()
	if parent, ok := outer.up().node().(*hclsyntax.RelativeTraversalExpr); ok {
		return []use{{outer.up(), parent.Traversal}}
	}
	if p.n.Kind != config.Local || outer.node() != p.n.Expr {
		return []use{{site: p}}
	}
	var found []use
	for _, ref := range referencesTo(p.n) {
		if _, rest := ref.reference(); len(rest) > 0 {
			found = append(found, use{ref, rest})
		} else {
			found = append(found, uses(ref)...)
		}
	}
	return found
}

// head returns the span of a use up to the end of its first step.
func (u use) head() syntax.Span {
	at := u.span()
	at.End = u.n.Span(u.steps[0].SourceRange()).End
	return at
}
