package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/value"
)

var comparisons = map[*hclsyntax.Operation]bool{
	hclsyntax.OpLessThan: true, hclsyntax.OpLessThanOrEqual: true,
	hclsyntax.OpGreaterThan: true, hclsyntax.OpGreaterThanOrEqual: true,
}

// operand converts the value of x, or reports that it can't.
func (e *Evaluator) operand(x hclsyntax.Expression, v cty.Value, t cty.Type) (cty.Value, bool) {
	e.riskUnless(v, t)
	converted, err := Convert(v, t)
	if err != nil {
		e.Mismatch(x.Range(), v, t, "This operand", err)
	}
	return converted, err == nil
}

func (e *Evaluator) unary(x *hclsyntax.UnaryOpExpr) cty.Value {
	n := len(e.Problems)
	v, ok := e.operand(x.Val, e.Value(x.Val), x.Op.Type)
	if !ok || e.Failed(n) {
		return value.Blank(x.Op.Type)
	}
	if x.Op == hclsyntax.OpLogicalNot && isPlain(v) {
		return cty.BoolVal(v.False())
	}
	return e.operate(x, x.Op, v)
}

// isPlain reports whether v is a primitive that is known, unmarked and not null.
func isPlain(v cty.Value) bool {
	return !v.IsMarked() && v.IsKnown() && !v.IsNull() && v.Type().IsPrimitiveType()
}

func (e *Evaluator) binary(x *hclsyntax.BinaryOpExpr) cty.Value {
	if x.Op.ShortCircuit != nil {
		return e.logical(x)
	}
	n := len(e.Problems)
	a, b := e.Value(x.LHS), e.Value(x.RHS)
	if x.Op == hclsyntax.OpEqual || x.Op == hclsyntax.OpNotEqual {
		if e.Failed(n) {
			return value.Blank(cty.Bool)
		}
		if !a.IsMarked() && !b.IsMarked() && (isPlain(a) || a.IsNull()) && (isPlain(b) || b.IsNull()) {
			return cty.BoolVal(a.Equals(b).True() == (x.Op == hclsyntax.OpEqual))
		}
		return e.operate(x, x.Op, a, b)
	}
	a, okA := e.operand(x.LHS, a, cty.Number)
	b, okB := e.operand(x.RHS, b, cty.Number)
	if !okA || !okB || e.Failed(n) {
		return value.Blank(x.Op.Type)
	}
	return e.operate(x, x.Op, a, b)
}

func (e *Evaluator) operate(x hclsyntax.Expression, op *hclsyntax.Operation, operands ...cty.Value) cty.Value {
	equality := op == hclsyntax.OpEqual || op == hclsyntax.OpNotEqual
	s, bare := e.scan(operands...), operands
	if equality && operands[0].IsNull() != operands[1].IsNull() && operands[0].IsKnown() && operands[1].IsKnown() {
		// The library would first copy the other side.
		return s.MarkSecrets(cty.BoolVal(op == hclsyntax.OpNotEqual))
	}
	if s.Holes {
		bare = stripAll(operands)
	}
	result, err := op.Impl.Call(bare)
	if err != nil {
		e.fail(problem.InvalidExpression, x.Range(), "This operation fails. %s", e.detail(firstLine(err), operands...))
		return value.Blank(op.Type)
	}
	if equality && result.IsKnown() && s.May == value.Whole && slices.ContainsFunc(operands, isLooseList) && !slices.ContainsFunc(operands, cty.Value.IsNull) {
		return s.MarkSecrets(value.Hole{May: value.Whole, Origins: s.Origins}.New(cty.Bool))
	}
	if result.IsKnown() {
		return checkNumber(result)
	}
	may := unknownIfAny(operands...)
	switch {
	case !s.Inexact:
	case equality && !staysUnknown(operands[0], operands[1]) && !staysUnknown(operands[1], operands[0]):
		may = value.Whole | value.Unknown
	case comparisons[op] && may == value.Unknown && !isUnbounded(operands[0]) && !isUnbounded(operands[1]):
		may = value.Whole | value.Unknown
	case op == hclsyntax.OpDivide || op == hclsyntax.OpModulo:
		e.risks++
	}
	h := holeFor(s, may)
	h.Exact = h.May == value.Unknown
	return hiddenLike(h.On(result), operands)
}

func isLooseList(v cty.Value) bool {
	return v.HasMark(value.Loose) && value.ShapeOf(v) == value.Sequence
}

// hiddenLike marks a result as its inexact operands are. The library drops the
// marks of some unknowns, which it would not do with the values that the plan has.
func hiddenLike(result cty.Value, operands []cty.Value) cty.Value {
	for _, operand := range operands {
		if inexact(operand) && !value.IsUnknown(operand) && !value.IsUnknown(result) {
			result = value.Inherit(result, operand)
		}
	}
	return result
}

// staysUnknown reports whether a == b is unknown in the plan, whatever it has for b.
func staysUnknown(a, b cty.Value) bool {
	if !isUnbounded(a) {
		return false
	}
	if a.Type() == cty.DynamicPseudoType {
		return true
	}
	return a.Type().Equals(b.Type()) && (!value.NotNull(a) || value.NotNull(b) || value.IsUnknown(b))
}

// isUnbounded reports whether the plan knows nothing of v but its type, and perhaps that it is not null.
func isUnbounded(v cty.Value) bool {
	if v.IsKnown() || !value.HoleOf(v).Exact {
		return false
	}
	bare, plain := value.Bare(v), cty.UnknownVal(v.Type())
	return bare.RawEquals(plain) || v.Type() != cty.DynamicPseudoType && bare.RawEquals(plain.RefineNotNull())
}

// logical runs hcl's short circuit for everything that the plan may have on each side.
func (e *Evaluator) logical(x *hclsyntax.BinaryOpExpr) cty.Value {
	n := len(e.Problems)
	left := e.side(x.LHS)
	right := e.side(x.RHS)
	a, okA := e.operand(x.LHS, left.value, cty.Bool)
	b, okB := e.operand(x.RHS, right.value, cty.Bool)
	if !okA || !okB {
		return value.Blank(cty.Bool)
	}
	if isPlain(a) && isPlain(b) && len(left.problems)+len(right.problems)+left.risks+right.risks == 0 {
		if x.Op == hclsyntax.OpLogicalAnd {
			return a.And(b)
		}
		return a.Or(b)
	}
	sides := [2]*side{&left, &right}
	origins := value.ScanAll(a, b).Origins
	result, cases, kept, null := cty.NilVal, 0, [2]int{}, 0
	for _, l := range possibleBools(a) {
		for _, r := range possibleBools(b) {
			cases++
			v, keeps := shortCircuit(x.Op, l, r, left.failed, right.failed)
			for i, keep := range keeps {
				if keep {
					kept[i]++
				}
			}
			switch {
			case keeps[0] && left.failed || keeps[1] && right.failed:
			case v == cty.NilVal:
				null++
			default:
				result = value.Join(result, value.Label(v, value.Hole{May: value.Unknown, Exact: true, Origins: origins}), origins)
			}
		}
	}
	for i, s := range sides {
		if kept[i] > 0 {
			e.keep(*s, kept[i] == cases, "for some values of "+e.text(x))
		}
	}
	if null == cases {
		e.fail(problem.InvalidExpression, x.Range(), "An operand of this operation is null.")
	}
	if result == cty.NilVal || e.Failed(n) {
		return value.Blank(cty.Bool)
	}
	return value.Inherit(result, a, b)
}

func possibleBools(v cty.Value) []cty.Value {
	if v.IsKnown() {
		return []cty.Value{value.Bare(v)}
	}
	var all []cty.Value
	if may := value.HoleOf(v).May; may.Has(value.Whole) {
		all = append(all, cty.True, cty.False)
	}
	if value.MayBeUnknown(v) {
		all = append(all, cty.UnknownVal(cty.Bool))
	}
	return all
}

// shortCircuit returns the result, and the sides whose errors count. The result is cty.NilVal for a null operand.
func shortCircuit(op *hclsyntax.Operation, a, b cty.Value, failedA, failedB bool) (cty.Value, [2]bool) {
	token := func(failed bool) hcl.Diagnostics {
		if failed {
			return hcl.Diagnostics{{Severity: hcl.DiagError}}
		}
		return hcl.Diagnostics{{Severity: hcl.DiagWarning}}
	}
	left, right := token(failedA), token(failedB)
	if v, diags := op.ShortCircuit(a, b, left, right); v != cty.NilVal {
		return v, [2]bool{diags[0] == left[0], diags[0] == right[0]}
	}
	v, _ := op.Impl.Call([]cty.Value{a, b})
	return v, [2]bool{true, true}
}

// side is an operand whose problems count only if the plan needs its value.
type side struct {
	value    cty.Value
	problems []problem.Problem
	risks    int
	failed   bool
}

func (e *Evaluator) side(x hclsyntax.Expression) side {
	n, risks := len(e.Problems), e.risks
	s := side{value: e.Value(x), failed: e.Failed(n), risks: e.risks - risks}
	s.problems = append(s.problems, e.Problems[n:]...)
	e.Problems, e.risks = e.Problems[:n], risks
	return s
}

// keep counts the problems of a side: for certain, or only when the condition holds.
func (e *Evaluator) keep(s side, certain bool, when string) {
	n := len(e.Problems)
	e.Problems, e.risks = append(e.Problems, s.problems...), e.risks+s.risks
	if !certain {
		e.Soften(n, when)
	}
}

func stripAll(values []cty.Value) []cty.Value {
	bare := make([]cty.Value, len(values))
	for i, v := range values {
		bare[i] = value.Strip(v)
	}
	return bare
}
