package compute

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/resource"
	"hcl-ls/analysis/syntax"
)

// checkRead reports why the provider refuses to read a data source that hcl-ls computes itself.
func (v *evaluation) checkRead(o *resource.Object) {
	refusal := o.Refusal()
	if refusal == nil {
		return
	}
	p := problem.Problem{Code: problem.InvalidValue, Severity: problem.Error, Range: v.rangeOf(refusal), Message: refusal.Message}
	switch o.Action {
	case resource.Defer:
		p.Severity = problem.Warning
		p.Message += " The read is put off, so the plan passes, but the apply fails."
	case resource.MaybeDefer:
		p.Severity = problem.Warning
		p.Message += " The plan fails, or the apply if the read is put off."
	}
	v.Report(p)
}

// rangeOf returns the argument that a refusal is about, or the last sid that spells out its Sid, or else the block's header.
func (v *evaluation) rangeOf(refusal *resource.Refusal) hcl.Range {
	if x := syntax.Argument(v.decl.Block.Body, refusal.Member); x != nil {
		return x.Range()
	}
	for _, block := range slices.Backward(v.decl.Nested(refusal.Member)) {
		x := syntax.Argument(block.Body, "sid")
		if sid, isConstant := syntax.Literal(x); isConstant && sid.RawEquals(cty.StringVal(refusal.Sid)) {
			return x.Range()
		}
	}
	return v.decl.Block.DefRange()
}
