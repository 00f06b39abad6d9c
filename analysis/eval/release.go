package eval

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/release"
	"hcl-ls/analysis/value"
)

// lacks reports whether every release of a program that required_version allows is older than since.
func (e *Evaluator) lacks(d dialect.Dialect, since release.Since) bool {
	switch {
	case e.Newest == release.Any:
		return false
	case d == dialect.OpenTofu:
		return e.Newest < max(since.OpenTofu, release.FirstOpenTofu)
	}
	return e.Newest < since.Terraform
}

// certainlyLacks is [Evaluator.lacks] for whichever program may plan.
func (e *Evaluator) certainlyLacks(since release.Since) bool {
	return e.lacks(e.Dialect, since) && (!e.DialectAssumed || e.lacks(dialect.OpenTofu, since))
}

// NeedRelease reports at r that subject is newer than required_version allows, if it is. It returns whether it has.
func (e *Evaluator) NeedRelease(since release.Since, code problem.Code, r hcl.Range, subject string) bool {
	first := since.Terraform
	if e.Dialect == dialect.OpenTofu {
		first = since.OpenTofu
	}
	// What no release of the program has is a matter of dialect.
	if !e.lacks(e.Dialect, since) || first == release.Never {
		return false
	}
	const format = "%s needs %s %s, and required_version allows nothing after %s. Allow a later release, or do without."
	p := problem.Problem{Code: code, Severity: problem.Error, Range: r, Message: fmt.Sprintf(format, subject, e.Dialect, first, e.Newest)}
	if e.certainlyLacks(since) {
		e.Report(p)
	} else {
		e.ReportOnlyIn(dialect.Terraform, p)
	}
	return true
}

// unrefined returns v as a release without refinements has it. There, this is unknown:
//
//	"app-${aws_vpc.new.id}" != ""
func unrefined(v cty.Value) cty.Value {
	if v.IsKnown() || !value.MayBeUnknown(v) {
		return v
	}
	return cty.UnknownVal(v.Type()).WithSameMarks(v)
}

// bothSides evaluates && or || as a release does that has no short circuit. left and right are the operands, and a and b their bools.
func (e *Evaluator) bothSides(x *hclsyntax.BinaryOpExpr, left, right side, a, b cty.Value) cty.Value {
	e.keep(left)
	before := len(e.Problems)
	e.keep(right)
	const format = " %s %s evaluates both sides of && and ||, and required_version allows nothing later. Guard this with ?: or try."
	wouldSettle := a.IsKnown() && !a.IsNull() && value.Bare(a).True() == (x.Op == hclsyntax.OpLogicalOr)
	if wouldSettle && right.failed {
		e.Problems[before].Message += fmt.Sprintf(format, e.Dialect, e.Newest)
	}
	if left.failed || right.failed {
		return value.Blank(cty.Bool)
	}
	return e.operate(x, x.Op, a, b)
}
