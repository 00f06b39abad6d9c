package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/value"
)

func (e *Evaluator) conditional(x *hclsyntax.ConditionalExpr) cty.Value {
	yes, no := e.side(x.TrueResult), e.side(x.FalseResult)
	t, ok := e.commonType(x, yes, no)
	if !ok {
		return value.Blank(cty.DynamicPseudoType)
	}
	n := len(e.Problems)
	condition := e.Value(x.Condition)
	if condition.IsNull() {
		e.fail(problem.InvalidExpression, x.Condition.Range(), "This condition is null. It must be true or false.")
		return value.Blank(t)
	}
	if !value.IsUnknown(condition) {
		if condition, ok = e.operand(x.Condition, condition, cty.Bool); !ok {
			return value.Blank(t)
		}
	}
	if e.Failed(n) {
		return value.Blank(t)
	}

	var result cty.Value
	if condition.IsKnown() {
		taken, other := yes, no
		if value.Bare(condition).False() {
			taken, other = no, yes
		}
		e.keep(taken, true, "")
		result = e.branch(x, taken, other, t)
	} else {
		result = e.undecided(x, condition, yes, no, t)
	}
	return value.Inherit(result, condition, yes.value, no.value)
}

// commonType returns the type that both results are converted to, as hcl finds it.
func (e *Evaluator) commonType(x *hclsyntax.ConditionalExpr, yes, no side) (cty.Type, bool) {
	a, b := yes.value, no.value
	untypedNull := func(v cty.Value) bool { return v.Type() == cty.DynamicPseudoType && v.IsNull() && !v.IsMarked() }
	switch {
	case untypedNull(a):
		return b.Type(), true
	case untypedNull(b):
		return a.Type(), true
	case a.Type() == cty.DynamicPseudoType || b.Type() == cty.DynamicPseudoType:
		return cty.DynamicPseudoType, true
	case a.Type().IsPrimitiveType() && a.Type() == b.Type():
		return a.Type(), true
	}
	s := e.scan(a, b)
	if t := funcs.Unify([]cty.Type{a.Type(), b.Type()}); t != cty.NilType {
		return t, true
	}
	if s.Untyped || yes.risks+no.risks > 0 || a.HasMark(value.Loose) || b.HasMark(value.Loose) {
		e.risks++
		return cty.DynamicPseudoType, true
	}
	_, diags := literalConditional(cty.True, a, b).Value(nil)
	e.fail(problem.TypeMismatch, x.Range(), "%s", e.detail(diags[0].Detail, a, b))
	return cty.NilType, false
}

func literalConditional(condition, yes, no cty.Value) *hclsyntax.ConditionalExpr {
	literal := func(v cty.Value) hclsyntax.Expression { return &hclsyntax.LiteralValueExpr{Val: value.Strip(v)} }
	return &hclsyntax.ConditionalExpr{Condition: literal(condition), TrueResult: literal(yes), FalseResult: literal(no)}
}

// branch returns the side that is taken, converted to the type of both.
func (e *Evaluator) branch(x *hclsyntax.ConditionalExpr, taken, other side, t cty.Type) cty.Value {
	v, err := Convert(taken.value, t)
	if err != nil {
		if value.ScanAll(taken.value, other.value).Untyped || other.risks > 0 {
			e.risks++
			return taken.value
		}
		e.Mismatch(x.Range(), taken.value, t, "The result", err)
		return value.Blank(t)
	}
	// The plan converts to a type that we can't see, or does not convert because the other side fails.
	hidden := inexact(other.value) && other.value.Type() == cty.DynamicPseudoType
	switch {
	case !v.IsKnown() && (hidden || other.risks > 0) && value.HoleOf(v).Exact && v.Type() != cty.String:
		h := *value.HoleOf(v)
		h.Exact = false
		return h.On(v)
	case hidden && value.ShapeOf(v) == value.Sequence && value.ShapeOf(other.value) != value.Sequence:
		return v.Mark(value.Loose)
	case other.risks > 0 && taken.value.Type().IsPrimitiveType() && taken.value.Type() != t:
		s := value.ScanAll(taken.value, other.value)
		return value.Hole{May: value.MayOf(v), Origins: s.Origins}.New(cty.DynamicPseudoType)
	}
	return v
}

// undecided joins what a conditional gives for each thing that the plan may have for its condition.
func (e *Evaluator) undecided(x *hclsyntax.ConditionalExpr, condition cty.Value, yes, no side, t cty.Type) cty.Value {
	h := value.HoleOf(condition)
	result := cty.NilVal
	if h.May.Has(value.Whole) {
		always := yes.failed && no.failed && h.May == value.Whole
		e.keep(yes, always, "when "+e.text(x.Condition)+" is true")
		e.keep(no, always, "when "+e.text(x.Condition)+" is false")
		n := len(e.Problems)
		for _, sides := range [][2]side{{yes, no}, {no, yes}} {
			if !sides[0].failed {
				result = value.Join(result, e.branch(x, sides[0], sides[1], t), h.Origins)
			}
		}
		e.Soften(n, "for some values of "+e.text(x.Condition))
	}
	if h.May.Has(value.Unknown) {
		result = value.Join(result, e.unknownCondition(h, yes, no, t), h.Origins)
	}
	if result == cty.NilVal {
		return value.Blank(t)
	}
	if result.IsKnown() || t != cty.String || yes.failed || no.failed || yes.value.IsNull() || no.value.IsNull() {
		return result
	}
	previewed := *value.HoleOf(result)
	previewed.Label, previewed.Pieces = "", slices.Concat([]value.Piece{{Kind: value.Directive, Text: "if " + e.text(x.Condition)}}, value.PiecesOf(yes.value))
	if otherwise := value.PiecesOf(no.value); len(otherwise) > 1 || len(otherwise) == 1 && otherwise[0].Text != "" {
		previewed.Pieces = append(append(previewed.Pieces, value.Piece{Kind: value.Directive, Text: "else"}), otherwise...)
	}
	previewed.Pieces = append(previewed.Pieces, value.Piece{Kind: value.Directive, Text: "endif"})
	e.spend(len(previewed.Pieces))
	return previewed.On(result)
}

// unknownCondition returns the result for a condition that the plan does not know.
func (e *Evaluator) unknownCondition(condition *value.Hole, yes, no side, t cty.Type) cty.Value {
	a, b := yes.value, no.value
	result, diags := literalConditional(cty.UnknownVal(cty.Bool), a, b).Value(nil)
	if diags.HasErrors() {
		result = cty.DynamicVal
	}
	s := value.ScanAll(a, b)
	h := value.Hole{May: value.Unknown, Exact: true, Origins: condition.Origins}
	if !s.Inexact && yes.risks+no.risks == 0 {
		return value.Label(result, h)
	}
	h.Origins = h.Origins.With(s.Origins)
	h.Exact = t.IsPrimitiveType() && t != cty.Number && yes.risks+no.risks == 0 && nullnessKnown(a) && nullnessKnown(b)
	if result.IsKnown() {
		// It is known by its refinements, which hold in the plan too, unless a side fails there.
		if yes.risks+no.risks == 0 {
			return value.Label(result, h)
		}
		h.May = value.Any
		return h.New(cty.DynamicPseudoType)
	}
	// hcl finds a known result if both sides are null, or are the same number,
	// and a known shape if both are collections of one length.
	if mayBeNull(a) && mayBeNull(b) || mayBeNumber(a) && mayBeNumber(b) {
		h.May, h.Exact = h.May|value.Whole, false
	}
	if mayBeCollection(a) && mayBeCollection(b) || mayMatch(a, b) || mayMatch(b, a) {
		h.May = value.Any
	}
	if yes.risks+no.risks > 0 {
		result = cty.DynamicVal
	}
	return h.On(result)
}

func nullnessKnown(v cty.Value) bool { return !inexact(v) || value.NotNull(v) }

// mayBeKnown reports whether the plan may know more of v than that it is unknown.
func mayBeKnown(v cty.Value) bool { return !isUnbounded(v) }

func mayBeNull(v cty.Value) bool {
	return v.IsNull() || inexact(v) && !value.IsUnknown(v) && !value.NotNull(v)
}

func mayBeNumber(v cty.Value) bool {
	return !value.IsUnknown(v) && !v.IsNull() && (v.Type() == cty.Number || v.Type() == cty.DynamicPseudoType && value.ShapeOf(v) == value.AnyShape)
}

func mayBeCollection(v cty.Value) bool {
	return mayBeKnown(v) && !v.IsNull() && (v.Type().IsCollectionType() || isLooseList(v) || v.Type() == cty.DynamicPseudoType)
}

// mayMatch reports whether the plan may find that b has the type of the tuple or object a, which gives away its shape.
func mayMatch(a, b cty.Value) bool {
	return value.ShapeOf(a) != value.AnyShape && inexact(b) && b.Type() == cty.DynamicPseudoType && !value.IsUnknown(b)
}
