package rules

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/diagnostics/form"
)

// linter runs the rules on some declarations of one module.
type linter struct {
	snapshot *analysis.Snapshot
	reports  []Report
	// least is the lowest severity that is wanted of a rule for a whole module.
	least problem.Severity
	// unexplained gives the index of each report of a finding that no rule has dealt with.
	unexplained map[reportKey]int
	// explainedBrackets are the nested lists that already have a report.
	explainedBrackets []syntax.Span
	// seekingWayOut are the findings whose remedies try out ways out.
	seekingWayOut []*analysis.Finding
}

// reportKey names a node by its index, since a finding may come from an earlier module with the same text.
type reportKey struct {
	node, offset int
	code         problem.Code
}

// The rules, by what they look at.
var (
	byCode           = index(func(r rule) []problem.Code { return r.codes })
	byFunction       = index(func(r rule) []string { return r.functions })
	argumentRules    = slices.DeleteFunc(slices.Clone(all), func(r rule) bool { return r.argument == nil })
	splatRules       = slices.DeleteFunc(slices.Clone(all), func(r rule) bool { return r.legacySplat == nil })
	declarationRules = slices.DeleteFunc(slices.Clone(all), func(r rule) bool { return r.declaration == nil })
)

func index[K comparable](keys func(rule) []K) map[K][]rule {
	rules := map[K][]rule{}
	for _, r := range all {
		for _, key := range keys(r) {
			rules[key] = append(rules[key], r)
		}
	}
	return rules
}

// InNodes runs the rules on some declarations of one module, given the findings in them.
// It returns one report for each finding, in the same order, and then the rules' own.
func InNodes(s *analysis.Snapshot, nodes []*config.Node, findings []*analysis.Finding) []Report {
	l := &linter{snapshot: s, unexplained: map[reportKey]int{}}
	var order []*config.Node
	byNode := map[*config.Node][]int{}
	for i, f := range findings {
		l.reports = append(l.reports, ReportOf(f))
		if byCode[f.Code] == nil || f.Node == nil || !isInOwnText(f) {
			continue
		}
		if byNode[f.Node] == nil {
			order = append(order, f.Node)
		}
		byNode[f.Node] = append(byNode[f.Node], i)
	}
	for _, n := range order {
		l.explain(n, byNode[n])
	}
	for _, n := range nodes {
		if n.Broken {
			continue
		}
		for i := range declarationRules {
			declarationRules[i].declaration(l, n)
		}
		for _, s := range sitesOf(n) {
			s.check(l, form.NewPath(n, s.nodes))
		}
	}
	return l.reports
}

// InModule runs the rules that look at a whole module, less those that report nothing as grave as least.
func InModule(s *analysis.Snapshot, m *config.Module, least problem.Severity) []Report {
	l := &linter{snapshot: s, least: least}
	for _, r := range all {
		if r.module != nil {
			r.module(l, m)
		}
	}
	return l.reports
}

// isInOwnText reports whether a finding is at native syntax of its own declaration, where a rule can read the form.
func isInOwnText(f *analysis.Finding) bool {
	elsewhere := f.InDownloaded || f.Template.File != nil
	return !elsewhere && !f.At.File.IsJSON() && f.Node.Span(f.Range).Same(f.At)
}

// explain shows the rules the reports with some indexes, which are all in n.
func (l *linter) explain(n *config.Node, indexes []int) {
	ranges := make([]hcl.Range, len(indexes))
	for i, index := range indexes {
		ranges[i] = l.reports[index].Finding.Range
	}
	for i, p := range form.PathsTo(n, ranges) {
		report := &l.reports[indexes[i]]
		explained := slices.ContainsFunc(byCode[report.Code], func(r rule) bool { return r.explain(l, report, p) })
		if !explained {
			l.unexplained[reportKey{n.Index, report.At.Start, report.Code}] = indexes[i]
		}
	}
}

// add reports the form at p, which no evaluation has stumbled on. The result is valid until the next call.
func (l *linter) add(p form.Path, code problem.Code, severity problem.Severity, text string) *Report {
	l.reports = append(l.reports, Report{Code: code, Severity: severity, At: p.Span(), Node: p.Owner, Text: text})
	return &l.reports[len(l.reports)-1]
}

// unexplainedAt returns the report of a finding with a code that starts at an offset of n, and that no rule has dealt with, or nil.
func (l *linter) unexplainedAt(n *config.Node, offset int, code problem.Code) *Report {
	if i, ok := l.unexplained[reportKey{n.Index, offset, code}]; ok {
		return &l.reports[i]
	}
	return nil
}
