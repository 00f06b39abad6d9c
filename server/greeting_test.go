package server

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/uri"
)

func TestSloppyInitialize(t *testing.T) {
	dir := t.TempDir()
	spell := func(text string) string {
		quoted, _ := json.Marshal(text)
		return string(quoted)
	}
	places := strings.NewReplacer("URI", spell(string(uri.File(dir))), "PATH", spell(dir))
	for _, params := range []string{
		`{"rootUri": URI}`,
		`{"rootPath": PATH, "rootUri": null, "capabilities": null}`,
		`{"rootUri": PATH, "processId": "12", "trace": 0, "clientInfo": "agent", "capabilities": []}`,
		`{"rootUri": "", "rootPath": PATH, "workspaceFolders": {}, "initializationOptions": []}`,
		`{"workspaceFolders": [{"uri": URI}, {"uri": 1}, "x", {"uri": "%"}]}`,
	} {
		if got := readGreeting([]byte(places.Replace(params))).folders; !slices.Equal(got, []string{dir}) {
			t.Errorf("%s: the folders are %q", params, got)
		}
	}
	for _, params := range []string{"", "null", "[]", "{}", `{"rootUri": "relative/dir"}`} {
		if got := readGreeting([]byte(params)).folders; got != nil {
			t.Errorf("%s: the folders are %q", params, got)
		}
	}
}

func TestWrongCapabilityCostsOnlyItself(t *testing.T) {
	e := start(t, `output "a" { value = up$0per("a") }`, `{"window": [], "general": {"positionEncodings": "utf-8"},
		"textDocument": {"definition": true, "hover": {"dynamicRegistration": "no"}}}`, nil)
	contains(t, e.hoverAt("main.tf", "upper"), "**known now**")
}
