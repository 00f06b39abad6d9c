package server

import (
	"fmt"
	"testing"

	"go.lsp.dev/protocol"
)

func TestSymbols(t *testing.T) {
	var flat []struct {
		Name, ContainerName string
		Location            located
	}
	e := start(t, sizedModule, "", nil)
	e.call("textDocument/documentSymbol", e.at(nil), &flat)
	wantTexts(t, []string{flat[0].Name, flat[2].Name, flat[2].ContainerName}, `variable "size"`, "a", "locals")
	e.call("workspace/symbol", obj{"query": "VAR.si"}, &flat)
	if len(flat) != 1 {
		t.Fatalf("found %v", flat)
	}
	wantTexts(t, append(e.spelt(flat[0].Location), flat[0].Name), "m/main.tf size", "var.size")

	var tree []struct {
		Children []struct{ Range, SelectionRange protocol.Range }
	}
	e = start(t, sizedModule, `{"textDocument": {"documentSymbol": {"hierarchicalDocumentSymbolSupport": true}}}`, nil)
	e.call("textDocument/documentSymbol", e.at(nil), &tree)
	local := tree[1].Children[0]
	wantTexts(t, []string{e.text("m/main.tf", local.Range), e.text("m/main.tf", local.SelectionRange)}, `a = ["😀", var.size]`, "a")
}

func TestFoldingRanges(t *testing.T) {
	for declared, want := range map[string]string{
		`{}`:                        "[{0 1 0 3 comment} {2 6 9 0 } {3 5 8 3 } {3 5 9 2 }]",
		`{"lineFoldingOnly": true}`: "[{0 1 0 0 comment} {2 5 0 0 } {3 4 0 0 }]",
		`{"rangeLimit": 1, "foldingRangeKind": {"valueSet": ["region"]}}`: "[{0 1 0 3 }]",
	} {
		e := start(t, "-- job.nomad --\n$0# a\n# b\njob \"j\" {\n  l = f({\n    k = 1\n  })\n}\n", `{"textDocument": {"foldingRange": `+declared+`}}`, nil)
		var folds []struct {
			StartLine, EndLine, StartCharacter, EndCharacter int
			Kind                                             string
		}
		e.call("textDocument/foldingRange", e.at(nil), &folds)
		wantTexts(t, []string{fmt.Sprint(folds)}, want)
	}
}

func TestSelectionRanges(t *testing.T) {
	e := start(t, sizedModule, "", nil)
	var selections []*protocol.SelectionRange
	e.call("textDocument/selectionRange", e.at(obj{"positions": []any{e.at(nil)["position"]}}), &selections)
	var got []string
	for s := selections[0]; s != nil; s = s.Parent {
		got = append(got, e.text("m/main.tf", s.Range))
	}
	wantTexts(t, got, "size", "var.size", `["😀", var.size]`, `a = ["😀", var.size]`, `locals { a = ["😀", var.size] }`, e.Files["m/main.tf"])
}
