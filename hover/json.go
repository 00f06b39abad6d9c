package hover

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/value"
)

// holeInJSON stands in for a hole while JSON is indented. Being a number, it is valid both inside a string and in place of a value.
const holeInJSON = "7305918246073519"

// indentedJSON returns the text of a string with a line for each member, if it is JSON on one line, as jsonencode writes it.
// The string may have holes. Of the indented text, only about the first size bytes are wanted.
func indentedJSON(v cty.Value, size int) (string, bool) {
	var holes []value.Piece
	var text strings.Builder
	for _, piece := range value.PiecesOf(v) {
		if piece.Kind == value.Text {
			text.WriteString(piece.Text)
		} else {
			text.WriteString(holeInJSON)
			holes = append(holes, piece)
		}
		// A hover shows too little of a huge text to be worth reading it all.
		if text.Len()/32 > size {
			return "", false
		}
	}
	line := strings.TrimSpace(text.String())
	if languageOf(line) != "json" || strings.Contains(line, "\n") {
		return "", false
	}
	var indented bytes.Buffer
	if json.Indent(&indented, []byte(line), "", "  ") != nil {
		return "", false
	}
	between := strings.Split(indented.String(), holeInJSON)
	if len(between) != len(holes)+1 {
		return "", false
	}
	var out strings.Builder
	for i, hole := range holes {
		out.WriteString(between[i] + hole.String())
	}
	return out.String() + between[len(holes)] + "\n", true
}
