package edit

import (
	"strings"
	"testing"

	"hcl-ls/analysis/syntax"
)

func TestFormatted(t *testing.T) {
	const neighbours = "variable \"a\" {}  # one\nvariable \"bb\" {} # two\n"
	for name, c := range map[string]struct{ path, text, old, replacement, want string }{
		"arguments": {"a.tf", "locals {\n  a = 1\n  b = 2\n}\n", "b", "bbb", "locals {\n  a   = 1\n  bbb = 2\n}\n"},
		"comments after one-line blocks": {
			"a.tf", neighbours, "bb", "bbbb", "variable \"a\" {}    # one\nvariable \"bbbb\" {} # two\n",
		},
		"an edit that needs no alignment": {"a.tf", neighbours, `"a"`, `"c"`, "variable \"c\" {}  # one\nvariable \"bb\" {} # two\n"},
		"two paragraphs that become one":  {"a.tf", "variable \"a\" {} # one\n\nvariable \"bb\" {} # two\n", "\n\n", "\n", neighbours},
		"CRLF and a byte order mark":      {"a.tfvars", "\ufeffa = 1\r\nb = 2\r\n", "b", "bb", "\ufeffa  = 1\r\nbb = 2\r\n"},
		"an empty file":                   {"a.tfvars", "", "", "a=1\n", "a = 1\n"},
		"a file that was not formatted":   {"a.tfvars", "a = 1\nb = 2\n\nc=3\n", "b", "bb", "a = 1\nbb = 2\n\nc=3\n"},
		"a result that does not parse":    {"a.tfvars", "a = 1\nb = 2\n", "b = 2", "bb = (", "a = 1\nbb = (\n"},
		"a template":                      {"a.tftpl", "a = 1\nb = 2\n", "b", "bb", "a = 1\nbb = 2\n"},
	} {
		file := syntax.NewFile(c.path, c.text, nil)
		start := strings.Index(c.text, c.old)
		edits := Formatted([]Edit{Replace(file.Span(start, start+len(c.old)), c.replacement)})
		if got := Apply(file.Span(0, len(c.text)), edits); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
