package diagnostics

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"hcl-ls/analysis/syntax"
	"hcl-ls/internal/fixture"
)

// marksOf returns the diagnostics of a whole fixture, as caret lines would ask for them.
func marksOf(t *testing.T, f *fixture.Fixture) []fixture.Mark {
	t.Helper()
	s := f.Snapshot()
	found, err := Check(t.Context(), s, s.Dirs(f.Dir), nil)
	if err != nil {
		t.Fatal(err)
	}
	var marks []fixture.Mark
	for _, d := range found {
		start := d.At.File.Position(d.At.Start, syntax.Bytes)
		marks = append(marks, fixture.Mark{
			Name: f.Name(d.At.File.Path), Line: start.Line, Start: start.Column, End: start.Column + d.At.End - d.At.Start,
			Severity: d.Severity.String(), Code: string(d.Code), Text: d.Message,
		})
	}
	return marks
}

func TestCaretLines(t *testing.T) {
	fixture.Each(t, "../testdata/diagnostics/*.txtar", func(t *testing.T, f *fixture.Fixture) {
		got := marksOf(t, f)
		for _, want := range f.Marks {
			i := slices.IndexFunc(got, func(m fixture.Mark) bool {
				says := strings.Contains(m.Text, want.Text)
				m.Text = want.Text
				return says && m == want
			})
			if i < 0 {
				t.Errorf("missing: %v", want)
				continue
			}
			got = slices.Delete(got, i, i+1)
		}
		for _, m := range got {
			t.Errorf("unwanted: %v", m)
		}
	})
}

// TestAsPeopleSaveThem writes every fixture again with other line ends, a byte order mark and tabs.
func TestAsPeopleSaveThem(t *testing.T) {
	outline := func(marks []fixture.Mark) (lines []string) {
		for _, m := range marks {
			lines = append(lines, fmt.Sprint(m.Name, m.Line, m.Severity, m.Code))
		}
		return lines
	}
	fixture.Each(t, "../testdata/diagnostics/*.txtar", func(t *testing.T, f *fixture.Fixture) {
		want := outline(marksOf(t, f))
		for name, text := range f.Files {
			if !strings.HasSuffix(name, ".json") {
				f.Write(t, name, "\ufeff"+strings.NewReplacer("\n  ", "\r\n\t", "\n", "\r\n").Replace(text))
			}
		}
		if got := outline(marksOf(t, f)); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
