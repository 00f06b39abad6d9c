package form

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
)

// MaxHops bounds the names that are followed from one expression, so that cycles end.
const MaxHops = 32

// Reference returns the declaration that the expression refers to, and the steps after its name.
// It returns nil if the expression is no reference.
func (p Path) Reference() (*config.Node, hcl.Traversal) {
	target, steps := scope.Referent(p.Owner, p.Expr())
	if target == nil {
		return nil, nil
	}
	return target, p.Expr().(*hclsyntax.ScopeTraversalExpr).Traversal[steps:]
}

// Repeated returns the resource or module call with count or for_each that the expression names as a whole, or nil.
func (p Path) Repeated() *config.Node {
	target, rest := p.Reference()
	if target == nil || len(rest) > 0 {
		return nil
	}
	if !target.Repeated() || target.Broken {
		return nil
	}
	return target
}

// IsCountIndex reports whether the expression is count.index, in a block that has a count.
func (p Path) IsCountIndex() bool {
	x, ok := p.Expr().(*hclsyntax.ScopeTraversalExpr)
	if !ok || len(x.Traversal) != 2 || p.Owner.Count == nil {
		return false
	}
	ref := p.Owner.RefOf(x)
	return ref != nil && ref.Target == "count.index"
}

// ThroughLocals follows an expression that only names a local to the expression that gives its value.
func (p Path) ThroughLocals() Path { return p.follow(Path.Reference) }

// Definition is like [Path.ThroughLocals], and also goes into the outputs of modules.
func (p Path) Definition(s *analysis.Snapshot) Path {
	return p.follow(func(p Path) (*config.Node, hcl.Traversal) {
		target, rest := p.Reference()
		if target != nil && target.Kind == config.Call {
			return OutputOf(s, target, PastKey(target, rest))
		}
		return target, rest
	})
}

// follow goes from name to value for as long as resolve gives a whole local or output.
func (p Path) follow(resolve func(Path) (*config.Node, hcl.Traversal)) Path {
	for range MaxHops {
		target, rest := resolve(p)
		if target == nil || target.Broken || len(rest) > 0 {
			break
		}
		if target.Kind != config.Local && target.Kind != config.Output {
			break
		}
		p = ValueOf(target)
	}
	return p.Inner()
}

// PastKey returns the steps that read from one instance of target, or nil if they pick none.
func PastKey(target *config.Node, steps hcl.Traversal) hcl.Traversal {
	rest := scope.PastInstance(target, steps)
	if target.Repeated() && len(rest) == len(steps) {
		return nil
	}
	return rest
}

// OutputOf returns the output that steps read from an instance of a module call, and the steps after it.
func OutputOf(s *analysis.Snapshot, call *config.Node, steps hcl.Traversal) (*config.Node, hcl.Traversal) {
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

// ReferencesTo returns the references to a declaration that its module evaluates.
func ReferencesTo(target *config.Node) []Path {
	var found []Path
	for _, n := range target.Module.Nodes {
		if !slices.Contains(n.Deps, target) {
			continue
		}
		syntax.Walk(n.Syntax(), func(nodes []hclsyntax.Node) {
			x, _ := nodes[len(nodes)-1].(hclsyntax.Expression)
			if referent, _ := scope.Referent(n, x); referent == target {
				found = append(found, NewPath(n, nodes))
			}
		})
	}
	return found
}

// Use is an expression that takes some steps into a value. With no steps it is the value itself.
type Use struct {
	Path
	Steps hcl.Traversal
}

// Uses returns where the value of the expression goes, through the locals that only name it.
func (p Path) Uses() []Use {
	outer := p.Outer()
	if parent, ok := outer.Up().Last().(*hclsyntax.RelativeTraversalExpr); ok {
		return []Use{{outer.Up(), parent.Traversal}}
	}
	if p.Owner.Kind != config.Local || outer.Last() != p.Owner.Expr {
		return []Use{{Path: p}}
	}
	var found []Use
	for _, ref := range ReferencesTo(p.Owner) {
		if _, rest := ref.Reference(); len(rest) > 0 {
			found = append(found, Use{ref, rest})
		} else {
			found = append(found, ref.Uses()...)
		}
	}
	return found
}

// Head returns the span of a use up to the end of its first step.
func (u Use) Head() syntax.Span {
	at := u.Span()
	at.End = u.Owner.Span(u.Steps[0].SourceRange()).End
	return at
}
