package compute

import (
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/value"
)

func (v *evaluation) output() {
	v.conditions("precondition")
	result := v.expression(v.decl.Expr)
	if v.decl.Var.Type != cty.DynamicPseudoType {
		result = v.fit(result, v.decl.Expr, v.decl.Title())
	}
	if !v.Validating {
		v.checkMarks(result)
	}
	v.yield(v.decl.Var.Mark(result))
}

// checkMarks reports an output whose value is sensitive or ephemeral where that is not allowed.
func (v *evaluation) checkMarks(result cty.Value) {
	spec := v.decl.Var
	summary := v.Admit(value.Scan(result))
	p := problem.Problem{Code: problem.InvalidExpression, Severity: problem.Error, Range: v.decl.NameRange, Value: result}
	switch inRoot := v.inputs.InRoot; {
	case inRoot && (spec.Ephemeral || summary.Ephemeral):
		p.Message = "An output of a root module can't be ephemeral."
	case summary.Ephemeral && !spec.Ephemeral:
		p.Message = "This value is ephemeral. Declare the output with ephemeral = true."
	case inRoot && summary.Sensitive && !spec.Sensitive:
		p.Message = "This value is sensitive. In a root module, declare the output with sensitive = true."
	default:
		return
	}
	if v.decl.Expr != nil {
		p.Range = v.decl.Expr.Range()
	}
	if summary.State() == value.Depends {
		p.Severity = problem.Warning
		p.When = "depending on " + summary.Cause()
	}
	v.Report(p)
}
