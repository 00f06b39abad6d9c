package compute

import (
	"hcl-ls/analysis/advice"
	"hcl-ls/analysis/constraint"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
)

// checkRules reports what the provider refuses in an instance of a resource, which body has been decoded to.
func (v *evaluation) checkRules(body eval.Body, decoded *eval.Config) {
	// A tracer may evaluate only a part of the body, and a syntax error may hide one.
	if v.tracer != nil || v.decl.Broken {
		return
	}
	provider := v.inputs.Provider
	rules := provider.Rules(v.decl)
	subject := constraint.Subject{Body: body, Config: decoded, Header: v.decl.Block.DefRange(), Secrets: v.Secrets, Validating: v.Validating}
	for _, p := range rules.Judge(subject) {
		if rules.Borrowed == "" {
			v.Report(eval.Against(p, provider.Match))
			continue
		}
		p.Severity = problem.Warning
		p.Message += " That is the rule of " + provider.Source + " " + rules.Borrowed + ", and the plan uses another version. To be sure, " + advice.Fetch + "."
		v.Report(p)
	}
}
