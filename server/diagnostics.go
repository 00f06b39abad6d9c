package server

import (
	"path/filepath"
	"slices"
	"strconv"

	"go.lsp.dev/protocol"

	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/value"
	"hcl-ls/diagnostics"
	"hcl-ls/diagnostics/rules"
)

var severities = map[problem.Severity]protocol.DiagnosticSeverity{
	problem.Error:   protocol.DiagnosticSeverityError,
	problem.Warning: protocol.DiagnosticSeverityWarning,
	problem.Hint:    protocol.DiagnosticSeverityHint,
}

var tags = map[problem.Code]protocol.DiagnosticTag{
	problem.Unused:     protocol.DiagnosticTagUnnecessary,
	problem.Deprecated: protocol.DiagnosticTagDeprecated,
}

func (v *view) diagnostic(d diagnostics.Diagnostic) protocol.Diagnostic {
	out := protocol.Diagnostic{
		Range: v.rangeOf(d.At), Severity: severities[d.Severity], Code: protocol.String(d.Code),
		Source: protocol.NewOptional(section), Message: protocol.String(v.client.advice.Reword(d.Message)),
	}
	if d.Code == problem.Destroys && d.Severity == problem.Hint {
		// Editors all but hide a hint.
		out.Severity = protocol.DiagnosticSeverityInformation
	}
	if tag, ok := tags[d.Code]; ok && v.client.takesTags {
		out.Tags = protocol.NewDiagnosticTags(tag)
	}
	if v.client.takesRelated {
		for _, related := range d.Related {
			information := protocol.DiagnosticRelatedInformation{Location: v.location(related.At), Message: v.describeRelated(related, d)}
			out.RelatedInformation = append(out.RelatedInformation, information)
		}
	}
	return out
}

// describeRelated returns the message of a related place of d. Editors show only the name
// of its file, so where another file of d has that name too, the message ends with the path.
func (v *view) describeRelated(related rules.Related, d diagnostics.Diagnostic) string {
	message := v.client.advice.Reword(related.Message)
	path := related.At.File.Path
	isNamesake := func(other rules.Related) bool {
		return other.At.File.Path != path && filepath.Base(other.At.File.Path) == filepath.Base(path)
	}
	if path == d.At.File.Path || !isNamesake(rules.Related{At: d.At}) && !slices.ContainsFunc(d.Related, isNamesake) {
		return message
	}
	return message + " (in " + value.Printable(v.nameFrom(d.At.File, path)) + ")"
}

// maxDiagnostics is the most that one file is sent, the gravest first. Editors show no more.
const maxDiagnostics = 1000

// diagnostics converts the diagnostics of one file. id changes whenever what the client shows does, and is empty if there are none.
func (v *view) diagnostics(found []diagnostics.Diagnostic) (items []protocol.Diagnostic, id string) {
	if len(found) > maxDiagnostics {
		found = gravestFirst(found)[:maxDiagnostics]
	}
	items = convertEach(found, v.diagnostic)
	if len(items) == 0 {
		return items, ""
	}
	var hash digest.Hash
	for i, d := range found {
		hash = hash.Text(string(d.Code)).Int(int(d.Severity)).Text(d.Message)
		hash = mixRange(hash, items[i].Range)
		for _, related := range items[i].RelatedInformation {
			hash = hash.Text(string(related.Location.URI)).Text(related.Message)
			hash = mixRange(hash, related.Location.Range)
		}
	}
	return items, strconv.FormatUint(hash.Short(), 36)
}

func mixRange(hash digest.Hash, r protocol.Range) digest.Hash {
	return hash.Int(int(r.Start.Line)).Int(int(r.Start.Character)).Int(int(r.End.Line)).Int(int(r.End.Character))
}

// gravestFirst returns a copy of found, sorted by severity.
func gravestFirst(found []diagnostics.Diagnostic) []diagnostics.Diagnostic {
	return slices.SortedStableFunc(slices.Values(found), func(a, b diagnostics.Diagnostic) int { return int(b.Severity) - int(a.Severity) })
}
