package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"hcl-ls/analysis"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/diagnostics"
)

// Text prints diagnostics for people.
func Text(w io.Writer, s *analysis.Snapshot, found []diagnostics.Diagnostic) error {
	out := bufio.NewWriter(w)
	quoter := scope.NewQuoter(s)
	var counts [problem.Error + 1]int
	for _, d := range found {
		counts[d.Severity]++
		at := PlaceOf(d.At)
		fmt.Fprintf(out, "%s:%d:%d: %s: %s [%s]\n", value.Printable(at.File), at.Line, at.Column, d.Severity, d.Message, d.Code)
		if d.Severity == problem.Hint {
			continue
		}
		if quoter.MayQuote(d.At.File, at.Line-1) {
			writeExcerpt(out, d.At, at.Line)
		}
		for i, r := range d.Related {
			cause := PlaceOf(r.At)
			fmt.Fprintf(out, "  %d. %s — %s:%d\n", i+1, r.Message, value.Printable(cause.File), cause.Line)
		}
		fmt.Fprintln(out)
	}
	fmt.Fprintf(out, "%s, %s, %s\n", value.Count(counts[problem.Error], "error"), value.Count(counts[problem.Warning], "warning"), value.Count(counts[problem.Hint], "hint"))
	return out.Flush()
}

// excerptSide is how much of a long line is shown before the span, and from its start on.
const excerptSide = 120

func writeExcerpt(out io.Writer, at syntax.Span, number int) {
	line := at.File.Line(number - 1)
	text := func(start, end int) string {
		return strings.ReplaceAll(value.Printable(strings.TrimPrefix(strings.ToValidUTF8(at.File.Text[start:max(start, end)], ""), "\ufeff")), "\t", "  ")
	}
	last := min(line.End, at.Start+excerptSide)
	before, marked := text(max(line.Start, at.Start-excerptSide), at.Start), text(at.Start, min(at.End, last))
	fmt.Fprintf(out, "  %4d | %s%s\n", number, before, text(at.Start, last))
	fmt.Fprintf(out, "       | %s%s\n", strings.Repeat(" ", syntax.Width(before, syntax.Runes)), strings.Repeat("^", max(1, syntax.Width(marked, syntax.Runes))))
}
