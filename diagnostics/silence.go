package diagnostics

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
)

// Silence returns the change that puts an ignore comment above the argument or
// block of a diagnostic. It returns false if no comment can go there.
func Silence(d Diagnostic) (Fix, bool) {
	file := d.At.File
	chunk, ok := file.ChunkAt(d.At.Start)
	if !ok || d.Code == problem.Syntax || unwritable(edit.Edit{At: d.At}) || chunk.Tree().Problem != nil {
		return Fix{}, false
	}
	offset := d.At.Start - chunk.Offset
	for _, node := range slices.Backward(syntax.PathTo(chunk.Tree().Body, offset, offset)) {
		// Among expressions, a line may lie inside a heredoc.
		if _, isExpression := node.(hclsyntax.Expression); isExpression {
			continue
		}
		start := chunk.Span(file, node.Range()).Start
		if indent, first := indentAt(file, start); first {
			comment := "# " + ignoreWord + " " + string(d.Code)
			return Fix{Title: "Ignore " + string(d.Code) + " here", Edits: []edit.Edit{edit.Insert(file, start, comment+file.LineEnd()+indent)}}, true
		}
	}
	return Fix{}, false
}
