package server

import (
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

const sizedModule = `
-- main.tf --
module "m" {
  source = "./m"
  size   = 1
}
resource "aws_vpc" "v" {}
-- m/main.tf --
variable "size" {}
locals { a = ["😀", var.si$0ze] }
`

type located struct {
	URI   uri.URI
	Range protocol.Range
}

func (e *editor) spelt(locations ...located) []string {
	var texts []string
	for _, at := range locations {
		name := e.Name(speltPath(at.URI))
		texts = append(texts, name+" "+e.text(name, at.Range))
	}
	return texts
}

func wantTexts(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestDefinitionUsesLinksOnlyIfDeclared(t *testing.T) {
	e := start(t, sizedModule, `{"textDocument": {"definition": {"linkSupport": true}}}`, nil)
	var links []struct {
		TargetURI                                               uri.URI
		OriginSelectionRange, TargetRange, TargetSelectionRange protocol.Range
	}
	e.call("textDocument/definition", e.at(nil), &links)
	link := links[0]
	wantTexts(t, e.spelt(located{link.TargetURI, link.OriginSelectionRange}, located{link.TargetURI, link.TargetRange}, located{link.TargetURI, link.TargetSelectionRange}),
		"m/main.tf size", `m/main.tf variable "size" {}`, "m/main.tf size")
	var plain []located
	e.call("textDocument/declaration", e.at(nil), &plain)
	wantTexts(t, e.spelt(plain...), "m/main.tf size")
}

func TestReferencesAndHighlights(t *testing.T) {
	e := start(t, sizedModule, "", nil)
	var all, uses []located
	e.call("textDocument/references", e.at(obj{"context": obj{"includeDeclaration": true}}), &all)
	e.call("textDocument/references", e.at(obj{"context": obj{"includeDeclaration": false}}), &uses)
	wantTexts(t, e.spelt(all...), "m/main.tf size", "m/main.tf size", "main.tf size")
	wantTexts(t, e.spelt(uses...), "m/main.tf size", "main.tf size")

	var highlights []struct{ Kind int }
	e.call("textDocument/documentHighlight", e.at(nil), &highlights)
	if len(highlights) != 2 || highlights[0].Kind != 3 || highlights[1].Kind != 2 {
		t.Errorf("highlights are %v, want a write and a read", highlights)
	}
}

func TestPositionsOnALongLine(t *testing.T) {
	e := start(t, "variable \"$0a\" {}\nlocals { l = ["+strings.Repeat(`"😀", var.a, `, 200)+"] }", "", nil)
	var uses []located
	e.call("textDocument/references", e.at(obj{"context": obj{"includeDeclaration": false}}), &uses)
	wantTexts(t, e.spelt(uses...), slices.Repeat([]string{"main.tf a"}, 200)...)
}

func TestDocumentLinks(t *testing.T) {
	e := start(t, sizedModule, "", nil)
	var links []struct{ Target string }
	e.call("textDocument/documentLink", obj{"textDocument": e.document("main.tf")}, &links)
	if len(links) != 2 || links[0].Target != string(uri.File(e.Join("m/main.tf"))) || !strings.HasSuffix(links[1].Target, "/hashicorp/aws/6.46.0/docs/resources/vpc") {
		t.Errorf("links are %v", links)
	}
}

func TestLensesNeedTheCommand(t *testing.T) {
	if e := start(t, sizedModule, "", nil); e.offered["codeLensProvider"] != nil {
		t.Error("lenses are offered to a client that can't show references")
	}
	e := start(t, sizedModule, `{"experimental": {"showReferencesCommand": true}}`, nil)
	var lenses []struct {
		Command struct {
			Title, Command string
			Arguments      []any
		}
	}
	e.call("textDocument/codeLens", e.at(nil), &lenses)
	if len(lenses) != 1 {
		t.Fatalf("only the variable should have a lens, and not the local: %+v", lenses)
	}
	first := lenses[0].Command
	wantTexts(t, []string{first.Title, first.Command}, "2 references", showReferences)
	var uses []located
	e.call("textDocument/references", obj{"textDocument": obj{"uri": first.Arguments[0]}, "position": first.Arguments[1], "context": obj{}}, &uses)
	wantTexts(t, e.spelt(uses...), "m/main.tf size", "main.tf size")
}
