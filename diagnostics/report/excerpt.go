package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// minLead is the number of characters that are kept before the marked text, where a line must be cut.
const minLead = 24

// excerpt prints the line with a number, counted from 1, and marks the span that starts in it.
func (p printer) excerpt(at syntax.Span, number int) {
	line := at.File.Line(number - 1)
	gutter := fmt.Sprintf("  %4d | ", number)
	room := lineWidth - len(gutter)
	// A line may be a whole document, of which no more than this can show.
	reach := (room + 1) * utf8.UTFMax
	last := min(line.End, at.Start+reach)
	before := shown(at.File, max(line.Start, at.Start-reach), at.Start)
	rest := shown(at.File, at.Start, last)
	marked := len(shown(at.File, at.Start, min(at.End, last)))

	// The marked text gets the room first, and then what comes before it.
	if lead := max(minLead, room-marked-1); len(before) > lead {
		before = slices.Concat([]rune("…"), before[len(before)-lead+1:])
	}
	if left := room - len(before); len(rest) > left {
		rest = append(rest[:left-1], '…')
	}
	carets := strings.Repeat("^", max(1, min(marked, len(rest))))
	p.line(gutter + string(before) + string(rest))
	p.line(fmt.Sprintf("%*s%*s%s", len(gutter), "| ", len(before), "", carets))
}

// shown returns the characters that stand for the text from start up to end.
func shown(file *syntax.File, start, end int) []rune {
	text := strings.ToValidUTF8(file.Text[start:max(start, end)], "")
	text = value.Printable(strings.TrimPrefix(text, "\ufeff"))
	return []rune(strings.ReplaceAll(text, "\t", "  "))
}
