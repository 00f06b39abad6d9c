package diagnostics

import (
	"slices"

	"hcl-ls/analysis"
	"hcl-ls/analysis/assume"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/workspace"
	"hcl-ls/diagnostics/rules"
)

// maxChains is the number of callers whose chains one diagnostic lists.
const maxChains = 8

// inNodes returns the diagnostics of some declarations, given their findings.
func inNodes(s *analysis.Snapshot, nodes []*config.Node, findings []analysis.Finding) []Diagnostic {
	groups := groupFindings(findings)
	leaders := make([]*analysis.Finding, len(groups))
	for i, group := range groups {
		leaders[i] = group[0]
	}
	reports := rules.InNodes(s, nodes, leaders)
	var found []Diagnostic
	for i, group := range groups {
		d := diagnose(reports[i], group...)
		d.Related = append(causesOf(group), d.Related...)
		found = append(found, d)
		if template := d.Finding.Template; template.File != nil && s.Buffer(template.File.Path) != nil {
			found = append(found, inOpenTemplate(d))
		}
	}
	for _, r := range reports[len(groups):] {
		found = append(found, diagnose(r))
	}
	return found
}

// groupFindings gathers the findings with the same code and place, and keeps the gravest of each group.
func groupFindings(findings []analysis.Finding) [][]*analysis.Finding {
	type groupKey struct {
		path       string
		start, end int
		code       problem.Code
	}
	var groups [][]*analysis.Finding
	indexes := map[groupKey]int{}
	for i := range findings {
		f := &findings[i]
		key := groupKey{f.At.File.Path, f.At.Start, f.At.End, f.Code}
		index, seen := indexes[key]
		if !seen {
			indexes[key] = len(groups)
			groups = append(groups, []*analysis.Finding{f})
			continue
		}
		leader := groups[index][0]
		holdsInEveryInstance := leader.Environment == nil
		if f.Severity > leader.Severity {
			groups[index] = []*analysis.Finding{f}
		} else if f.Severity == leader.Severity && !holdsInEveryInstance {
			groups[index] = append(groups[index], f)
		}
	}
	return groups
}

// reach is where the findings of one diagnostic hold, and what they rest on.
type reach struct {
	environments []workspace.EnvironmentID
	// ids spells them in full, where the file does not tell the root: in a module of several roots, or outside a Terragrunt unit's own files.
	ids []string
	// otherInstances counts the module instances beside that of the first finding. The same one in two environments of a root counts once.
	otherInstances int
	assumes        []assume.Assumption
	// differs says that another environment has other details than the first finding, such as another key that is missing.
	differs bool
}

func reachOf(group []*analysis.Finding) reach {
	var r reach
	instances := map[digest.Hash]bool{}
	for _, f := range group {
		if f.Environment != nil {
			r.environments = append(r.environments, f.Environment.ID)
			instances[f.Instance.Hash().Text(f.Environment.Root.ModuleDir)] = true
			root := f.Environment.Root
			if dir := f.At.File.Dir(); root.Unit != nil && dir != root.Dir || root.Shares(dir) {
				r.ids = append(r.ids, f.Environment.ID.Spelt(root.Name()))
			}
			isElsewhere := group[0].Environment != nil && f.Environment.ID != group[0].Environment.ID
			r.differs = r.differs || isElsewhere && f.Message != group[0].Message
		}
	}
	slices.SortFunc(r.environments, workspace.EnvironmentID.Compare)
	r.environments = slices.Compact(r.environments)
	r.ids = distinct(r.ids)
	r.otherInstances = max(0, len(instances)-1)
	if len(group) > 0 {
		// The one that assumes the least is the surest.
		r.assumes = slices.MinFunc(group, func(a, b *analysis.Finding) int { return len(a.Assumes) - len(b.Assumes) }).Assumes
	}
	if len(r.environments) > 1 {
		r.assumes = assume.OfEach(r.assumes)
	}
	return r
}

// causesOf returns the chains of a group of findings, less the steps that an earlier chain has shown.
func causesOf(group []*analysis.Finding) []rules.Related {
	var related []rules.Related
	if template := group[0].Template; template.File != nil {
		related = append(related, rules.Related{At: template, Message: "here in the template"})
	}
	chains := 0
	for _, f := range group {
		earlier := related
		for _, step := range slices.Concat(f.Chain, f.Switches) {
			if !slices.ContainsFunc(earlier, func(r rules.Related) bool { return r.At.Same(step.At) }) {
				related = append(related, rules.Related{At: step.At, Message: value.Printable(step.String())})
			}
		}
		if len(related) > len(earlier) {
			chains++
		}
		if chains == maxChains {
			break
		}
	}
	return related
}

// inOpenTemplate repeats the diagnostic of a call of templatefile at its place in the template.
func inOpenTemplate(d Diagnostic) Diagnostic {
	call := rules.Related{At: d.At, Message: "the call that renders this"}
	return Diagnostic{Code: d.Code, Severity: d.Severity, At: d.Finding.Template, Message: d.Message, Related: []rules.Related{call}}
}
