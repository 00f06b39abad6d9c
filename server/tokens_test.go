package server

import (
	"slices"
	"testing"

	"go.lsp.dev/protocol"
)

func (e *editor) coloured(method string, params obj) []string {
	var result struct{ Data []uint32 }
	e.call("textDocument/semanticTokens/"+method, params, &result)
	var shown []string
	var at protocol.Position
	for token := range slices.Chunk(result.Data, 5) {
		if token[0] > 0 {
			at.Character = 0
		}
		at.Line += token[0]
		at.Character += token[1]
		text := e.text("main.tf", protocol.Range{Start: at, End: protocol.Position{Line: at.Line, Character: at.Character + token[2]}}) + " " + tokenTypes[token[3]]
		for bit, name := range tokenModifiers {
			if token[4]&(1<<bit) != 0 {
				text += " " + name
			}
		}
		shown = append(shown, text)
	}
	return shown
}

const lateLocal = "$0resource \"terraform_data\" \"a\" {}\nlocals { l = max(\"😀\", terraform_data.a.id, 1) }\n"

func TestSemanticTokens(t *testing.T) {
	e := start(t, lateLocal, "", nil)
	wantTexts(t, e.coloured("full", e.at(nil)), "resource keyword", "terraform_data type", "a variable declaration",
		"locals keyword", "l variable declaration", "max function", `"😀" string`, "terraform_data type apply", "a variable apply", "id property apply", "1 number")
	wantTexts(t, e.coloured("range", e.at(obj{"range": e.find("main.tf", "d, 1")})), "id property apply", "1 number")
}

func TestSemanticTokensOfDeclaredTypes(t *testing.T) {
	e := start(t, lateLocal, `{"textDocument": {"semanticTokens": {"tokenTypes": ["function", "number"]}}}`, nil)
	wantTexts(t, e.coloured("full", e.at(nil)), "max function", "1 number")
}
