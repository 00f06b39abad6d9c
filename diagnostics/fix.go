package diagnostics

import (
	"context"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis"
	"hcl-ls/analysis/value"
)

// fixer is one request for fixes.
type fixer struct {
	ctx context.Context
	s   *analysis.Snapshot
	// safeOnly says that no time need go into the fixes that aren't safe.
	safeOnly bool
}

// Fixes returns the changes that answer a diagnostic of this snapshot, the best
// first. At most one is safe. [Formatted] keeps the lines around them aligned.
func Fixes(ctx context.Context, s *analysis.Snapshot, d Diagnostic) []Fix {
	return (&fixer{ctx: ctx, s: s}).answer(d)
}

func (x *fixer) answer(d Diagnostic) []Fix {
	if d.fixes == nil {
		return nil
	}
	var fixes []Fix
	for _, fix := range d.fixes(x) {
		if len(fix.Edits) == 0 || slices.ContainsFunc(fix.Edits, Edit.outOfBounds) || !sortEdits(fix.Edits) {
			continue
		}
		// A heredoc must end its line, which is easier to try than to foresee.
		if strings.Contains(d.At.Text(), "<<") && Apply(x.s, fix.Edits).File(d.At.File.Path).Broken() {
			continue
		}
		if dropsComment(fix.Edits) {
			fix.Title, fix.Safe = fix.Title+" (drops a comment)", false
		}
		fix.Title = value.Printable(fix.Title)
		fixes = append(fixes, fix)
	}
	return fixes
}

// outOfBounds reports whether an edit is in JSON, or in a downloaded module.
func (e Edit) outOfBounds() bool { return e.At.File.IsJSON() || analysis.IsInstalled(e.At.File.Path) }

func dropsComment(edits []Edit) bool {
	var kept []string
	for _, e := range edits {
		kept = append(kept, comments(e.Text)...)
	}
	for _, e := range edits {
		if slices.ContainsFunc(comments(e.At.Text()), func(comment string) bool { return !slices.Contains(kept, comment) }) {
			return true
		}
	}
	return false
}

// comments returns the comments in a text that starts outside quotes.
func comments(text string) []string {
	if !strings.ContainsAny(text, "#/") {
		return nil
	}
	var found []string
	tokens, _ := hclsyntax.LexConfig([]byte(text), "", hcl.InitialPos)
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenComment {
			found = append(found, strings.TrimSpace(string(token.Bytes)))
		}
	}
	return found
}

// only gives a diagnostic its one fix.
func only(title string, safe bool, edits func() []Edit) func(*fixer) []Fix {
	return func(*fixer) []Fix { return []Fix{{title, safe, edits()}} }
}
