package report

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

// Diff prints rewrites as a unified diff, less the lines that may spell out a secret.
func Diff(w io.Writer, s *analysis.Snapshot, rewrites []fix.Rewrite) error {
	out := bufio.NewWriter(w)
	for _, r := range rewrites {
		name := value.Printable(Relative(r.Before.Path))
		diff, err := udiff.ToUnifiedDiff("a/"+name, "b/"+name, r.Before.Text, udiff.Lines(r.Before.Text, r.After), udiff.DefaultContextLines)
		if err != nil {
			return err
		}
		edited := s.WithText(r.Before.Path, r.After)
		secretBefore := secretLines(s, r.Before)
		secretAfter := secretLines(edited, edited.File(r.Before.Path))
		for _, hunk := range diff.Hunks {
			redact(hunk, secretBefore, secretAfter)
		}
		fmt.Fprint(out, diff)
	}
	return out.Flush()
}

// redact makes the lines of a hunk fit to show. The functions tell which lines of the old and the new text are secret.
func redact(hunk *udiff.Hunk, secretBefore, secretAfter func(line int) bool) {
	before := hunk.FromLine - 1
	after := hunk.ToLine - 1
	for i, line := range hunk.Lines {
		var isSecret bool
		if line.Kind == udiff.Insert {
			isSecret = secretAfter(after)
		} else {
			isSecret = secretBefore(before)
			before++
		}
		if line.Kind != udiff.Delete {
			after++
		}
		// The line's end stays, so that the diff applies.
		text := strings.TrimSuffix(strings.TrimSuffix(line.Content, "\n"), "\r")
		shown := "# (a line that may hold a secret)"
		if !isSecret {
			shown = printableLine(text)
		}
		hunk.Lines[i].Content = shown + line.Content[len(text):]
	}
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

// printableLine defuses what a terminal would obey, and keeps tabs and a byte order mark.
func printableLine(text string) string {
	body := strings.TrimPrefix(text, "\ufeff")
	return text[:len(text)-len(body)] + value.Printable(body)
}
