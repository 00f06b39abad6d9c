package rename

import (
	"strings"

	"hcl-ls/analysis/syntax"
)

// endOfLine returns the place after a span and the comment that trails it, unless that comment may go on.
func endOfLine(after syntax.Span) syntax.Span {
	file := after.File
	end := file.Line(file.Position(after.End, syntax.Bytes).Line).End
	if end < after.End || strings.Contains(file.Text[after.End:end], "/*") {
		end = after.End
	}
	return file.Span(end, end)
}
