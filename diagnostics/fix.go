package diagnostics

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/workspace"
)

// fixer is one request for fixes.
type fixer struct {
	ctx context.Context
	s   *analysis.Snapshot
	// safeOnly says that no time need go into the fixes that aren't safe.
	safeOnly bool
}

func newFixer(ctx context.Context, s *analysis.Snapshot) *fixer {
	return &fixer{ctx: ctx, s: s}
}

// Fixes returns the changes that answer a diagnostic of this snapshot, the best
// first. At most one is safe. [edit.Formatted] keeps the lines around them aligned.
func Fixes(ctx context.Context, s *analysis.Snapshot, d Diagnostic) []Fix {
	return newFixer(ctx, s).answer(d)
}

func (x *fixer) answer(d Diagnostic) []Fix {
	if d.fixes == nil {
		return nil
	}
	var fixes []Fix
	for _, fix := range d.fixes(x) {
		if !prepare(fix.Edits) || breaksSyntax(fix) {
			continue
		}
		if fix.Safe {
			fix = fix.unless(x.doubt(d))
		}
		if dropsComment(fix.Edits) {
			fix.Title, fix.Safe = fix.Title+" (drops a comment)", false
		}
		fix.Title = value.Printable(fix.Title)
		fixes = append(fixes, fix)
	}
	return fixes
}

// prepare sorts edits, and reports whether there are any and all can be made.
func prepare(edits []edit.Edit) bool {
	edit.Sort(edits)
	return len(edits) > 0 && !slices.ContainsFunc(edits, unwritable) && !edit.Overlap(edits)
}

// unwritable reports whether an edit is in JSON or in a downloaded module, or holds
// invalid UTF-8, which hcl lets through in a name but not in a string.
func unwritable(e edit.Edit) bool {
	return e.At.File.IsJSON() || workspace.Downloaded(e.At.File.Path) || !utf8.ValidString(e.Text)
}

// breaksSyntax reports whether a fix spoils a block, as when a heredoc no longer ends its line or
// an argument is set twice. Safe fixes come in bulk, so they are tried only beside a heredoc.
func breaksSyntax(fix Fix) bool {
	return slices.ContainsFunc(edit.ByChunk(fix.Edits), func(run []edit.Edit) bool {
		chunk := edit.Chunk(run)
		if fix.Safe && !strings.Contains(chunk.Text(), "<<") {
			return false
		}
		broken := func(text string) bool { return syntax.NewFile(chunk.File.Path, text, nil).Broken() }
		return broken(edit.Apply(chunk, run)) && (fix.Safe || !broken(chunk.Text()))
	})
}

// dropsComment reports whether edits replace a comment that they don't write again.
func dropsComment(edits []edit.Edit) bool {
	balance := 0
	for _, e := range edits {
		balance += countComments(e.Text) - countComments(e.At.Text())
	}
	return balance < 0
}

// countComments takes a text that starts between two tokens of an expression or a body.
func countComments(text string) int {
	if !strings.ContainsAny(text, "#/") {
		return 0
	}
	// It may close some "${…}" that it lies in.
	text = strings.Repeat(`"${ `, strings.Count(text, `}"`)) + text
	tokens, _ := hclsyntax.LexConfig([]byte(text), "", hcl.InitialPos)
	return len(slices.DeleteFunc(tokens, func(token hclsyntax.Token) bool { return token.Type != hclsyntax.TokenComment }))
}
