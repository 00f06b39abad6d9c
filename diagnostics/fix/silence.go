package fix

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/diagnostics"
	"hcl-ls/diagnostics/form"
	"hcl-ls/diagnostics/rules"
)

// Silence returns the change that puts an ignore comment above the argument or
// block of a diagnostic. It returns false if no comment can go there.
func Silence(d diagnostics.Diagnostic) (rules.Fix, bool) {
	file := d.At.File
	chunk, ok := file.ChunkAt(d.At.Start)
	if !ok || d.Code == problem.Syntax || chunk.Tree().Problem != nil {
		return rules.Fix{}, false
	}
	offset := d.At.Start - chunk.Offset
	for _, node := range slices.Backward(syntax.PathTo(chunk.Tree().Body, offset, offset)) {
		// Among expressions, a line may lie inside a heredoc.
		if form.Is[hclsyntax.Expression](node) {
			continue
		}
		start := chunk.Span(file, node.Range()).Start
		if indent, startsLine := edit.IndentAt(file, start); startsLine {
			edits := []edit.Edit{edit.Insert(file, start, diagnostics.IgnoreComment(d.Code)+file.LineEnd()+indent)}
			return rules.Fix{Title: "Ignore " + string(d.Code) + " here", Edits: edits}, form.Applicable(edits)
		}
	}
	return rules.Fix{}, false
}
