package diagnostics

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"hcl-ls/analysis/project"
	"hcl-ls/analysis/syntax"
	"hcl-ls/internal/fixture"
)

func readText(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// TestManual checks that each example gives the diagnostics that it marks and no others, and that each code has one.
func TestManual(t *testing.T) {
	// No text can provoke the first two, and the others take two revisions.
	shown := []string{"unreadable", "internal-error", "unintended-destroy", "destroys"}
	for _, match := range regexp.MustCompile("(?s)```hcl\n(.*?)```").FindAllStringSubmatch(readText(t, "../docs/diagnostics.md"), -1) {
		text := match[1]
		if strings.HasPrefix(text, "# In "+project.FileName) {
			text = "-- " + project.FileName + " --\n" + text
		}
		f := fixture.New(t, text)
		found, err := Check(t.Context(), f.Snapshot(), []string{f.Dir}, nil)
		if err != nil {
			t.Fatal(err)
		}
		var got, want []string
		for _, d := range found {
			at := d.At.File.Position(d.At.Start, syntax.Bytes)
			got = append(got, fmt.Sprint(at.Line, at.Column, at.Column+d.At.End-d.At.Start, " ", d.Severity, " ", d.Code))
		}
		for i, mark := range f.Marks {
			want = append(want, fmt.Sprint(mark.Line, mark.Start, mark.End, " ", mark.Severity, " ", mark.Code))
			shown = append(shown, mark.Code)
			if i < len(found) && !strings.Contains(found[i].Message, mark.Text) {
				t.Errorf("%q lacks %q", found[i].Message, mark.Text)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q in\n%s", got, want, text)
		}
	}
	sources := readText(t, "../analysis/problem/code.go")
	for _, match := range regexp.MustCompile(`Code = "([a-z-]+)"`).FindAllStringSubmatch(sources, -1) {
		if !slices.Contains(shown, match[1]) {
			t.Errorf("%s has no example", match[1])
		}
	}
}
