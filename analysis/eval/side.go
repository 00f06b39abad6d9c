package eval

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/problem"
)

// side is an operand whose problems and risks count only if the plan needs its value:
//
//	var.server == null ? "none" : var.server.name
type side struct {
	value    cty.Value
	problems []problem.Problem
	risks    int
	failed   bool
}

// side evaluates x, and holds its problems and risks back.
func (e *Evaluator) side(x hclsyntax.Expression) side {
	before := len(e.Problems)
	risks := e.risks
	var s side
	s.value = e.Value(x)
	s.failed = e.Failed(before)
	s.risks = e.risks - risks
	s.problems = append(s.problems, e.Problems[before:]...)
	e.Problems = e.Problems[:before]
	e.risks = risks
	return s
}

// isClean reports whether there is nothing to hold against the side.
func (s side) isClean() bool { return len(s.problems) == 0 && s.risks == 0 }

func (s side) hasValue() bool { return !s.failed && !s.value.IsNull() }

// keep counts the problems and risks of a side that the plan certainly needs.
func (e *Evaluator) keep(s side) {
	e.Problems = append(e.Problems, s.problems...)
	e.risks += s.risks
}

// keepWhen counts those of a side that the plan needs only under the condition when.
func (e *Evaluator) keepWhen(s side, when string) {
	before := len(e.Problems)
	e.keep(s)
	e.Soften(before, when)
}

// aside evaluates something that the plan does not, for its value or its trace alone.
func (e *Evaluator) aside(evaluate func()) {
	before := len(e.Problems)
	risks := e.risks
	evaluate()
	e.Problems = e.Problems[:before]
	e.risks = risks
}

// IsEmpty reports whether x is certainly a collection with no element. It reports no problem of x.
func (e *Evaluator) IsEmpty(x hclsyntax.Expression) bool { return isEmptyCollection(e.side(x).value) }

// traceOnly lets a tracer see expressions that the plan skips.
func (e *Evaluator) traceOnly(skipped ...hclsyntax.Expression) {
	if e.Trace == nil {
		return
	}
	for _, x := range skipped {
		e.side(x)
	}
}
