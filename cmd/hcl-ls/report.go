package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"

	"hcl-ls/analysis"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/diagnostics"
	"hcl-ls/diagnostics/fix"
	"hcl-ls/internal/parallel"
)

// place is a span with lines and columns from 1. Columns count characters.
type place struct {
	File      string `json:"file"`
	Line      int    `json:"line"`
	Column    int    `json:"column"`
	EndLine   int    `json:"end_line"`
	EndColumn int    `json:"end_column"`
}

func placeOf(at syntax.Span) place {
	start, end := at.File.Position(at.Start, syntax.Runes), at.File.Position(at.End, syntax.Runes)
	return place{relative(at.File.Path), start.Line + 1, start.Column + 1, end.Line + 1, end.Column + 1}
}

func jsonReport(ctx context.Context, s *analysis.Snapshot, found []diagnostics.Diagnostic) any {
	type related struct {
		place
		Message string `json:"message"`
	}
	type offer struct {
		Title string `json:"title"`
		Safe  bool   `json:"safe"`
	}
	type diagnostic struct {
		Code     problem.Code `json:"code"`
		Severity string       `json:"severity"`
		Message  string       `json:"message"`
		place
		Related []related `json:"related"`
		Fixes   []offer   `json:"fixes"`
	}
	items := make([]diagnostic, len(found))
	_ = parallel.Each(found, func(i int, d diagnostics.Diagnostic) error {
		item := diagnostic{d.Code, d.Severity.String(), d.Message, placeOf(d.At), []related{}, []offer{}}
		for _, r := range d.Related {
			item.Related = append(item.Related, related{placeOf(r.At), r.Message})
		}
		for _, f := range fix.Answers(ctx, s, d) {
			item.Fixes = append(item.Fixes, offer{f.Title, f.Safe})
		}
		items[i] = item
		return nil
	})
	return map[string]any{"diagnostics": items}
}

func writeText(w io.Writer, s *analysis.Snapshot, found []diagnostics.Diagnostic) error {
	out := bufio.NewWriter(w)
	quoter := scope.NewQuoter(s)
	var counts [problem.Error + 1]int
	for _, d := range found {
		counts[d.Severity]++
		at := placeOf(d.At)
		fmt.Fprintf(out, "%s:%d:%d: %s: %s [%s]\n", value.Printable(at.File), at.Line, at.Column, d.Severity, d.Message, d.Code)
		if d.Severity == problem.Hint {
			continue
		}
		if quoter.MayQuote(d.At.File, at.Line-1) {
			writeExcerpt(out, d.At, at.Line)
		}
		for i, r := range d.Related {
			cause := placeOf(r.At)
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
