package eval

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// invariantKey is a call, with all else that its result depends on if it reads no bound name.
type invariantKey struct {
	call                    *hclsyntax.FunctionCallExpr
	secretDepth, namedDepth int
}

// invariant is what a call has given, and the number of risks that it has taken.
type invariant struct {
	value cty.Value
	risks int
}

// once evaluates an expression. A call that is the same for each element of a loop, or for each instance, is evaluated only for the first.
// Otherwise this would take quadratic time:
//
//	[for name in local.names : index(keys(var.rules), name)]
func (e *Evaluator) once(x hclsyntax.Expression) cty.Value {
	call, isCall := x.(*hclsyntax.FunctionCallExpr)
	// A tracer and a term need each operand, and a template has other variables each time.
	if !isCall || len(e.scope) == 0 || e.Trace != nil || e.Identifies || e.template != nil {
		return e.discreetly(x)
	}
	key := invariantKey{call, e.secretDepth, e.namedDepth}
	if known, ok := e.invariants[key]; ok {
		e.risks += known.risks
		return known.value
	}
	problems := len(e.Problems)
	risks := e.risks
	readBefore := e.outermostRead
	e.outermostRead = len(e.scope)
	v := e.discreetly(x)
	if e.outermostRead == len(e.scope) && len(e.Problems) == problems {
		if e.invariants == nil {
			e.invariants = map[invariantKey]invariant{}
		}
		e.invariants[key] = invariant{v, e.risks - risks}
	}
	e.outermostRead = min(e.outermostRead, readBefore)
	return v
}
