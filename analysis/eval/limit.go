package eval

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/value"
)

// Work is counted in steps and not in time, so results repeat.
const (
	// maxSteps bounds the work for one declaration.
	maxSteps = 5_000_000
	// instanceSteps is what each of its instances may take on top of that.
	instanceSteps = 200
	// bytesPerStep is how much of a value may be walked or built for one step.
	bytesPerStep = 256
	// stepsPerPoll is how often the context is asked whether it has ended.
	stepsPerPoll = 1024
)

// maxExponent keeps numbers printable: 1e600000000 takes a gigabyte as text.
const maxExponent = 1 << 14

var errHugeNumber = funcs.LimitError(fmt.Sprintf("a number is over the limit of 2 to the power of ±%d", maxExponent))

// The panics that unwind an evaluation. Only the methods of an [Evaluator] raise them, and those run inside [Evaluator.Guard].
type (
	// overLimit ends one argument or local. Its text names the limit.
	overLimit string
	// outOfSteps ends the declaration.
	outOfSteps struct{}
	// Cancelled ends all evaluation, because the context has ended. Guard lets it pass.
	Cancelled struct{ Err error }
)

// Guard runs evaluate. If that meets a limit, it reports so at r and returns false.
func (e *Evaluator) Guard(r hcl.Range, evaluate func()) (finished bool) {
	defer func() {
		switch stop := recover().(type) {
		case nil:
		case overLimit:
			e.Problems = []problem.Problem{limitProblem(r, stop)}
		case outOfSteps:
			e.Problems = []problem.Problem{limitProblem(r, "it takes over the limit of 5 million steps")}
		default:
			panic(stop)
		}
	}()
	evaluate()
	return true
}

func limitProblem(r hcl.Range, limit overLimit) problem.Problem {
	return problem.Problem{Code: problem.Limit, Severity: problem.Warning, Range: r, Message: "This is not evaluated: " + string(limit) + "."}
}

// outermost evaluates an expression that lies in no other. A value that is
// too large costs only this one, so the rest of the block is still checked:
//
//	content_base64 = filebase64("huge.zip")
func (e *Evaluator) outermost(expr hclsyntax.Expression) (v cty.Value) {
	before := *e
	e.nested = true
	defer func() {
		e.nested = false
		e.operands = e.operands[:0]
		switch stop := recover().(type) {
		case nil:
		case overLimit:
			before.steps = e.steps
			*e = before
			e.Problems = append(e.Problems, limitProblem(expr.Range(), stop))
			v = value.Gap(value.Limit, "the value")
			e.trace(expr, hcl.Range{}, v)
		default:
			panic(stop)
		}
	}()
	return e.Value(expr)
}

func (e *Evaluator) spend(steps int) {
	e.steps += steps
	if e.steps > maxSteps {
		panic(outOfSteps{})
	}
	e.unpolled += steps
	if e.unpolled < stepsPerPoll || e.Context == nil {
		return
	}
	e.unpolled = 0
	if err := e.Context.Err(); err != nil {
		panic(Cancelled{err})
	}
}

// Admit stops the evaluation if a summarised value is too large, and else charges for the walk.
func (e *Evaluator) Admit(s value.Summary) value.Summary {
	e.spend(s.Size / bytesPerStep)
	if s.Huge() {
		panic(overLimit(fmt.Sprintf("a value is over the limit of %d MiB or %d levels", value.MaxSize>>20, value.MaxDepth)))
	}
	return s
}

// AdmitReference stops the evaluation if a reference has given [value.TooLarge] in place of what it names.
func (e *Evaluator) AdmitReference(v cty.Value) {
	if value.IsTooLarge(v) {
		e.Admit(value.Summary{Size: value.MaxSize + 1})
	}
}

func (e *Evaluator) scan(values ...cty.Value) value.Summary { return e.Admit(value.ScanAll(values...)) }

// checkNumber stops the evaluation if v is a number that is too large.
func checkNumber(v cty.Value) cty.Value {
	if isHugeNumber(v) {
		panic(overLimit(errHugeNumber))
	}
	return v
}

func isHugeNumber(v cty.Value) bool {
	if v.Type() != cty.Number || !v.IsKnown() || v.IsNull() {
		return false
	}
	exponent := value.Bare(v).AsBigFloat().MantExp(nil)
	return exponent > maxExponent || exponent < -maxExponent
}

// holdsHugeNumber reports whether any number in v is too large.
func holdsHugeNumber(v cty.Value) bool {
	if !value.IsContainer(v) {
		return isHugeNumber(v)
	}
	if t := v.Type(); t.IsCollectionType() && t.ElementType() == cty.String {
		return false
	}
	for _, element := range value.Elements(v) {
		if holdsHugeNumber(element) {
			return true
		}
	}
	return false
}
