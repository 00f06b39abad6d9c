package server

import (
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

func TestUntitledBuffer(t *testing.T) {
	e := start(t, `variable "saved" {}`, "", nil)
	const address = "untitled:Untitled-1"
	document := obj{"uri": address}
	// pushes waits until the buffer is sent diagnostics that hold a text.
	pushes := func(text string) {
		e.await(func() bool {
			sent := e.received["textDocument/publishDiagnostics"]
			return len(sent) > 0 && strings.Contains(string(sent[len(sent)-1]), address) && strings.Contains(string(sent[len(sent)-1]), text)
		})
	}
	const text = "locals { a = 1 }\noutput \"o\" { value = [local.a, var.saved] }\n"
	e.notify("textDocument/didOpen", obj{"textDocument": obj{"uri": address, "languageId": "terraform", "version": 1, "text": text}})
	pushes("undefined-reference")

	var found []located
	e.call("textDocument/definition", obj{"textDocument": document, "position": protocol.Position{Line: 1, Character: 28}}, &found)
	if !slices.ContainsFunc(found, func(at located) bool { return at.URI == address && at.Range.Start.Line == 0 }) {
		t.Errorf("the definition is at %v", found)
	}
	e.notify("textDocument/didClose", obj{"textDocument": document})
	pushes(`"diagnostics":[]`)
}
