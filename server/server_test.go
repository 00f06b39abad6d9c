package server

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/uri"

	"hcl-ls/analysis/workspace"
	"hcl-ls/internal/bug"
)

const keyExample = `
-- main.tf --
resource "aws_kms_key" "search" {}
module "search" {
  source = "./search"
  key    = "own"$0
}
-- search/main.tf --
variable "key" {}
resource "terraform_data" "policy" {
  count = var.key == "own" ? 1 : 0
}
`

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func TestEditOfCallerReachesChild(t *testing.T) {
	e := start(t, keyExample, "", nil)
	e.diagnosed("main.tf")
	e.replace("main.tf", `"own"`, "aws_kms_key.search.arn")
	d := e.diagnosed("search/main.tf", "unknown-count")[0]
	if got := e.text("search/main.tf", d.Range); got != `var.key == "own" ? 1 : 0` {
		t.Errorf("the diagnostic is on %q", got)
	}
	if len(d.RelatedInformation) != 2 || e.text("main.tf", d.RelatedInformation[0].Location.Range) != "key    = aws_kms_key.search.arn" {
		t.Errorf("the chain is %+v", d.RelatedInformation)
	}
	contains(t, e.hoverAt("search/main.tf", "count"), "**known after apply**", "`aws_kms_key.search.arn`", "[../main.tf:1]("+string(uri.File(e.Join("main.tf")))+"#L1)")
	e.replace("main.tf", "aws_kms_key.search.arn", `"own"`)
	e.diagnosed("search/main.tf")
}

func TestClosingAFileDropsItsEdits(t *testing.T) {
	e := start(t, keyExample, "", nil)
	e.open("search/main.tf")
	e.replace("main.tf", `"own"`, "aws_kms_key.search.arn")
	e.diagnosed("search/main.tf", "unknown-count")
	e.notify("textDocument/didClose", obj{"textDocument": e.document("main.tf")})
	e.diagnosed("search/main.tf")
}

func TestPositionEncodings(t *testing.T) {
	for encoding, column := range map[string]uint32{"utf-16": 30, "utf-8": 33} {
		e := start(t, `output "a" { value = ["😀é", var.gone$0] }`, `{"general": {"positionEncodings": ["`+encoding+`"]}}`, nil)
		if got := e.diagnosed("main.tf", "undefined-reference")[0].Range.Start.Character; got != column-1 || e.offered["positionEncoding"] != encoding {
			t.Errorf("with %s, the column is %d", encoding, got)
		}
	}
}

func TestChangesOnDisk(t *testing.T) {
	for name, capabilities := range map[string]string{"told": "", "watching": `{"workspace": {"didChangeWatchedFiles": null}}`} {
		t.Run(name, func(t *testing.T) {
			e := start(t, "module \"m\" { source = \"acme/m/aws\" }\noutput \"a\" { value = [var.far, module.m.gone]$0 }\n", capabilities, nil)
			e.diagnosed("main.tf", "undefined-reference")
			write := func(name, text string) {
				e.Write(t, name, text)
				if capabilities == "" {
					e.notify("workspace/didChangeWatchedFiles", obj{"changes": []obj{{"uri": uri.File(e.Join(name)), "type": 1}}})
				}
			}
			write("variables.tf", `variable "far" {}`)
			e.diagnosed("main.tf")
			// As terraform init does.
			write(".terraform/modules/m/main.tf", `output "here" { value = 1 }`)
			write(".terraform/modules/modules.json", `{"Modules": [{"Key": "m", "Dir": ".terraform/modules/m"}]}`)
			e.diagnosed("main.tf", "unknown-key")
		})
	}
}

const stages = `
-- main.tf --
variable "stage" { default = "dev" }
output "size" { value = { dev = 1 }[var.stage]$0 }
-- prod.tfvars --
stage = "prod"
`

func TestLiveSettings(t *testing.T) {
	e := start(t, stages, `{"workspace": {"configuration": true}}`, obj{"vars": obj{"stage": "test"}})
	e.diagnosed("main.tf", "unknown-key")
	e.mu.Lock()
	e.settings = obj{"vars": obj{"stage": "dev"}}
	e.mu.Unlock()
	e.notify("workspace/didChangeConfiguration", obj{"settings": nil})
	e.diagnosed("main.tf")
}

func TestWorkspaceCannotWidenWhatIsRead(t *testing.T) {
	outside := t.TempDir()
	if err := os.WriteFile(outside+"/key", []byte("private"), 0o600); err != nil {
		t.Fatal(err)
	}
	archive := "variable \"a\" { default = 1 }\noutput \"a\" { value = [{ 1 = 1 }[var.a], file(" + `"` + outside + `/key")]$0 }`
	e := start(t, archive, "", nil)
	e.notify("workspace/didChangeConfiguration", obj{"settings": obj{"hcl-ls": obj{"readPaths": []string{outside}, "vars": obj{"a": 2}}}})
	e.diagnosed("main.tf", "unknown-key")
	if text := e.hoverAt("main.tf", "file"); strings.Contains(text, "private") || !strings.Contains(text, "outside the workspace") {
		t.Errorf("the hover is:\n%s", text)
	}
	contains(t, start(t, archive, "", obj{"readPaths": []string{outside}}).hoverAt("main.tf", "file"), "private")
}

func TestPulledDiagnostics(t *testing.T) {
	e := start(t, keyExample, `{"textDocument": {"diagnostic": {}}, "workspace": {"diagnostics": {"refreshSupport": true}}}`, nil)
	e.open("search/main.tf")
	pull := func() []shown {
		var report struct{ Items []shown }
		e.call("textDocument/diagnostic", obj{"textDocument": e.document("search/main.tf")}, &report)
		return report.Items
	}
	if items := pull(); len(items) != 0 {
		t.Errorf("at first there are %+v", items)
	}
	e.replace("main.tf", `"own"`, "aws_kms_key.search.arn")
	e.await(func() bool { return len(e.received["workspace/diagnostic/refresh"]) > 0 })
	if items := pull(); len(items) != 1 || items[0].Code != "unknown-count" {
		t.Errorf("after the edit there are %+v", items)
	}
	e.await(func() bool {
		if len(e.published) > 0 {
			t.Error("diagnostics were pushed too")
		}
		return true
	})
}

func TestCompanionOffersOnlyItsOwn(t *testing.T) {
	e := start(t, keyExample, "", obj{"companion": true})
	for capability, wanted := range map[string]bool{"hoverProvider": true, "inlayHintProvider": true, "completionProvider": false, "renameProvider": false, "documentFormattingProvider": false} {
		if _, offered := e.offered[capability]; offered != wanted {
			t.Errorf("%s is offered: %v", capability, offered)
		}
	}
	if text := e.hoverAt("main.tf", "module"); text != "" {
		t.Errorf("a keyword has the hover %q", text)
	}
}

func TestAddedFolderBringsCallers(t *testing.T) {
	e := start(t, keyExample, "", nil)
	e.Write(t, "main.tf", strings.Replace(e.Files["main.tf"], `"own"`, "aws_kms_key.search.arn", 1))
	folders := func(added, removed string) {
		e.notify("workspace/didChangeWorkspaceFolders", obj{"event": obj{
			"added": []obj{{"uri": uri.File(e.Join(added)), "name": ""}}, "removed": []obj{{"uri": uri.File(e.Join(removed)), "name": ""}},
		}})
	}
	e.notify("textDocument/didClose", obj{"textDocument": e.document("main.tf")})
	folders("search", ".")
	e.open("search/main.tf")
	e.diagnosed("search/main.tf")
	folders(".", "search")
	e.diagnosed("search/main.tf", "unknown-count")
}

func init() {
	featureOf["test/panic"] = feature{requests: handlers{"test/panic": func(*call, []byte) (any, error) { panic(bug.Drill{}) }}}
}

func TestBadRequestsCostOneAnswer(t *testing.T) {
	e := start(t, keyExample, "", nil)
	e.notify("$/cancelRequest", obj{"id": []int{1}})
	e.notify("textDocument/didChange", 7)
	for method, code := range map[string]jsonrpc2.Code{"test/panic": jsonrpc2.InternalError, "test/unknown": jsonrpc2.MethodNotFound, "textDocument/hover": jsonrpc2.InvalidParams} {
		var failure *jsonrpc2.Error
		if err := e.try(method, []int{1}, nil); !errors.As(err, &failure) || failure.Code != code {
			t.Errorf("%s: %v", method, err)
		}
	}
	contains(t, e.hoverAt("main.tf", `"own"`), "known now")
}

func TestExitWithoutShutdown(t *testing.T) {
	const exit = `{"jsonrpc":"2.0","method":"exit"}`
	in, _ := io.Pipe()
	defer in.Close()
	frames := strings.NewReader("Content-Length: 2\r\n\r\n{]Content-Length: 33\r\n\r\n" + exit)
	if err := Serve(context.Background(), io.MultiReader(frames, in), io.Discard, workspace.Options{}); !errors.Is(err, ErrNoShutdown) {
		t.Errorf("the server ended with %v", err)
	}
}

func TestWindowsURIs(t *testing.T) {
	for _, spelling := range []uri.URI{"file:///C:/Work/a%20b/main.tf", "file:///c%3A/Work/a%20b/main.tf"} {
		if got := uri.FsPathFor(spelling, uri.PlatformWindows, false); got != `c:\Work\a b\main.tf` {
			t.Errorf("%s is %s", spelling, got)
		}
	}
	if path := speltPath("git:/main.tf"); path != "" {
		t.Errorf("a virtual document has the path %q", path)
	}
}
