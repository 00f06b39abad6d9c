package value

import (
	"slices"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func TestNameEndings(t *testing.T) {
	text := func(s string) Piece { return Piece{Kind: Text, Text: s} }
	directive := func(s string) Piece { return Piece{Kind: Directive, Text: s} }
	slot := Piece{Kind: Slot, Text: "var.a"}
	for name, c := range map[string]struct {
		pieces []Piece
		want   NameEndings
	}{
		"after a hole":  {[]Piece{text("a/"), slot, text(".yaml")}, NameEndings{".yaml"}},
		"after a slash": {[]Piece{slot, text("/b/c.json")}, NameEndings{"c.json"}},
		"a hole last":   {[]Piece{text("a"), slot}, NameEndings{""}},
		"two branches":  {[]Piece{text("x-"), directive("if a"), text("b"), directive("else"), slot, directive("endif"), text(".c")}, NameEndings{".c", "x-b.c"}},
		"no else":       {[]Piece{text("x"), directive("if a"), text("b"), directive("endif")}, NameEndings{"xb", "x"}},
		"a loop":        {[]Piece{directive("for a in b"), text("c"), directive("endfor")}, NameEndings{""}},
	} {
		hole := Hole{May: Whole, Pieces: c.pieces}
		if got := NameEndingsOf(hole.On(cty.UnknownVal(cty.String))); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
