package server

import (
	"strings"
	"testing"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

func TestRenameAcrossModules(t *testing.T) {
	e := start(t, sizedModule, "", nil)
	if e.offered["renameProvider"] != true {
		t.Errorf("a client without prepareSupport is offered %v", e.offered["renameProvider"])
	}
	var edit struct {
		Changes map[uri.URI][]protocol.TextEdit
	}
	e.call("textDocument/rename", e.at(obj{"newName": "n"}), &edit)
	wantTexts(t, []string{e.edited("m/main.tf", edit.Changes[uri.File(e.Join("m/main.tf"))]), e.edited("main.tf", edit.Changes[uri.File(e.Join("main.tf"))])},
		strings.ReplaceAll(e.Files["m/main.tf"], "size", "n"), strings.ReplaceAll(e.Files["main.tf"], "size   =", "n      ="))
}

func TestRenameWithVersions(t *testing.T) {
	e := start(t, "resource \"terraform_data\" \"$0a\" {}\n",
		`{"workspace": {"workspaceEdit": {"documentChanges": true}}, "textDocument": {"rename": {"prepareSupport": true}}}`, nil)
	var name protocol.Range
	e.call("textDocument/prepareRename", e.at(nil), &name)
	var edit struct {
		DocumentChanges []struct {
			TextDocument struct{ Version int }
			Edits        []protocol.TextEdit
		}
	}
	e.call("textDocument/rename", e.at(obj{"newName": "b"}), &edit)
	change := edit.DocumentChanges[0]
	wantTexts(t, []string{e.text("main.tf", name), e.edited("main.tf", change.Edits)},
		"a", "resource \"terraform_data\" \"b\" {}\n\nmoved {\n  from = terraform_data.a\n  to   = terraform_data.b\n}\n")
	if change.TextDocument.Version != 1 {
		t.Errorf("the edit is for version %d", change.TextDocument.Version)
	}
}

func TestRenameGivesItsReason(t *testing.T) {
	e := start(t, "locals {\n  $0a = 1\n  b = 2\n}\n", "", nil)
	if err := e.try("textDocument/rename", e.at(obj{"newName": "b"}), nil); err == nil || !strings.Contains(err.Error(), "local.b is already declared at main.tf:3") {
		t.Errorf("got %v", err)
	}
}
