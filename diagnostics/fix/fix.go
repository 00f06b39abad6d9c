// Package fix decides which fixes of a diagnostic may be offered, and applies the safe ones in bulk.
//
// A rule proposes a fix as safe, and names the ground for that. Only this
// package lets it out as safe, once that ground holds for all inputs, provider
// versions and checkouts. Every fix that it lets out leaves text that parses.
package fix

import (
	"context"
	"slices"
	"strings"

	"hcl-ls/analysis"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/diagnostics"
	"hcl-ls/diagnostics/form"
	"hcl-ls/diagnostics/rules"
)

// Answers returns the changes that answer a diagnostic of a snapshot, the best
// first. At most one is safe. [edit.Formatted] keeps the lines around them aligned.
func Answers(ctx context.Context, s *analysis.Snapshot, d diagnostics.Diagnostic) []rules.Fix {
	return answers(&rules.Request{Context: ctx, Snapshot: s}, d)
}

func answers(q *rules.Request, d diagnostics.Diagnostic) []rules.Fix {
	if d.Remedy.Propose == nil {
		return nil
	}
	var fixes []rules.Fix
	for _, fix := range d.Remedy.Propose(q) {
		fix.Edits = slices.Clone(fix.Edits)
		edit.Sort(fix.Edits)
		if !form.Applicable(fix.Edits) || !form.InOwnCode(q.Snapshot.Workspace, fix.Edits) || breaksSyntax(fix) {
			continue
		}
		if fix.Safe {
			fix = fix.Risking(doubt(q.Snapshot, d))
		}
		if edit.DropsComment(fix.Edits) {
			fix.Title += " (drops a comment)"
			fix.Safe = false
		}
		fix.Title = value.Printable(fix.Title)
		fixes = append(fixes, fix)
	}
	return fixes
}

// breaksSyntax reports whether a fix spoils a block, as when a heredoc no longer ends its line or
// an argument is set twice. Safe fixes come in bulk, so they are tried only beside a heredoc.
func breaksSyntax(fix rules.Fix) bool {
	return slices.ContainsFunc(edit.ByChunk(fix.Edits), func(run []edit.Edit) bool {
		chunk := edit.Chunk(run)
		if fix.Safe && !strings.Contains(chunk.Text(), "<<") {
			return false
		}
		broken := func(text string) bool { return syntax.NewFile(chunk.File.Path, text, nil).Broken() }
		return broken(edit.Apply(chunk, run)) && (fix.Safe || !broken(chunk.Text()))
	})
}
