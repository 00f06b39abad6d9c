package rules

import (
	"strings"

	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/problem"
	"hcl-ls/diagnostics/form"
)

// countAttribute answers the attribute that resources had until Terraform 0.12:
//
//	count = aws_subnet.all.count
var countAttribute = rule{codes: []problem.Code{problem.LegacySyntax}, explain: explainCountAttribute}

func explainCountAttribute(_ *linter, r *Report, p form.Path) bool {
	target, rest := p.Reference()
	if target == nil || len(rest) != 1 {
		return false
	}
	text := "length(" + target.Address + ")"
	switch {
	case !target.Repeated():
		text = "1"
		r.Text = "A resource has no attribute count since Terraform 0.12. " + target.Address + " has one instance, so write 1."
	case target == p.Owner && target.Count != nil:
		// A block can't refer to itself.
		text = form.CountOf(target).Operand()
	}
	fix := safe("Write the number of instances", edit.Replace(p.Span(), text))
	refersToItself := target == p.Owner && strings.Contains(text, target.Address)
	switch {
	case target.Enabled != nil:
		fix = fix.Risking("which is wrong while the resource is not enabled")
	case p.IsFollowed() || refersToItself:
		fix = fix.Risking("which still fails here")
	}
	r.Remedy.Propose = always(fix)
	return true
}
