package eval

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/release"
	"hcl-ls/analysis/value"
)

// conditional evaluates both sides first, as hcl does: even the one that is not taken bears on the result's type.
//
//	true ? 1 : "a" # "1"
func (e *Evaluator) conditional(x *hclsyntax.ConditionalExpr) cty.Value {
	yes := e.side(x.TrueResult)
	no := e.side(x.FalseResult)
	t, ok := e.commonType(x, yes, no)
	if !ok {
		return value.Blank(cty.DynamicPseudoType)
	}
	condition, ok := e.condition(x.Condition)
	if !ok {
		return value.Blank(t)
	}
	var result cty.Value
	switch {
	case !condition.IsKnown():
		result = e.undecided(x, condition, yes, no, t)
		if e.Identifies {
			result = value.Chosen(result, value.TermOf(condition), map[string]cty.Value{"true": yes.value, "false": no.value})
		}
	case value.Bare(condition).True():
		e.keep(yes)
		result = e.branch(x, yes, no, t)
	default:
		e.keep(no)
		result = e.branch(x, no, yes, t)
	}
	return value.Inherit(result, condition, yes.value, no.value)
}

// condition evaluates that of a conditional, and reports whether it has a value.
func (e *Evaluator) condition(x hclsyntax.Expression) (cty.Value, bool) {
	before := len(e.Problems)
	v := e.Value(x)
	if value.IsUnknown(v) {
		// hcl does not look at the type of an unknown condition.
		return v, !e.Failed(before)
	}
	v, ok := e.truth(x, v)
	return v, ok && !e.Failed(before)
}

// truth converts v, the value of the condition x, to a bool, or reports that it can't.
func (e *Evaluator) truth(x hclsyntax.Expression, v cty.Value) (cty.Value, bool) {
	if v.IsNull() {
		e.fail(problem.InvalidExpression, x.Range(), "This condition is null. It must be true or false.")
		return v, false
	}
	return e.operand(x, v, cty.Bool)
}

// commonType returns the type that both sides are converted to, as hcl finds it.
func (e *Evaluator) commonType(x *hclsyntax.ConditionalExpr, yes, no side) (cty.Type, bool) {
	a := yes.value
	b := no.value
	switch {
	case isLiteralNull(a):
		return b.Type(), true
	case isLiteralNull(b):
		return a.Type(), true
	case isUntyped(a) || isUntyped(b):
		return cty.DynamicPseudoType, true
	case a.Type().IsPrimitiveType() && a.Type() == b.Type():
		return a.Type(), true
	}
	s := e.scan(a, b)
	if t := funcs.Unify([]cty.Type{a.Type(), b.Type()}); t != cty.NilType {
		return t, true
	}
	// The plan may see other types, or none for a side that fails there.
	isLoose := a.HasMark(value.Loose) || b.HasMark(value.Loose)
	if s.Untyped || isLoose {
		e.risks++
		return cty.DynamicPseudoType, true
	}
	before := len(e.Problems)
	_, diags := literalConditional(cty.True, a, b).Value(nil)
	e.fail(problem.TypeMismatch, x.Range(), "%s", e.detail(diags[0].Detail, a, b))
	if eitherMayFail(yes, no) {
		e.Soften(before, "whenever both results can be evaluated")
		return cty.DynamicPseudoType, true
	}
	return cty.NilType, false
}

// isLiteralNull reports whether v is a null with no type and no marks.
func isLiteralNull(v cty.Value) bool { return isUntyped(v) && v.IsNull() && !v.IsMarked() }

func eitherMayFail(yes, no side) bool { return yes.risks > 0 || no.risks > 0 }

// literalConditional returns a conditional for hcl itself to evaluate.
func literalConditional(condition, yes, no cty.Value) *hclsyntax.ConditionalExpr {
	literal := func(v cty.Value) hclsyntax.Expression { return &hclsyntax.LiteralValueExpr{Val: value.Strip(v)} }
	return &hclsyntax.ConditionalExpr{Condition: literal(condition), TrueResult: literal(yes), FalseResult: literal(no)}
}

// branch returns the side that is taken, converted to t, the type of both.
func (e *Evaluator) branch(x *hclsyntax.ConditionalExpr, taken, other side, t cty.Type) cty.Value {
	otherMayFail := other.risks > 0
	v, err := Convert(taken.value, t)
	if err != nil {
		if value.ScanAll(taken.value, other.value).Untyped || otherMayFail {
			e.risks++
			return taken.value
		}
		e.Mismatch(x.Range(), taken.value, t, "The result", err)
		return value.Blank(t)
	}
	// The plan converts to a type that we can't see, or does not convert because the other side fails.
	otherTypeUnseen := inexact(other.value) && isUntyped(other.value)
	typeInDoubt := otherTypeUnseen || otherMayFail
	isExactHole := !v.IsKnown() && value.HoleOf(v).Exact
	switch {
	case typeInDoubt && isExactHole && v.Type() != cty.String:
		// An unknown number, or an unknown string:
		//
		//	true ? aws_db_instance.new.port : var.untyped
		h := *value.HoleOf(v)
		h.Exact = false
		return h.On(v)
	case otherTypeUnseen && value.ShapeOf(v) == value.Sequence && value.ShapeOf(other.value) != value.Sequence:
		// A tuple, or a set if the variable is one:
		//
		//	true ? ["a"] : var.untyped
		return v.Mark(value.Loose)
	case otherMayFail && taken.value.Type().IsPrimitiveType() && taken.value.Type() != t:
		// "1", or 1 if there are no names:
		//
		//	true ? 1 : var.names[0]
		s := value.ScanAll(taken.value, other.value)
		return value.Hole{May: value.MayOf(v), Origins: s.Origins}.New(cty.DynamicPseudoType)
	}
	return v
}

// undecided joins what a conditional gives for each thing that the plan may have for its condition, which is a hole.
func (e *Evaluator) undecided(x *hclsyntax.ConditionalExpr, condition cty.Value, yes, no side, t cty.Type) cty.Value {
	h := value.HoleOf(condition)
	result := cty.NilVal
	if h.May.Has(value.Whole) {
		result = e.eitherBranch(x, h, yes, no, t)
	}
	if h.May.Has(value.Unknown) {
		unknown := underUnknown(h, yes, no, t)
		if e.certainlyLacks(release.Refinements) {
			unknown = value.Hole{May: value.Unknown, Exact: !value.ScanAll(yes.value, no.value).Untyped, Origins: h.Origins}.New(t)
		}
		result = value.Join(result, unknown, h.Origins)
	}
	if result == cty.NilVal {
		return value.Blank(t)
	}
	bothAreText := t == cty.String && yes.hasValue() && no.hasValue()
	if result.IsKnown() || !bothAreText {
		return result
	}
	previewed := *value.HoleOf(result)
	previewed.Label = ""
	previewed.Pieces = ifPieces(e.text(x.Condition), yes.value, no.value)
	e.spend(len(previewed.Pieces))
	return previewed.On(result)
}

// eitherBranch returns the result in the plans that know the condition, or cty.NilVal if both sides fail.
func (e *Evaluator) eitherBranch(x *hclsyntax.ConditionalExpr, condition *value.Hole, yes, no side, t cty.Type) cty.Value {
	source := e.text(x.Condition)
	if yes.failed && no.failed && condition.May == value.Whole {
		// Whichever is taken, the plan fails.
		e.keep(yes)
		e.keep(no)
	} else {
		e.keepWhen(yes, "when "+source+" is true")
		e.keepWhen(no, "when "+source+" is false")
	}
	before := len(e.Problems)
	result := cty.NilVal
	if !yes.failed {
		result = value.Join(result, e.branch(x, yes, no, t), condition.Origins)
	}
	if !no.failed {
		result = value.Join(result, e.branch(x, no, yes, t), condition.Origins)
	}
	e.Soften(before, "for some values of "+source)
	return result
}

// ifPieces returns the preview of a choice between two strings. An empty else is left out.
func ifPieces(condition string, yes, no cty.Value) []value.Piece {
	pieces := []value.Piece{directive("if " + condition)}
	pieces = append(pieces, value.PiecesOf(yes)...)
	otherwise := value.PiecesOf(no)
	if len(otherwise) > 1 || len(otherwise) == 1 && otherwise[0].Text != "" {
		pieces = append(pieces, directive("else"))
		pieces = append(pieces, otherwise...)
	}
	return append(pieces, directive("endif"))
}

func directive(text string) value.Piece { return value.Piece{Kind: value.Directive, Text: text} }

// underUnknown returns the result in the plans that don't know the condition. hcl keeps what both sides have in common:
//
//	aws_vpc.new.id == "" ? 1 : 1         # 1
//	aws_vpc.new.id == "" ? ["a"] : ["b"] # has one element
func underUnknown(condition *value.Hole, yes, no side, t cty.Type) cty.Value {
	a := yes.value
	b := no.value
	result, diags := literalConditional(cty.UnknownVal(cty.Bool), a, b).Value(nil)
	if diags.HasErrors() {
		result = cty.DynamicVal
	}
	s := value.ScanAll(a, b)
	mayFail := eitherMayFail(yes, no)
	h := exactUnknown(condition.Origins)
	if !s.Inexact && !mayFail {
		return value.Label(result, h)
	}
	h.Origins = h.Origins.With(s.Origins)
	// Of a string or a bool, hcl keeps only whether it is null. Of a number it keeps the range too.
	keepsOnlyNullness := t == cty.String || t == cty.Bool
	both := func(test func(cty.Value) bool) bool { return test(a) && test(b) }
	h.Exact = keepsOnlyNullness && both(nullnessKnown) && !mayFail
	if result.IsKnown() {
		// It is known by its refinements, which hold in the plan too, unless a side fails there.
		if !mayFail {
			return value.Label(result, h)
		}
		h.May = value.Any
		return h.New(cty.DynamicPseudoType)
	}
	if both(mayBeNull) || both(mayBeNumber) {
		// They may turn out equal: aws_vpc.new.id == "" ? var.size : 1
		h.May |= value.Whole
		h.Exact = false
	}
	if both(mayBeCollection) || mayMatch(a, b) || mayMatch(b, a) {
		// They may turn out to have one length: aws_vpc.new.id == "" ? var.names : var.others
		h.May = value.Any
	}
	if mayFail {
		result = cty.DynamicVal
	}
	return h.On(result)
}

// nullnessKnown reports whether we know as well as the plan does whether v is null.
func nullnessKnown(v cty.Value) bool { return !inexact(v) || value.NotNull(v) }

// mayBeNumber reports whether the plan may have a known number for v.
func mayBeNumber(v cty.Value) bool {
	if value.IsUnknown(v) || v.IsNull() {
		return false
	}
	return v.Type() == cty.Number || isShapeless(v)
}

// mayBeCollection reports whether the plan may have a collection for v, and know its length.
func mayBeCollection(v cty.Value) bool {
	if isUnbounded(v) || v.IsNull() {
		return false
	}
	return v.Type().IsCollectionType() || isLooseList(v) || isUntyped(v)
}

// mayMatch reports whether the plan may find that b has the type of the tuple or object a, which gives away its shape.
func mayMatch(a, b cty.Value) bool {
	return value.ShapeOf(a) != value.AnyShape && planMayKnow(b) && isUntyped(b)
}
