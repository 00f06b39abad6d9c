package ide

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
)

// maxSelections bounds the nesting of the answer.
const maxSelections = 100

// Selections returns ever larger spans around an offset. The last is the whole file.
func Selections(file *syntax.File, offset int) []syntax.Span {
	spans := []syntax.Span{file.Span(0, len(file.Text))}
	narrow := func(to syntax.Span) {
		last := spans[len(spans)-1]
		isInside := to != last && last.Holds(to.Start) && last.Holds(to.End)
		if isInside && to.Holds(offset) && len(spans) < maxSelections {
			spans = append(spans, to)
		}
	}
	if part, ok := scope.PartAt(file, offset); ok {
		at := scope.Scope{File: file, Offset: part.Start}
		for _, node := range pathAt(part, offset) {
			narrow(at.SpanOf(node.Range()))
		}
		if w := part.WordAt(offset); w != nil {
			narrow(part.SpanOf(w))
		}
	}
	slices.Reverse(spans)
	return spans
}

// pathAt returns the nodes around an offset of the file, from the outermost.
func pathAt(part scope.Part, offset int) []hclsyntax.Node {
	return syntax.PathTo(part.Tree(), offset-part.Start, offset-part.Start)
}
