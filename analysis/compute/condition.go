package compute

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// validation evaluates the rules of a variable. One that refuses the value is a problem of whatever supplies it.
func (v *evaluation) validation() {
	v.conditions("validation")
	var own []problem.Problem
	for _, p := range v.Problems {
		if p.Code == problem.FailedCondition && !v.Validating {
			v.result.SupplyProblems = append(v.result.SupplyProblems, p)
		} else {
			own = append(own, p)
		}
	}
	v.Problems = own
}

// conditions evaluates the blocks of one type that have a condition and an error message.
func (v *evaluation) conditions(blockType string) {
	for _, block := range v.decl.Nested(blockType) {
		condition := syntax.Argument(block.Body, "condition")
		message := syntax.Argument(block.Body, "error_message")
		if condition == nil || message == nil {
			continue
		}
		failed := v.isFalse(condition)
		// Terraform evaluates the message even when the condition holds.
		text := v.expression(message)
		// That of a validation is converted only if the value is refused.
		if failed || blockType != "validation" {
			v.checkMessage(message, text)
		}
		if failed {
			v.Report(problem.Problem{Code: problem.FailedCondition, Severity: problem.Error, Range: condition.Range(), Message: v.refusal(blockType, text)})
		}
	}
}

// checkMessage reports text, the value of the error_message x, if it is no string.
func (v *evaluation) checkMessage(x hclsyntax.Expression, text cty.Value) {
	if v.Validating {
		return
	}
	if _, err := eval.Convert(text, cty.String); err != nil {
		v.Mismatch(x.Range(), text, cty.String, "error_message", err)
	} else if text.IsNull() {
		v.Report(problem.Problem{Code: problem.InvalidExpression, Severity: problem.Error, Range: x.Range(), Message: "error_message is null. It must be a string."})
	}
}

// isFalse evaluates a condition, and reports whether it certainly does not hold.
func (v *evaluation) isFalse(condition hclsyntax.Expression) bool {
	given := v.expression(condition)
	holds, err := eval.Convert(given, cty.Bool)
	switch {
	case err != nil:
		v.Mismatch(condition.Range(), given, cty.Bool, "A condition", err)
		return false
	case holds.IsNull():
		const message = "This condition is null. It must be true or false."
		v.Report(problem.Problem{Code: problem.InvalidExpression, Severity: problem.Error, Range: condition.Range(), Message: message})
		return false
	}
	return holds.IsKnown() && value.Bare(holds).False()
}

// refusal words a failed condition, with the author's own text if that may be shown.
func (v *evaluation) refusal(blockType string, text cty.Value) string {
	message := "This " + blockType + " fails"
	if blockType == "validation" {
		message = "The value of var." + v.decl.Name + " is refused"
	}
	isText := text.Type() == cty.String && text.IsKnown() && !text.IsNull()
	if isText && !value.IsSecret(text) {
		if why := problem.Sentence(value.Bare(text).AsString()); why != "" {
			return message + ": " + why
		}
	}
	return message + "."
}
