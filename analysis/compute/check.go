package compute

import (
	"slices"

	"hcl-ls/analysis/problem"
)

// check evaluates a check block. An assertion that is false only warns, but one that can't be evaluated fails the plan.
func (v *evaluation) check() {
	before := len(v.Problems)
	v.conditions("assert")
	v.adviseFrom(before)
	switch {
	case len(v.decl.Nested("data")) > 0:
		v.Soften(before, "if the check's data source can be read")
	case v.Validating:
		// Terraform does not validate assertions.
		v.Soften(before, "if the module has an instance")
	}
}

// adviseFrom makes warnings of what a check block forgives: all but the failure of an expression. It takes the problems from index first on.
func (v *evaluation) adviseFrom(first int) {
	ofExpressions := []problem.Code{problem.InvalidExpression, problem.UnknownKey, problem.TypeMismatch, problem.UndefinedReference}
	for i := first; i < len(v.Problems); i++ {
		if p := &v.Problems[i]; p.Severity == problem.Error && !slices.Contains(ofExpressions, p.Code) {
			p.Severity = problem.Warning
		}
	}
}
