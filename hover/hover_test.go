package hover

import (
	"flag"
	"fmt"
	"os"
	"path"
	"strings"
	"testing"

	"hcl-ls/analysis/syntax"
	"hcl-ls/internal/fixture"
)

var update = flag.Bool("update", false, "rewrite the wanted hovers")

func TestHovers(t *testing.T) {
	fixture.Each(t, "../testdata/hover/*.txtar", func(t *testing.T, f *fixture.Fixture) {
		s := f.Snapshot()
		card, err := At(t.Context(), s, s.File(f.Path).Span(f.Offset, f.Offset))
		if card == nil {
			t.Fatalf("no hover: %v", err)
		}
		got := card.Render(Format{Markdown: true, Place: func(at syntax.Span) (string, string) {
			return fmt.Sprint(f.Name(at.File.Path), ":", at.File.Position(at.Start, syntax.Bytes).Line+1), ""
		}}) + "\n"
		if *update {
			name := "../testdata/hover/" + path.Base(t.Name()) + ".txtar"
			data, _ := os.ReadFile(name)
			files, _, _ := strings.Cut(string(data), "-- hover --\n")
			if err := os.WriteFile(name, []byte(files+"-- hover --\n"+got), 0o644); err != nil {
				t.Fatal(err)
			}
		} else if got != f.Sections["hover"] {
			t.Errorf("got:\n%s\nwant:\n%s", got, f.Sections["hover"])
		}
	})
}
