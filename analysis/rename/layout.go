package rename

import (
	"strings"

	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/format"
	"hcl-ls/analysis/syntax"
)

// keepFormatted returns edits with the same effect that leave a formatted file formatted. Other files get only the edits given.
// It lays out whole files, since the comments after one-line blocks are aligned from one chunk to the next.
func keepFormatted(edits []edit.Edit) []edit.Edit {
	var out []edit.Edit
	for _, inFile := range edit.ByFile(edits) {
		file := inFile[0].At.File
		whole := file.Span(0, len(file.Text))
		if file.Kind != syntax.Plain && !file.IsJSON() && align(file.Text) == file.Text {
			edited := edit.Apply(whole, inFile)
			if aligned := align(edited); aligned != edited {
				inFile = edit.Between(whole, aligned)
			}
		}
		out = append(out, inFile...)
	}
	return out
}

// align lays out blanks as terraform fmt does, and keeps a byte order mark. It leaves a broken text alone.
func align(text string) string {
	body := strings.TrimPrefix(text, "\ufeff")
	aligned, err := format.Generic([]byte(body))
	if err != nil {
		return text
	}
	return text[:len(text)-len(body)] + string(aligned)
}

// endOfLine returns the place after a span and the comment that trails it, unless that comment may go on.
func endOfLine(after syntax.Span) syntax.Span {
	file := after.File
	end := file.Line(file.Position(after.End, syntax.Bytes).Line).End
	if end < after.End || strings.Contains(file.Text[after.End:end], "/*") {
		end = after.End
	}
	return file.Span(end, end)
}
