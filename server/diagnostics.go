package server

import (
	"slices"
	"strconv"

	"go.lsp.dev/protocol"

	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/problem"
	"hcl-ls/diagnostics"
)

var severities = map[problem.Severity]protocol.DiagnosticSeverity{
	problem.Error: protocol.DiagnosticSeverityError, problem.Warning: protocol.DiagnosticSeverityWarning, problem.Hint: protocol.DiagnosticSeverityHint,
}

var tags = map[problem.Code]protocol.DiagnosticTag{problem.Unused: protocol.DiagnosticTagUnnecessary, problem.Deprecated: protocol.DiagnosticTagDeprecated}

func (v *view) diagnostic(d diagnostics.Diagnostic) protocol.Diagnostic {
	out := protocol.Diagnostic{
		Range: v.rangeOf(d.At), Severity: severities[d.Severity], Code: protocol.String(d.Code),
		Source: protocol.NewOptional(section), Message: protocol.String(d.Message),
	}
	if tag, ok := tags[d.Code]; ok && v.client.tags {
		out.Tags = protocol.NewDiagnosticTags(tag)
	}
	for i := 0; v.client.related && i < len(d.Related); i++ {
		out.RelatedInformation = append(out.RelatedInformation, protocol.DiagnosticRelatedInformation{Location: v.location(d.Related[i].At), Message: d.Related[i].Message})
	}
	return out
}

// maxDiagnostics is the most that one file is sent, the gravest first. Editors show no more.
const maxDiagnostics = 1000

// diagnostics converts the diagnostics of one file. Their id is empty if there are none.
func (v *view) diagnostics(found []diagnostics.Diagnostic) (items []protocol.Diagnostic, id string) {
	if len(found) > maxDiagnostics {
		found = slices.Clone(found)
		slices.SortStableFunc(found, func(a, b diagnostics.Diagnostic) int { return int(b.Severity) - int(a.Severity) })
		found = found[:maxDiagnostics]
	}
	var hash digest.Hash
	place := func(r protocol.Range) {
		hash = hash.Int(int(r.Start.Line)).Int(int(r.Start.Character)).Int(int(r.End.Line)).Int(int(r.End.Character))
	}
	items = make([]protocol.Diagnostic, len(found))
	for i, d := range found {
		items[i] = v.diagnostic(d)
		hash = hash.Text(string(d.Code)).Int(int(d.Severity)).Text(d.Message)
		place(items[i].Range)
		for _, related := range items[i].RelatedInformation {
			hash = hash.Text(string(related.Location.URI)).Text(related.Message)
			place(related.Location.Range)
		}
		id = strconv.FormatUint(hash.Short(), 36)
	}
	return items, id
}
