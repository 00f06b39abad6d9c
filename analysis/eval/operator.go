package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/value"
)

var comparisons = map[*hclsyntax.Operation]bool{
	hclsyntax.OpLessThan: true, hclsyntax.OpLessThanOrEqual: true,
	hclsyntax.OpGreaterThan: true, hclsyntax.OpGreaterThanOrEqual: true,
}

// operand converts v, the value of x, to the type t, or reports that it can't.
func (e *Evaluator) operand(x hclsyntax.Expression, v cty.Value, t cty.Type) (cty.Value, bool) {
	e.riskUnless(v, t)
	converted, err := Convert(v, t)
	if err != nil {
		e.Mismatch(x.Range(), v, t, "This operand", err)
	}
	return converted, err == nil
}

func (e *Evaluator) unary(x *hclsyntax.UnaryOpExpr) cty.Value {
	before := len(e.Problems)
	v, ok := e.operand(x.Val, e.Value(x.Val), x.Op.Type)
	if !ok || e.Failed(before) {
		return value.Blank(x.Op.Type)
	}
	if x.Op == hclsyntax.OpLogicalNot && isPlain(v) {
		return cty.BoolVal(v.False())
	}
	return e.operate(x, x.Op, v)
}

func (e *Evaluator) binary(x *hclsyntax.BinaryOpExpr) cty.Value {
	if x.Op.ShortCircuit != nil {
		return e.logical(x)
	}
	before := len(e.Problems)
	a := e.Value(x.LHS)
	b := e.Value(x.RHS)
	if isEquality(x.Op) {
		if e.Failed(before) {
			return failedOperation(x.Op, a, b)
		}
		if isPlainOrNull(a) && isPlainOrNull(b) {
			return cty.BoolVal(a.Equals(b).True() == (x.Op == hclsyntax.OpEqual))
		}
		return e.operate(x, x.Op, a, b)
	}
	a, okA := e.operand(x.LHS, a, cty.Number)
	b, okB := e.operand(x.RHS, b, cty.Number)
	switch {
	case !okA || !okB:
		return value.Blank(x.Op.Type)
	case e.Failed(before):
		return failedOperation(x.Op, a, b)
	}
	return e.operate(x, x.Op, a, b)
}

// failedOperation returns what hcl gives where one of the operands a and b has failed. It keeps their marks, so this is sensitive:
//
//	true ? false : var.password == local.names[99]
func failedOperation(op *hclsyntax.Operation, a, b cty.Value) cty.Value {
	return value.Inherit(value.Blank(op.Type), a, b)
}

func isEquality(op *hclsyntax.Operation) bool {
	return op == hclsyntax.OpEqual || op == hclsyntax.OpNotEqual
}

func isPlainOrNull(v cty.Value) bool { return isPlain(v) || !v.IsMarked() && v.IsNull() }

// operate lets the library apply op, the operator of x, and labels the result.
func (e *Evaluator) operate(x hclsyntax.Expression, op *hclsyntax.Operation, operands ...cty.Value) cty.Value {
	s := e.scan(operands...)
	if isEquality(op) && isNullAgainstValue(operands[0], operands[1]) {
		// The library would first copy the other side.
		return s.MarkSecrets(cty.BoolVal(op == hclsyntax.OpNotEqual))
	}
	result, err := op.Impl.Call(withoutHoles(operands, s))
	if err != nil {
		e.fail(problem.InvalidExpression, x.Range(), "%s", e.explained("This operation fails", firstLine(err), operands...))
		return value.Blank(op.Type)
	}
	if result.IsKnown() {
		if isEquality(op) && s.May == value.Whole && typesMayDiffer(operands) {
			return s.MarkSecrets(value.Hole{May: value.Whole, Origins: s.Origins}.New(cty.Bool))
		}
		return checkNumber(result)
	}
	may := unknownIfAny(operands...)
	switch {
	case !s.Inexact:
	case isEquality(op) && !staysUnknown(operands[0], operands[1]) && !staysUnknown(operands[1], operands[0]):
		// The prefix may settle it: "vpc-${aws_vpc.new.id}" == var.name
		may = value.Whole | value.Unknown
	case comparisons[op] && may == value.Unknown && !slices.ContainsFunc(operands, isUnbounded):
		// The range may settle it: length(aws_vpc.new.tags_all) > var.minimum
		may = value.Whole | value.Unknown
	case op == hclsyntax.OpDivide || op == hclsyntax.OpModulo:
		// 0 / 0 fails.
		e.risks++
	}
	h := holeFor(s, may)
	h.Exact = h.May == value.Unknown
	return markLike(h.On(result), operands)
}

func isNullAgainstValue(a, b cty.Value) bool {
	return a.IsKnown() && b.IsKnown() && a.IsNull() != b.IsNull()
}

// typesMayDiffer reports whether the plan may compare other types than we do. A list never equals a tuple:
//
//	(true ? [] : var.untyped) == []
func typesMayDiffer(operands []cty.Value) bool {
	return slices.ContainsFunc(operands, isLooseList) && !slices.ContainsFunc(operands, cty.Value.IsNull)
}

// staysUnknown reports whether a == b is unknown in the plan, whatever it has for b.
func staysUnknown(a, b cty.Value) bool {
	if !isUnbounded(a) {
		return false
	}
	if isUntyped(a) {
		return true
	}
	// What is not null is known to differ from a null.
	nullMaySettle := value.NotNull(a) && !value.NotNull(b) && !value.IsUnknown(b)
	return a.Type().Equals(b.Type()) && !nullMaySettle
}
