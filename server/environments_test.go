package server

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"hcl-ls/hover"
)

const twoStages = `
-- main.tf --
variable "stage" {}
output "size" { value = { dev = 1 }[var.stage]$0 }
output "workspace" { value = terraform.workspace }
-- dev.tfvars --
stage = "dev"
-- prod.tfvars --
stage = "prod"
-- old.tfstate --
{"version": 4}
`

const declaredStages = `
-- .hcl-ls.hcl --
environments {
  names     = ["dev", "prod"]
  var_files = ["${name}.tfvars"]
}
`

func (e *editor) pin(fields obj) evaluationContext {
	e.t.Helper()
	return command[evaluationContext](e, "pin", "main.tf", fields)
}

func (c evaluationContext) labels() []string {
	return convertEach(c.Environments, func(choice environmentChoice) string { return choice.Label })
}

func TestPinEnvironment(t *testing.T) {
	e := start(t, twoStages, "", nil)
	e.graded("main.tf", aWarning)
	got := command[evaluationContext](e, "context", "main.tf", nil)
	root := filepath.Base(e.Dir)
	if !slices.Equal(got.labels(), []string{root + "#dev", root + "#prod"}) || got.Environment != "dev" {
		t.Errorf("at first: %+v", got)
	}
	got = e.pin(obj{"environment": "prod"})
	if got.Label != root+"#prod" || !slices.Equal(got.VarFiles, []string{e.Join("prod.tfvars")}) {
		t.Errorf("with a pin: %+v", got)
	}
	e.graded("main.tf", anError)
	// prod is still checked, and is only a guess again.
	e.pin(obj{"environment": "dev"})
	e.graded("main.tf", aWarning)
	contains(t, e.diagnosed("main.tf", "unknown-key")[0].Message, "prod")
}

func TestEnvironmentAndWorkspaceSettings(t *testing.T) {
	e := start(t, twoStages, "", obj{"environment": "dev", "workspace": "blue"})
	e.graded("main.tf")
	contains(t, e.hoverAt("main.tf", "workspace }"), `"blue"`)

	// What is shown is checked too, also when other settings change.
	e.pin(obj{"environment": "prod"})
	e.notify("workspace/didChangeConfiguration", obj{"settings": obj{"workspace": "green"}})
	contains(t, e.hoverAt("main.tf", "workspace }"), `"green"`)
	e.graded("main.tf", anError)
	e.pin(obj{"reset": true})
	e.graded("main.tf")
}

// The root envs/a makes no instance of the module, and only envs/prod fails.
const sharedModule = `
-- envs/a/main.tf --
module "app" {
  source = "../../app"
  count  = 0
  stage  = "a"
}
-- envs/dev/main.tf --
module "app" {
  source = "../../app"
  stage  = "dev"
}
-- envs/prod/main.tf --
variable "stage" { default = "prod" }
module "app" {
  source = "../../app"
  stage  = var.stage
}
-- envs/prod/us.tfvars --
stage = "prod-us"
-- app/main.tf --
variable "stage" {}
resource "terraform_data" "name" { input = "shop-${var.stage}" }$0
output "size" { value = { dev = null }[var.stage] }
`

func (e *editor) hints(name string) string {
	e.t.Helper()
	var hints []struct{ Label string }
	e.call("textDocument/inlayHint", obj{"textDocument": e.document(name), "range": protocol.Range{End: e.position(name, len(e.Files[name]))}}, &hints)
	return strings.Join(convertEach(hints, func(hint struct{ Label string }) string { return hint.Label }), "|")
}

func TestOneEnvironmentIsShownAndAllAreChecked(t *testing.T) {
	const file = "app/main.tf"
	e := start(t, sharedModule, "", nil)
	for _, c := range []struct {
		pin         obj
		label, name string
	}{
		{nil, "envs/dev", "shop-dev"},
		{obj{"root": e.Join("envs/prod"), "environment": "us"}, "envs/prod#us", "shop-prod-us"},
		{obj{"root": e.Join("envs/prod"), "environment": ""}, "envs/prod", "shop-prod"},
		{obj{"root": e.Join("envs/dev"), "environment": ""}, "envs/dev", "shop-dev"},
	} {
		got := command[evaluationContext](e, "pin", file, c.pin)
		if got.Label != c.label || got.NoInstance || len(got.Environments) != 4 {
			t.Errorf("%s: the context is %+v", c.label, got)
		}
		if hints := e.hints(file); hints != `→ "`+c.name+`"` {
			t.Errorf("%s: the hints are %s", c.label, hints)
		}
		contains(t, command[hover.Preview](e, "preview", file, obj{"range": e.find(file, "shop")}).Text, c.name)
		contains(t, command[hover.Preview](e, "plan", file, nil).Text, c.name)
	}
	e.replace(file, "null", " null")
	contains(t, e.diagnosed(file, "unknown-key")[0].Message, "envs/prod")

	got := command[evaluationContext](e, "pin", file, obj{"root": e.Join("envs/a")})
	if hints := e.hints(file); got.Label != "envs/a" || !got.NoInstance || hints != "" {
		t.Errorf("with no instance, the hints are %q and the context is %+v", hints, got)
	}
}

func TestChoicesPassToTheNextServer(t *testing.T) {
	const file = "app/main.tf"
	e := start(t, sharedModule, "", nil)
	files := []string{e.Join("envs/prod/us.tfvars")}
	command[evaluationContext](e, "pin", file, obj{"root": e.Join("envs/prod")})
	command[evaluationContext](e, "pin", file, obj{"varFiles": files})
	command[evaluationContext](e, "pin", file, obj{"root": e.Join("envs/dev")})
	saved := command[obj](e, "pin", file, obj{"instance": "module.app", "stateFile": ""})["choices"]

	next := connect(t, e.Fixture, "", obj{"choices": saved})
	if got := command[obj](next, "context", file, nil)["choices"]; !reflect.DeepEqual(got, saved) {
		t.Errorf("the choices were %v, and are %v", saved, got)
	}
	if got := command[evaluationContext](next, "context", file, nil); got.Label != "envs/dev" || len(got.VarFiles) > 0 || got.Instance != "module.app" {
		t.Errorf("dev has %+v", got)
	}
	if got := command[evaluationContext](next, "pin", file, obj{"root": e.Join("envs/prod")}); !slices.Equal(got.VarFiles, files) {
		t.Errorf("prod has %+v", got)
	}
}

func TestSharedTerragruntFileOffersItsUnits(t *testing.T) {
	const unit = "include \"root\" { path = find_in_parent_folders(\"root.hcl\") }\n"
	e := start(t, "-- root.hcl --\nlocals { key = \"${path_relative_to_include()}/state\" }$0\n-- dev/terragrunt.hcl --\n"+unit+"-- prod/terragrunt.hcl --\n"+unit, "", nil)
	for _, name := range []string{"prod", "dev"} {
		got := command[evaluationContext](e, "pin", "root.hcl", obj{"root": e.Join(name), "environment": ""})
		if hints := e.hints("root.hcl"); got.Label != name || len(got.Environments) != 2 || hints != `→ "`+name+`/state"` {
			t.Errorf("%s: the hints are %q and the context is %+v", name, hints, got)
		}
	}
}

func TestPinsApplyInAnyOrder(t *testing.T) {
	for _, archive := range []string{twoStages, twoStages + declaredStages} {
		for _, order := range [][]string{{"root", "varFiles", "stateFile"}, {"stateFile", "varFiles", "root"}} {
			e := start(t, archive, "", nil)
			files := []string{e.Join("prod.tfvars")}
			saved := obj{"root": e.Dir, "varFiles": files, "stateFile": e.Join("old.tfstate")}
			var got evaluationContext
			for _, field := range order {
				got = e.pin(obj{field: saved[field]})
				if field == "stateFile" && got.StateFile == "" {
					t.Errorf("%v: the state does not apply: %+v", order, got)
				}
			}
			if !got.RootPinned || !slices.Equal(got.VarFiles, files) || got.StateFile != saved["stateFile"] {
				t.Errorf("%v: a choice is lost: %+v", order, got)
			}
			if len(got.Environments) < 2 {
				t.Errorf("%v: the environments on offer are %q", order, got.labels())
			}
		}
	}
}

func TestStateStaysWithItsEnvironment(t *testing.T) {
	e := start(t, twoStages, "", nil)
	state := e.Join("old.tfstate")
	stateIn := func(name string) string { return e.pin(obj{"environment": name}).StateFile }
	e.pin(obj{"environment": "dev", "stateFile": state})
	if stateIn("prod") != "" || stateIn("dev") != state {
		t.Error("the state is not that of dev alone")
	}
	e.pin(obj{"stateFile": nil})
	// dev is now shown only because it comes first.
	e.pin(obj{"environment": nil, "stateFile": state})
	if stateIn("prod") != "" || stateIn("dev") != state {
		t.Error("the state has passed from dev, which was not chosen, to prod")
	}
}

const twoRoots = `
-- roots/app/main.tf --
variable "stage" {}
output "size" { value = { dev = 1 }[var.stage] }
-- roots/db/main.tf --
variable "stage" {}
output "size" { value = { dev = 1 }[var.stage] }
`

func TestEditOfFoundVariableFileOutsideTheRoot(t *testing.T) {
	e := start(t, twoRoots+"-- variables/prod/app.tfvars --\nstage = \"dev\"$0\n", "", nil)
	e.replace("variables/prod/app.tfvars", "dev", "prod")
	e.graded("roots/app/main.tf", aWarning)
	e.replace("variables/prod/app.tfvars", "prod", "dev")
	e.graded("roots/app/main.tf")
}

func TestEditOfSharedVariableFileReachesEachRoot(t *testing.T) {
	e := start(t, twoRoots+declaredStages+"-- dev.tfvars --\nstage = \"dev\"\n-- prod.tfvars --\nstage = \"dev\"$0\n", "", nil)
	e.replace("prod.tfvars", "dev", "prod")
	e.graded("roots/app/main.tf", anError)
	e.graded("roots/db/main.tf", anError)
}

func TestUnsavedEditOfProjectFile(t *testing.T) {
	e := start(t, twoRoots+`
-- .hcl-ls.hcl --
environments {
  names = ["dev"]$0
  vars  = { stage = name }
}
`, "", nil)
	e.replace(".hcl-ls.hcl", `"dev"`, `"dev", "prod"`)
	e.graded("roots/app/main.tf", anError)
	e.graded("roots/db/main.tf", anError)
	e.open("roots/app/main.tf")
	e.graded("roots/app/main.tf", anError)
	e.close(".hcl-ls.hcl")
	e.graded("roots/app/main.tf")
}
