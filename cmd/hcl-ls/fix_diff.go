package main

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"hcl-ls/analysis"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/diagnostics/fix"
)

func writeDiffs(w io.Writer, s *analysis.Snapshot, rewrites []fix.Rewrite) error {
	out := bufio.NewWriter(w)
	for _, r := range rewrites {
		name := value.Printable(relative(r.Before.Path))
		diff, err := udiff.ToUnifiedDiff("a/"+name, "b/"+name, r.Before.Text, udiff.Lines(r.Before.Text, r.After), udiff.DefaultContextLines)
		if err != nil {
			return err
		}
		edited := s.WithText(r.Before.Path, r.After)
		old, fresh := secretLines(s, r.Before), secretLines(edited, edited.File(r.Before.Path))
		for _, hunk := range diff.Hunks {
			from, to := hunk.FromLine-1, hunk.ToLine-1
			for i, line := range hunk.Lines {
				hunk.Lines[i].Content = shownLine(line.Content, line.Kind == udiff.Insert && fresh(to) || line.Kind != udiff.Insert && old(from))
				if line.Kind != udiff.Insert {
					from++
				}
				if line.Kind != udiff.Delete {
					to++
				}
			}
		}
		fmt.Fprint(out, diff)
	}
	return out.Flush()
}

// secretLines returns a test of whether a line of a file, counted from 0, may spell out a secret.
func secretLines(s *analysis.Snapshot, file *syntax.File) func(int) bool {
	lines := strings.SplitAfter(file.Text, "\n")
	starts := make([]int, len(lines)+1)
	for i, line := range lines {
		starts[i+1] = starts[i] + len(line)
	}
	quoter := scope.NewQuoter(s)
	return func(i int) bool {
		return strings.Trim(lines[i], "{}[](), \t\r\n") != "" && !quoter.MayQuote(file, file.Position(starts[i], syntax.Bytes).Line)
	}
}

// shownLine keeps a line's end and tabs, so that the diff applies, and defuses what a terminal would obey.
func shownLine(line string, secret bool) string {
	text := strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
	if secret {
		return "# (a line that may hold a secret)" + line[len(text):]
	}
	body := strings.TrimPrefix(text, "\ufeff")
	return text[:len(text)-len(body)] + value.Printable(body) + line[len(text):]
}
