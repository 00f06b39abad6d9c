package server

import (
	"cmp"
	"os"
	"strings"
	"testing"

	"go.lsp.dev/uri"

	"hcl-ls/internal/fixture"
)

// The clients in this file promise file events, as Helix does, and send none.

func (e *editor) save(name string) {
	e.Write(e.t, name, e.Files[name])
	e.notify("textDocument/didSave", obj{"textDocument": e.document(name)})
	// The answer to a request shows that the server has had the notification.
	e.hoverAt(name, "")
}

func (e *editor) close(name string) {
	e.notify("textDocument/didClose", obj{"textDocument": e.document(name)})
}

const linkedVariables = `
-- prod/main.tf --
output "o" { value = var.size }
-- common/variables.tf --
variable "other" {}
`

func TestLinkedFileFollowsItsTarget(t *testing.T) {
	e := start(t, linkedVariables, "", nil)
	e.Link(t, "prod/variables.tf", "../common/variables.tf")
	e.open("prod/main.tf")
	e.diagnosed("prod/main.tf", "undefined-reference")

	e.open("common/variables.tf")
	e.replace("common/variables.tf", "other", "size")
	e.diagnosed("prod/main.tf")
	e.close("common/variables.tf")
	e.diagnosed("prod/main.tf", "undefined-reference")

	e.Write(t, "common/variables.tf", `variable "size" {}`)
	e.diagnosed("prod/main.tf")
	e.Remove(t, "common/variables.tf")
	e.diagnosed("prod/variables.tf", "unreadable")
	e.Write(t, "common/variables.tf", `variable "other" {}`)
	e.diagnosed("prod/main.tf", "undefined-reference")
}

func TestFileOpenedThroughLinkedDirectory(t *testing.T) {
	e := start(t, `
-- prod/main.tf --
module "app" {
  source = "./app"
  size   = "large"
}
-- modules/app/main.tf --
variable "size" {}
output "o" { value = { large = 1 }[var.size] }
`, "", nil)
	e.Link(t, "prod/app", "../modules/app")
	const linked, target = "prod/app/main.tf", "modules/app/main.tf"
	e.Files[linked] = e.Files[target]
	e.open(linked)
	contains(t, e.hoverAt(linked, "size]"), `"large"`)
	e.replace(linked, "large", "small")
	e.diagnosed(linked, "unknown-key")

	// With both names open, each tab keeps its own text.
	e.open(target)
	e.diagnosed(target)
	e.replace(linked, "var.size", "var.nope")
	e.diagnosed(linked, "undefined-reference")
	e.close(linked)
	contains(t, e.hoverAt(target, "size]"), `"large"`)
}

func TestFolderOpenedThroughLink(t *testing.T) {
	target := fixture.New(t, keyExample)
	outer := fixture.New(t, "")
	outer.Link(t, "work", target.Dir)
	e := connect(t, &fixture.Fixture{Dir: outer.Join("work"), Files: target.Files}, "", nil)
	e.open("search/main.tf")
	e.diagnosed("search/main.tf")
	target.Write(t, "main.tf", strings.Replace(target.Files["main.tf"], `"own"`, "aws_kms_key.search.arn", 1))
	e.diagnosed("search/main.tf", "unknown-count")
}

func TestModuleOutsideTheFolder(t *testing.T) {
	f := fixture.New(t, `
-- prod/main.tf --
module "m" {
  source = "../m"
  extra  = 2
}
-- m/main.tf --
`)
	const vouching = `{"experimental": {"watchesWorkspaceFolders": true}}`
	e := connect(t, &fixture.Fixture{Dir: f.Join("prod"), Files: map[string]string{"main.tf": f.Files["prod/main.tf"]}}, vouching, nil)
	e.open("main.tf")
	e.diagnosed("main.tf", "invalid-argument")
	f.Write(t, "m/main.tf", `variable "extra" {}`)
	e.diagnosed("main.tf")
}

func TestDeletedFileWithOpenTab(t *testing.T) {
	e := start(t, `
-- main.tf --
variable "size" {}$0
-- old.tf --
variable "name" {}
`, "", nil)
	e.open("old.tf")
	e.diagnosed("old.tf")
	// A checkout has moved the variable.
	e.Write(t, "new.tf", e.Files["old.tf"])
	e.diagnosed("old.tf", "invalid-argument")
	e.Remove(t, "old.tf")
	e.diagnosed("old.tf")

	// With an edit it is the user's work again, until that is saved and deleted too.
	e.replace("old.tf", "name", "size")
	e.diagnosed("old.tf", "invalid-argument")
	e.save("old.tf")
	e.diagnosed("old.tf", "invalid-argument")
	e.Remove(t, "old.tf")
	e.diagnosed("old.tf")
}

func TestNewCallerInNewDirectory(t *testing.T) {
	e := start(t, "-- modules/m/main.tf --\nvariable \"k\" {}\noutput \"o\" { value = { a = 1 }[var.k]$0 }\n", "", nil)
	e.diagnosed("modules/m/main.tf")
	if err := os.MkdirAll(e.Join("staging/prod"), 0o755); err != nil {
		t.Fatal(err)
	}
	e.Write(t, "staging/prod/main.tf", "module \"m\" {\n  source = \"../../modules/m\"\n  k = \"b\"\n}\n")
	if err := os.Rename(e.Join("staging"), e.Join("envs")); err != nil {
		t.Fatal(err)
	}
	e.diagnosed("modules/m/main.tf", "unknown-key")
}

func TestPullOfFileThatIsNotOpen(t *testing.T) {
	const archive = `output "o" { value = var.nope }`
	var report struct{ Items []shown }
	e := start(t, archive, `{"textDocument": {"diagnostic": {}}, "workspace": {"diagnostics": {"refreshSupport": true}}}`, nil)
	e.call("textDocument/diagnostic", obj{"textDocument": e.document("main.tf")}, &report)
	if len(report.Items) != 1 {
		t.Errorf("the report has %+v", report.Items)
	}
	if err := e.try("textDocument/diagnostic", obj{"textDocument": obj{"uri": uri.File(e.Join("none.tf"))}}, nil); err == nil {
		t.Error("a file that does not exist has no problems")
	}
	pushed := start(t, archive, "", nil)
	if err := pushed.try("textDocument/diagnostic", obj{"textDocument": pushed.document("main.tf")}, nil); err == nil {
		t.Error("a client that is sent its diagnostics is told that there are none")
	}
}

func TestPinsAtOnce(t *testing.T) {
	for range 20 {
		e := start(t, stages+"-- empty.tfstate --\n", "", nil)
		pin := func(field string, to any) error {
			argument := obj{"uri": uri.File(e.Path), field: to}
			return e.try("workspace/executeCommand", obj{"command": "hcl-ls.pin", "arguments": []obj{argument}}, nil)
		}
		first := make(chan error)
		go func() { first <- pin("varFiles", []string{e.Join("prod.tfvars")}) }()
		if err := cmp.Or(pin("stateFile", e.Join("empty.tfstate")), <-first); err != nil {
			t.Fatal(err)
		}
		var got evaluationContext
		e.call("workspace/executeCommand", obj{"command": "hcl-ls.context", "arguments": []obj{{"uri": uri.File(e.Path)}}}, &got)
		if len(got.VarFiles) != 1 || got.StateFile == "" {
			t.Fatalf("one pin is lost: %+v", got)
		}
	}
}
