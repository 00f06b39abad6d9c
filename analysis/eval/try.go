package eval

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/value"
)

// attempt evaluates try or can, as form says. The result is that of any argument up to the first that can't fail:
//
//	try(var.names[0], "none", aws_vpc.new.id) # known at plan
func (e *Evaluator) attempt(x *hclsyntax.FunctionCallExpr, form funcs.Form) cty.Value {
	isCan := form == funcs.FormCan
	if len(x.Args) == 0 || isCan && len(x.Args) > 1 {
		return e.fail(problem.InvalidExpression, x.Range(), "%s has the wrong number of arguments.", x.Name)
	}
	if x.ExpandFinal {
		return value.Gap(value.NoFunction, x.Name+"(…)")
	}
	e.attempts++
	defer func() { e.attempts-- }()
	resultOf := tried
	if isCan {
		resultOf = tested
	}
	result := cty.NilVal
	// choice holds the origins that decide which argument is taken.
	var choice value.Origins
	var last side
	for i, arg := range x.Args {
		last = e.side(arg)
		if last.failed {
			continue
		}
		rest := x.Args[i+1:]
		if len(rest) == 0 && !isCan {
			e.keepLaterKeys(last)
		}
		s := e.Admit(value.Scan(last.value))
		result = value.Join(result, resultOf(last.value, s), choice)
		choice = choice.With(s.Origins)
		if last.risks == 0 {
			e.traceOnly(rest...)
			return result
		}
	}
	switch {
	case isCan:
		return value.Join(result, cty.False, choice)
	case result != cty.NilVal:
		e.risks++
		return result
	}
	p := problem.Problem{Code: problem.InvalidExpression, Severity: problem.Error, Range: x.Range(), Message: "Every argument of try fails.", Aborts: true}
	for _, cause := range last.problems {
		if cause.Aborts {
			// A missing file only warns, so then this does too.
			p.Severity = cause.Severity
			p.Message += " The last: " + cause.Message
			break
		}
	}
	e.Report(p)
	return value.Blank(cty.DynamicPseudoType)
}

// keepLaterKeys reports the wrong keys into an unknown map in the last argument of try. Nothing will catch those at apply.
func (e *Evaluator) keepLaterKeys(last side) {
	for _, p := range last.problems {
		if p.Code == problem.UnknownKey && p.When == "" {
			e.Report(p)
		}
	}
}

// tried returns what try gives for an argument v that does not fail, and that s summarises.
// Any unknown inside makes it all unknown, since it might still fail at apply:
//
//	try([aws_vpc.new.id], []) # known after apply, and so is its length
func tried(v cty.Value, s value.Summary) cty.Value {
	if s.May == value.Whole {
		return v
	}
	h := exactUnknown(s.Origins)
	if !v.IsKnown() && !value.IsSecret(v) {
		from := value.HoleOf(v)
		h.Label = from.Label
		h.Pieces = from.Pieces
		h.Keys = from.Keys
	}
	unknown := h.New(cty.DynamicPseudoType)
	if !s.May.Has(value.Whole) {
		return unknown
	}
	return value.Join(whenWhole(v), unknown, nil)
}

// tested is [tried] for can.
func tested(_ cty.Value, s value.Summary) cty.Value {
	if s.May == value.Whole {
		return cty.True
	}
	unknown := exactUnknown(s.Origins).New(cty.Bool)
	if !s.May.Has(value.Whole) {
		return unknown
	}
	return value.Join(cty.True, unknown, nil)
}

// whenWhole returns v as it is in the plans that know all of it.
func whenWhole(v cty.Value) cty.Value {
	if !v.IsKnown() {
		from := value.HoleOf(v)
		return value.Hole{May: value.Whole, Shape: from.Shape, Origins: from.Origins}.On(v)
	}
	if value.IsContainer(v) && !v.Type().IsSetType() && v.ContainsMarked() {
		return value.Map(v, func(_, element cty.Value) cty.Value { return whenWhole(element) })
	}
	return v
}
