package value

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// PieceKind tells the pieces of a preview apart.
type PieceKind uint8

// The kinds of piece.
const (
	Text      PieceKind = iota // known text
	Slot                       // a hole; Text names it
	Directive                  // a branch or loop that is undecided; Text is "if x", "endfor" and so on
)

// Piece is a part of the preview of a string. This one has a Text and a Slot:
//
//	"vpc: ${aws_vpc.new.id}"
type Piece struct {
	Kind PieceKind
	Text string
	// Of is the term of a slot's hole, if that has one.
	Of *Term
}

// String returns the piece as a preview shows it.
func (p Piece) String() string {
	switch p.Kind {
	case Slot:
		return "${" + p.Text + "}"
	case Directive:
		return "%{ " + p.Text + " }"
	}
	return p.Text
}

const (
	// derivedPrefix goes before the origin of a value that has no expression of its own.
	derivedPrefix = "… "
	// nameless is the name of a hole that has no origin either.
	nameless = "…"
)

// Name returns an expression for the hole. Where the value is only derived from
// an origin, an ellipsis says so.
func (h *Hole) Name() string {
	if h.Label != "" {
		return h.Label
	}
	if origin, ok := h.Origins.Main(h.May); ok {
		return derivedPrefix + origin.Name()
	}
	return nameless
}

// PiecesOf returns the pieces that v adds to a string.
func PiecesOf(v cty.Value) []Piece {
	if text, ok := IntegerText(v); ok {
		return []Piece{{Kind: Text, Text: text}}
	}
	if v.IsKnown() {
		text, err := convert.Convert(Bare(v), cty.String)
		if err != nil || text.IsNull() {
			return nil
		}
		return []Piece{{Kind: Text, Text: text.AsString()}}
	}
	h := HoleOf(v)
	if h.Pieces != nil {
		return h.Pieces
	}
	return []Piece{{Kind: Slot, Text: h.Name(), Of: h.Term}}
}

// Preview returns a string with unknown pieces as text with holes. There is
// none for a secret, or for a string of which nothing is known.
func Preview(v cty.Value) (string, bool) {
	if v.IsKnown() || IsSecret(v) || len(HoleOf(v).Pieces) == 0 {
		return "", false
	}
	return Spell(HoleOf(v).Pieces), true
}

// Encoded returns the pieces of a text that base64encode is applied to. User data is more useful decoded.
func Encoded(pieces []Piece) []Piece {
	return slices.Concat([]Piece{{Kind: Directive, Text: "base64"}, {Kind: Text, Text: "\n"}}, pieces, []Piece{{Kind: Directive, Text: "endbase64"}})
}

// Decoded returns the lines of printable text that a text holds in base64, if it does.
func Decoded(text string) (string, bool) {
	data, err := base64.StdEncoding.DecodeString(text)
	decoded := string(data)
	return decoded, err == nil && strings.Contains(decoded, "\n") && Printable(decoded) == decoded
}

// Spelling returns the text that v adds to a string, with its holes named. It hides no secret.
func Spelling(v cty.Value) string { return Spell(PiecesOf(v)) }

// Spell returns the text of a preview.
func Spell(pieces []Piece) string {
	var text strings.Builder
	for _, piece := range pieces {
		text.WriteString(piece.String())
	}
	return text.String()
}
