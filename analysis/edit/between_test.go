package edit

import (
	"fmt"
	"slices"
	"testing"
	"unicode/utf8"

	"hcl-ls/analysis/format"
	"hcl-ls/analysis/syntax"
)

// change is an edit without its file.
type change struct {
	start, end int
	text       string
}

// checkBetween tests what holds for any two texts.
func checkBetween(t *testing.T, src, want string) []change {
	t.Helper()
	whole := syntax.NewFile("plain.txt", src, nil).Span(0, len(src))
	edits := Between(whole, want)
	splitsCharacter := func(at int) bool {
		if at == 0 || at >= len(src) {
			return false
		}
		return utf8.ValidString(src) && !utf8.RuneStart(src[at]) || src[at-1:at+1] == "\r\n"
	}
	var changes []change
	done := 0
	for _, e := range edits {
		changes = append(changes, change{e.At.Start, e.At.End, e.Text})
		if e.At.Start < done || e.At.End < e.At.Start {
			t.Fatalf("%q to %q: out of order: %v", src, want, changes)
		}
		if splitsCharacter(e.At.Start) || splitsCharacter(e.At.End) {
			t.Errorf("%q to %q: the last of %v splits a character", src, want, changes)
		}
		done = e.At.End
	}
	if got := Apply(whole, edits); got != want {
		t.Errorf("%q: edits give %q, want %q", src, got, want)
	}
	return changes
}

var betweenCases = []struct {
	src, formatted string
	want           []change
}{
	{"a = 1\n", "a = 1\n", nil},
	{"é=1\n", "é = 1\n", []change{{2, 2, " "}, {3, 3, " "}}},
	{"\t a   = 1 \r\n", "  a = 1\r\n", []change{{0, 1, " "}, {4, 6, ""}, {9, 10, ""}}},
	{`a = "${x}"`, `a = x`, []change{{4, 7, ""}, {8, 10, ""}}},
	{"a = \"${\r\nx}\"\r\nb=1", "a = x\r\nb =1", []change{{4, 9, ""}, {10, 12, ""}, {15, 15, " "}}},
	{"é\r\n", "è\n", []change{{0, 4, "è\n"}}},
	{"", "a\n", []change{{0, 0, "a\n"}}},
}

func TestBetween(t *testing.T) {
	for _, c := range betweenCases {
		if got := checkBetween(t, c.src, c.formatted); !slices.Equal(got, c.want) {
			t.Errorf("%q: got %#v, want %#v", c.src, got, c.want)
		}
	}
}

func TestBetweenStaysSmall(t *testing.T) {
	const untidy = "resource \"a\" \"b%d\" {\ncount=var.create ? length(var.subnets) : 0\n\tname = \"${var.name}-${count.index}\"\n}\n\n"
	src := []byte("a = \"${\nx\n}\"\n")
	for i := range 500 {
		src = fmt.Appendf(src, untidy, i)
	}
	formatted, err := format.Terraform(src)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range checkBetween(t, string(src), string(formatted)) {
		if c.end-c.start > 4 || len(c.text) > 2 {
			t.Fatalf("large edit %#v", c)
		}
	}
}

func FuzzBetween(f *testing.F) {
	for _, c := range betweenCases {
		f.Add(c.src, c.formatted)
	}
	f.Add("\ufeffa=\"${x}\"\r\nb c {\r\nd=<<E\r\n x \r\nE\r\n}\r\n", "a = x\r\nb \"c\" {\r\n  d = <<E\r\n x \r\nE\r\n}\r\n")
	f.Add("a=\"${x ?\ny : z}\"\n", "a = (x ?\ny : z)\n")
	f.Fuzz(func(t *testing.T, src, other string) { checkBetween(t, src, other) })
}
