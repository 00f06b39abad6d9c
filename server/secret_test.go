package server

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

// TestSecretsNeverAppear asks everything, at every word, of a workspace whose secrets all hold "canary".
func TestSecretsNeverAppear(t *testing.T) {
	archive, err := os.ReadFile("../testdata/secrets.txtar")
	if err != nil {
		t.Fatal(err)
	}
	e := start(t, string(archive), `{"experimental": {"didEvaluateNotification": true}}`, nil)
	names := []string{"main.tf", "variables.tf", "child/main.tf", "terraform.tfvars", "page.tftpl"}
	for _, name := range names {
		e.open(name)
	}
	e.await(func() bool {
		return e.settled && !slices.ContainsFunc(names, func(name string) bool { return e.published[name].Version == 0 })
	})
	answers := 0
	check := func(what string, answer []byte) {
		if answers++; strings.Contains(strings.ToLower(string(answer)), "canary") || strings.Contains(string(answer), "Y2FuYXJ5") {
			t.Errorf("%s: %s", what, answer)
		}
	}
	ask := func(method string, params obj) {
		var answer json.RawMessage
		if err := e.try(method, params, &answer); err != nil {
			answer = []byte(err.Error())
		}
		check(fmt.Sprint(method, params), answer)
	}
	for _, name := range names {
		document, whole := e.document(name), protocol.Range{End: e.position(name, len(e.Files[name]))}
		for _, method := range []string{"inlayHint", "documentSymbol", "codeLens", "documentLink"} {
			ask("textDocument/"+method, obj{"textDocument": document, "range": whole})
		}
		for _, word := range words.FindAllStringIndex(e.Files[name], -1) {
			at := e.position(name, word[0])
			for _, method := range []string{"hover", "completion", "signatureHelp"} {
				ask("textDocument/"+method, obj{"textDocument": document, "position": at})
			}
			ask("textDocument/codeAction", obj{"textDocument": document, "range": protocol.Range{Start: at, End: at}, "context": obj{"diagnostics": []obj{}}})
			for _, command := range []string{"preview", "explain"} {
				ask("workspace/executeCommand", obj{"command": "hcl-ls." + command, "arguments": []obj{{"uri": document["uri"], "range": protocol.Range{Start: at, End: at}}}})
			}
		}
		ask("workspace/executeCommand", obj{"command": "hcl-ls.plan", "arguments": []obj{document}})
	}
	e.await(func() bool {
		for method, messages := range e.received {
			for _, message := range messages {
				check(method, message)
			}
		}
		return true
	})
	if len(e.published["main.tf"].Diagnostics) < 10 || answers < 1000 {
		t.Errorf("only %d diagnostics and %d answers were checked", len(e.published["main.tf"].Diagnostics), answers)
	}
}
