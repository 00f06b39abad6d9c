package server

import (
	"slices"
	"testing"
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

func TestPinEnvironment(t *testing.T) {
	e := start(t, twoStages, "", nil)
	e.graded("main.tf", aWarning)
	got := command[evaluationContext](e, "context", "main.tf", nil)
	if !slices.Equal(got.Environments, []string{"dev", "prod"}) || got.Environment != "dev" || got.EnvironmentPinned {
		t.Errorf("at first: %+v", got)
	}
	got = e.pin(obj{"environment": "prod"})
	if got.Environment != "prod" || !got.EnvironmentPinned || !slices.Equal(got.VarFiles, []string{e.Join("prod.tfvars")}) {
		t.Errorf("with a pin: %+v", got)
	}
	e.graded("main.tf", anError)
	e.pin(obj{"environment": "dev"})
	e.graded("main.tf")
	e.pin(obj{"environment": nil})
	e.graded("main.tf", aWarning)
}

func TestEnvironmentAndWorkspaceSettings(t *testing.T) {
	e := start(t, twoStages, "", obj{"environment": "prod", "workspace": "blue"})
	e.graded("main.tf", anError)
	contains(t, e.hoverAt("main.tf", "workspace }"), `"blue"`)

	// A pin outranks the setting, also when other settings change.
	e.pin(obj{"environment": ""})
	e.notify("workspace/didChangeConfiguration", obj{"settings": obj{"workspace": "green"}})
	contains(t, e.hoverAt("main.tf", "workspace }"), `"green"`)
	e.graded("main.tf", aWarning)
	e.pin(obj{"environment": nil})
	e.graded("main.tf", anError)
}

// An editor makes its saved choices again one by one, in the order in which the user made them.
func TestSavedChoicesApplyInAnyOrder(t *testing.T) {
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
			if len(got.Environments) != 2 {
				t.Errorf("%v: the environments on offer are %q", order, got.Environments)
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
	e.pin(obj{"forEnvironment": "gone", "stateFile": state})
	e.pin(obj{"forEnvironment": "prod", "stateFile": state})
	if stateIn("dev") != "" || stateIn("prod") != state {
		t.Error("the state is not that of prod alone")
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
