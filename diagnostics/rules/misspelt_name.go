package rules

import (
	"strings"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/diagnostics/form"
)

// misspeltName answers a name or a key that was not found: with its near miss, or by declaring the variable.
//
//	name = var.enviroment
var misspeltName = rule{
	codes:   []problem.Code{problem.UndefinedReference, problem.UnknownKey, problem.InvalidExpression, problem.InvalidArgument},
	explain: explainMisspeltName,
}

func explainMisspeltName(_ *linter, r *Report, p form.Path) bool {
	f := r.Finding
	if f.Name == "" {
		return false
	}
	r.Remedy.Propose = func(q *Request) []Fix {
		if q.SafeOnly {
			return nil
		}
		var fixes []Fix
		if guess := syntax.NearMiss(f.Name, f.Candidates); guess != "" {
			if text := respell(f.At.Text(), f.Name, guess); text != "" {
				fixes = append(fixes, offer("Change to "+guess, edit.Replace(f.At, text)))
			}
		}
		n := p.Owner
		if name, ok := strings.CutPrefix(f.Name, "var."); ok && f.At.Text() == f.Name {
			fixes = append(fixes, offer("Declare the variable "+name, form.DeclareVariable(n.Module, name)...))
		}
		if n.Kind == config.Argument && f.At.Same(n.Span(n.NameRange)) {
			if callee := q.Snapshot.Callee(n.Parent); callee != nil {
				fixes = append(fixes, offer("Declare the variable "+f.Name+" in the module", form.DeclareVariable(callee, f.Name)...))
			}
		}
		return fixes
	}
	return true
}

// respell returns text with guess in the place of name, or "" if text doesn't spell name.
func respell(text, name, guess string) string {
	quoted := form.Quote(name)
	switch text {
	case name:
		if form.IsDotted(guess) {
			return guess
		}
	case "." + name:
		return form.KeyStep(guess)
	case quoted, "[" + quoted + "]":
		return strings.Replace(text, quoted, form.Quote(guess), 1)
	}
	if namespace, ok := strings.CutSuffix(text, "::"+name); ok {
		return namespace + "::" + guess
	}
	return ""
}
