package edit

import (
	"strings"

	"hcl-ls/analysis/syntax"
)

const byteOrderMark = "\ufeff"

// IndentAt returns the blanks that start the line of an offset, and whether only they come before it.
func IndentAt(file *syntax.File, offset int) (indent string, startsLine bool) {
	lineStart := strings.LastIndexByte(file.Text[:offset], '\n') + 1
	lead := strings.TrimPrefix(file.Text[lineStart:offset], byteOrderMark)
	rest := strings.TrimLeft(lead, " \t")
	return lead[:len(lead)-len(rest)], rest == ""
}

// Remove deletes a span and the blanks after it, with its lines if nothing else is on them.
func Remove(at syntax.Span) Edit {
	text := at.File.Text
	rest := strings.TrimLeft(text[at.End:], " \t")
	indent, startsLine := IndentAt(at.File, at.Start)
	nextLines, endsLine := strings.CutPrefix(strings.TrimPrefix(rest, "\r"), "\n")
	if startsLine && endsLine {
		at.Start -= len(indent)
		rest = nextLines
		// A blank line is not left after another, or at the top of a block.
		lineEnd := at.File.LineEnd()
		if before := text[:at.Start]; strings.HasSuffix(before, lineEnd+lineEnd) || strings.HasSuffix(before, "{"+lineEnd) {
			rest = strings.TrimPrefix(rest, lineEnd)
		}
	}
	return Replace(at.File.Span(at.Start, len(text)-len(rest)), "")
}

// AfterLine inserts a text after a span and the comment that trails it, unless that comment may go on.
// Each \n in the text becomes the file's own line end.
func AfterLine(after syntax.Span, text string) Edit {
	file := after.File
	end := file.Line(file.Position(after.End, syntax.Bytes).Line).End
	if end < after.End || strings.Contains(file.Text[after.End:end], "/*") {
		end = after.End
	}
	return Insert(file, end, strings.ReplaceAll(text, "\n", file.LineEnd()))
}
