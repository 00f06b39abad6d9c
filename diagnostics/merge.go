package diagnostics

import (
	"slices"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// maxChains is the number of callers whose chains one diagnostic lists.
const maxChains = 8

// inNodes returns the diagnostics of some declarations, given their findings.
func inNodes(s *analysis.Snapshot, nodes []*config.Node, findings []analysis.Finding) []Diagnostic {
	type place struct {
		path       string
		start, end int
		code       problem.Code
	}
	var order []place
	groups := map[place][]*analysis.Finding{}
	for i := range findings {
		f := &findings[i]
		key := place{f.At.File.Path, f.At.Start, f.At.End, f.Code}
		switch group := groups[key]; {
		case group == nil:
			order, groups[key] = append(order, key), []*analysis.Finding{f}
		case f.Severity > group[0].Severity:
			groups[key] = []*analysis.Finding{f}
		case f.Severity == group[0].Severity && group[0].Environment != nil:
			groups[key] = append(group, f)
		}
	}
	var found []Diagnostic
	for _, key := range order {
		d := merge(groups[key])
		found = append(found, d)
		if template := d.finding.Template; template.File != nil && s.Buffer(template.File.Path) != nil {
			twin := Diagnostic{Code: d.Code, Severity: d.Severity, At: template, Message: d.Message, Related: []Related{{d.At, "the call that renders this"}}}
			found = append(found, twin)
		}
	}
	return lint(s, nodes, found)
}

// merge makes one diagnostic of the same finding in several instances.
func merge(group []*analysis.Finding) Diagnostic {
	f := group[0]
	d := Diagnostic{Code: f.Code, Severity: f.Severity, At: f.At, Message: message(f, len(group)-1), node: f.Node, finding: f}
	if f.Template.File != nil {
		d.Related = append(d.Related, Related{f.Template, "here in the template"})
	}
	chains := 0
	for _, each := range group {
		if len(each.Chain) == 0 || chains == maxChains {
			continue
		}
		before := len(d.Related)
		for _, step := range each.Chain {
			if !slices.ContainsFunc(d.Related[:before], func(r Related) bool { return samePlace(r.At, step.At) }) {
				d.Related = append(d.Related, Related{step.At, value.Printable(step.String())})
			}
		}
		if len(d.Related) > before {
			chains++
		}
	}
	return d
}

func samePlace(a, b syntax.Span) bool {
	return a.File.Path == b.File.Path && a.Start == b.Start && a.End == b.End
}
