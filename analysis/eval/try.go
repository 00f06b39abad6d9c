package eval

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/value"
)

// attempt evaluates try and can. Both give an unknown if their argument holds
// any, since it might still fail at apply.
func (e *Evaluator) attempt(x *hclsyntax.FunctionCallExpr, can bool) cty.Value {
	if len(x.Args) == 0 || can && len(x.Args) > 1 {
		return e.fail(problem.InvalidExpression, x.Range(), "%s has the wrong number of arguments.", x.Name)
	}
	if x.ExpandFinal {
		return value.Gap(value.NoFunction, x.Name+"(…)")
	}
	result, choice := cty.NilVal, value.Origins(nil)
	var last side
	for i, arg := range x.Args {
		if last = e.side(arg); last.failed {
			continue
		}
		for _, p := range last.problems {
			// A wrong key into an unknown map is not caught: try just stays unknown.
			if p.Code == problem.UnknownKey && p.When == "" && i+1 == len(x.Args) && !can {
				e.Report(p)
			}
		}
		s := e.Admit(value.Scan(last.value))
		result, choice = value.Join(result, attempted(last.value, s, can), choice), choice.With(s.Origins)
		if last.risks == 0 {
			for i++; e.Trace != nil && i < len(x.Args); i++ {
				e.side(x.Args[i])
			}
			return result
		}
	}
	switch {
	case can:
		return value.Join(result, cty.False, choice)
	case result != cty.NilVal:
		e.risks++
		return result
	}
	p := problem.Problem{Code: problem.InvalidExpression, Severity: problem.Error, Range: x.Range(), Message: "Every argument of try fails.", Aborts: true}
	for _, cause := range last.problems {
		if cause.Aborts {
			p.Severity, p.Message = cause.Severity, p.Message+" The last: "+cause.Message
			break
		}
	}
	e.Report(p)
	return value.Blank(cty.DynamicPseudoType)
}

// attempted returns what try or can gives for an argument that does not fail.
func attempted(v cty.Value, s value.Summary, can bool) cty.Value {
	known, unknown := v, cty.DynamicVal
	if can {
		known, unknown = cty.True, cty.UnknownVal(cty.Bool)
	}
	if s.May == value.Whole {
		return known
	}
	h := value.Hole{May: value.Unknown, Exact: true, Origins: s.Origins}
	if !can && !v.IsKnown() && !value.IsSecret(v) {
		from := value.HoleOf(v)
		h.Label, h.Pieces, h.Keys = from.Label, from.Pieces, from.Keys
	}
	unknown = h.On(unknown)
	if !s.May.Has(value.Whole) {
		return unknown
	}
	if !can {
		known = whenWhole(v)
	}
	return value.Join(known, unknown, nil)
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
