package eval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/release"
	"hcl-ls/analysis/value"
)

// logical evaluates && and ||. It runs hcl's short circuit for each pair of things that the
// plan may have on the two sides. A side's error is certain only if every pair needs that side:
//
//	var.server != null && var.server.public
func (e *Evaluator) logical(x *hclsyntax.BinaryOpExpr) cty.Value {
	before := len(e.Problems)
	left := e.side(x.LHS)
	right := e.side(x.RHS)
	a, okA := e.operand(x.LHS, left.value, cty.Bool)
	b, okB := e.operand(x.RHS, right.value, cty.Bool)
	if !okA || !okB {
		return value.Blank(cty.Bool)
	}
	bothClean := left.isClean() && right.isClean()
	if bothClean && isPlain(a) && isPlain(b) {
		if x.Op == hclsyntax.OpLogicalAnd {
			return a.And(b)
		}
		return a.Or(b)
	}

	if e.certainlyLacks(release.ShortCircuit) {
		return e.bothSides(x, left, right, a, b)
	}
	origins := value.ScanAll(a, b).Origins
	result := cty.NilVal
	var pairs, needLeft, needRight, haveNull int
	for _, l := range possibleBools(a) {
		for _, r := range possibleBools(b) {
			o := shortCircuit(x.Op, side{value: l, failed: left.failed}, side{value: r, failed: right.failed})
			pairs++
			if o.needsLeft {
				needLeft++
			}
			if o.needsRight {
				needRight++
			}
			switch {
			case o.needsLeft && left.failed, o.needsRight && right.failed:
				// This plan fails, so it adds no result.
			case o.result == cty.NilVal:
				haveNull++
			default:
				result = value.Join(result, value.Label(o.result, exactUnknown(origins)), origins)
			}
		}
	}
	keep := func(s side, needed int) {
		switch needed {
		case 0:
		case pairs:
			e.keep(s)
		default:
			e.keepWhen(s, "for some values of "+e.text(x))
		}
	}
	keep(left, needLeft)
	keep(right, needRight)
	if haveNull == pairs {
		e.fail(problem.InvalidExpression, x.Range(), "An operand of this operation is null.")
	}
	if result == cty.NilVal || e.Failed(before) {
		return failedOperation(x.Op, a, b)
	}
	return value.Inherit(result, a, b)
}

// possibleBools lists what the plan may have for the bool v.
func possibleBools(v cty.Value) []cty.Value {
	if v.IsKnown() {
		return []cty.Value{value.Bare(v)}
	}
	var all []cty.Value
	if value.HoleOf(v).May.Has(value.Whole) {
		all = append(all, cty.True, cty.False)
	}
	if value.MayBeUnknown(v) {
		all = append(all, cty.UnknownVal(cty.Bool))
	}
	return all
}

// outcome is what hcl makes of one pair of operands.
type outcome struct {
	// result is cty.NilVal if an operand is null.
	result cty.Value
	// needsLeft and needsRight say whose errors count.
	needsLeft, needsRight bool
}

// shortCircuit asks hcl. That returns the diagnostics of the side that it needs, so each side is given one to be known by.
func shortCircuit(op *hclsyntax.Operation, left, right side) outcome {
	tag := func(s side) hcl.Diagnostics {
		if s.failed {
			return hcl.Diagnostics{{Severity: hcl.DiagError}}
		}
		return hcl.Diagnostics{{Severity: hcl.DiagWarning}}
	}
	ofLeft := tag(left)
	ofRight := tag(right)
	if v, diags := op.ShortCircuit(left.value, right.value, ofLeft, ofRight); v != cty.NilVal {
		return outcome{result: v, needsLeft: diags[0] == ofLeft[0], needsRight: diags[0] == ofRight[0]}
	}
	v, _ := op.Impl.Call([]cty.Value{left.value, right.value})
	return outcome{result: v, needsLeft: true, needsRight: true}
}
