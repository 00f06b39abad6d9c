package server

import (
	"errors"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"

	"go.lsp.dev/protocol"

	"hcl-ls/analysis/workspace"
	"hcl-ls/internal/fixture"
)

const remoteCall = `
-- main.tf --
module "vpc" {
  source  = "acme/vpc/aws"
  version = "1.0.0"
  cidr    = "10.0.0.0/16"
  wrong   = true
}
resource "random_pet" "bundled" {}
resource "cloud_thing" "unheard_of" {}
-- .vpc/main.tf --
variable "cidr" {}
locals { unused =  upper(var.cidr) }
-- .terraform.sh --
#!/bin/sh
[ "$1" = get ] || { echo "Error: No such provider" >&2; exit 1; }
mkdir -p .terraform/modules && cp -R "${0%/*}/.vpc" .terraform/modules/m0
echo "Downloading registry.terraform.io/acme/vpc/aws 1.0.0 for m0..."
echo "- m0 in .terraform/modules/m0"
`

// withCache starts a server whose caches are in the hidden directory .cache, and opens main.tf.
func withCache(t *testing.T) *editor {
	f := fixture.New(t, remoteCall)
	flags := workspace.Options{ModuleCache: f.Join(".cache/modules")}
	flags.Cache.Dir = f.Join(".cache/schemas")
	e := connectWith(t, f, flags, `{"window": {"workDoneProgress": true}}`, obj{"program": f.Join(".terraform.sh")})
	e.open("main.tf")
	e.diagnosed("main.tf")
	return e
}

// commandsAt returns the commands of the actions at some text.
func (e *editor) commandsAt(name, text string) (commands []obj) {
	var actions []struct{ Command obj }
	e.call(protocol.MethodTextDocumentCodeAction, obj{"textDocument": e.document(name), "range": e.find(name, text), "context": obj{"diagnostics": []obj{}}}, &actions)
	for _, action := range actions {
		commands = append(commands, action.Command)
	}
	return commands
}

func TestFetch(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in is a shell script")
	}
	e := withCache(t)
	if err := os.Chmod(e.Join(".terraform.sh"), 0o755); err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]int{"acme": 1, `"vpc"`: 1, "cloud_thing": 1, "wrong": 0, "random_pet": 0} {
		if got := e.commandsAt("main.tf", text); len(got) != want {
			t.Fatalf("%s has the actions %v", text, got)
		}
	}
	if _, err := os.Stat(e.Join(".cache")); err == nil {
		t.Error("something ran unasked")
	}

	var answer fetched
	e.call(protocol.MethodWorkspaceExecuteCommand, e.commandsAt("main.tf", "acme")[0], &answer)
	if got := strings.Join(append(answer.Fetched, answer.Failed...), "; "); got != "module acme/vpc/aws 1.0.0; provider hashicorp/cloud: No such provider" {
		t.Errorf("the answer is %s", got)
	}
	e.diagnosed("main.tf", "invalid-argument")
	e.await(func() bool {
		return len(e.received[protocol.MethodWindowShowMessage]) == 1 && len(e.received[protocol.MethodProgress]) >= 3
	})
	if got := e.commandsAt("main.tf", "acme"); len(got) > 0 {
		t.Errorf("a module that is here has the actions %v", got)
	}
}

func TestFetchByAnotherProcess(t *testing.T) {
	e := withCache(t)
	e.Write(t, ".entry/"+workspace.CacheRecordFile, "{}")
	e.Write(t, ".entry/"+workspace.CacheCodeDir+"/main.tf", e.Files[".vpc/main.tf"])
	entry := ".cache/modules/" + workspace.NewCacheEntry(workspace.Source{Address: "acme/vpc/aws"}, "1.0.0", time.Unix(1, 0)).Name()
	if err := errors.Join(os.MkdirAll(e.Join(".cache/modules"), 0o755), os.Rename(e.Join(".entry"), e.Join(entry))); err != nil {
		t.Fatal(err)
	}
	e.diagnosed("main.tf", "invalid-argument")

	// The fetched code has its caller's values, and nothing that would change it.
	cached := entry + "/" + workspace.CacheCodeDir + "/main.tf"
	e.Files[cached] = e.Files[".vpc/main.tf"]
	e.open(cached)
	if hover := e.hoverAt(cached, "unused"); !strings.Contains(hover, "10.0.0.0/16") {
		t.Errorf("the hover is %s", hover)
	}
	at := obj{"textDocument": e.document(cached), "position": e.find(cached, "cidr)").Start, "newName": "range", "options": obj{}}
	var definitions, edits []obj
	e.call(protocol.MethodTextDocumentDefinition, at, &definitions)
	e.call(protocol.MethodTextDocumentFormatting, at, &edits)
	if len(definitions) != 1 || len(edits) > 0 || len(e.commandsAt(cached, "unused")) > 0 {
		t.Errorf("the definitions are %v, and the edits %v", definitions, edits)
	}
	if err := e.try(protocol.MethodTextDocumentRename, at, nil); err == nil || !strings.Contains(err.Error(), "downloaded") {
		t.Errorf("a rename gave %v", err)
	}
	e.diagnosed(cached)
}
