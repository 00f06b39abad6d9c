package server

import (
	"slices"
	"testing"

	"go.lsp.dev/protocol"
)

// edited returns a file's text after edits that are in order.
func (e *editor) edited(name string, edits []protocol.TextEdit) string {
	text := e.Files[name]
	for _, edit := range slices.Backward(edits) {
		start, end := e.offsets(name, edit.Range)
		text = text[:start] + edit.NewText + text[end:]
	}
	return text
}

func TestFormatting(t *testing.T) {
	e := start(t, `
-- main.tf --
locals {
a="😀${1}"
b="${1}"
}
-- job.nomad --
b="${1}"
-- broken.tf --
a=1
b=
-- a.tf.json --
{ }
`, "", nil)
	request := func(method, name string, params obj) string {
		var edits []protocol.TextEdit
		params["textDocument"], params["options"] = e.document(name), obj{"tabSize": 8, "insertSpaces": false}
		e.call("textDocument/"+method, params, &edits)
		return e.edited(name, edits)
	}
	wantTexts(t, []string{
		request("formatting", "main.tf", obj{}), request("rangeFormatting", "main.tf", obj{"range": e.find("main.tf", "😀")}),
		request("formatting", "job.nomad", obj{}), request("formatting", "broken.tf", obj{}), request("formatting", "a.tf.json", obj{}),
	}, "locals {\n  a = \"😀${1}\"\n  b = 1\n}\n", "locals {\n  a = \"😀${1}\"\nb=\"${1}\"\n}\n", "b = \"${1}\"\n", "a=1\nb=\n", "{ }\n")
}
