package main

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"hcl-ls/internal/fixture"
)

func TestUnitsAgreeWithTerragrunt(t *testing.T) {
	fixture.Each(t, "../../testdata/units/*.txtar", func(t *testing.T, f *fixture.Fixture) {
		var expect struct {
			Open  []string
			Units map[string]map[string]map[string]any
		}
		if err := json.Unmarshal([]byte(f.Sections["expect"]), &expect); err != nil {
			t.Fatal(err)
		}
		// Some functions give paths from the top of the repository.
		f.Write(t, ".git/HEAD", "ref: refs/heads/main\n")
		for unit, parts := range expect.Units {
			got := executeJSON[struct{ Inputs, Outputs map[string]output }](t, "values", f.Join(unit))
			for part, facts := range map[string]map[string]output{"inputs": got.Inputs, "outputs": got.Outputs} {
				if len(facts) != len(parts[part]) {
					t.Errorf("%s has %d %s, want %d", unit, len(facts), part, len(parts[part]))
				}
				for name, want := range parts[part] {
					switch v := facts[name].Value; {
					case v == nil && !slices.Contains(expect.Open, part+"."+name):
						t.Errorf("%s: %s.%s is undecided", unit, part, name)
					case v != nil && !reflect.DeepEqual(*v, want):
						t.Errorf("%s: %s.%s is %v, want %v", unit, part, name, *v, want)
					}
				}
			}
		}
	})
}

func TestCommandsOnUnit(t *testing.T) {
	f := enter(t, `
-- root.hcl --
locals { stage = basename(get_terragrunt_dir()) }
inputs = { name = "shop-${local.stage}" }
-- prod/terragrunt.hcl --
include { path = find_in_parent_folders("root.hcl") }
terraform { source = "tfr:///acme/app/aws?version=1.0.0" }
`)
	f.Write(t, ".git/HEAD", "ref: refs/heads/main\n")
	for args, want := range map[string]string{
		"values prod":                         "inputs {\n  name = \"shop-prod\"\n}\n\n# The unit's module is not here.",
		"environments":                        "prod (a Terragrunt unit)\n  module  not here",
		"explain upper(local.stage) root.hcl": `"PROD"`,
		"explain local.stgae root.hcl":        "error: local.stgae is not declared.",
	} {
		if out, message, _ := execute(t, strings.Fields(args)...); !strings.Contains(out, want) {
			t.Errorf("%s prints:\n%s%s", args, out, message)
		}
	}
}

func TestUnitHidesSecretsInFlagsAndPaths(t *testing.T) {
	enter(t, `
-- .git/HEAD.txt --
-- flags/main.tf --
variable "a" {}
variable "b" {}
variable "c" {}
output "all" { value = [var.a, var.b, var.c] }
-- flags/terragrunt.hcl --
locals { password = "canary" }
terraform {
  extra_arguments "a" {
    commands           = ["plan"]
    arguments          = ["-var", "a=${local.password}", "-var=b=visible"]
    env_vars           = sensitive({ TF_VAR_c = "canary" })
  }
}
-- paths/terragrunt.hcl --
locals { password = "canary" }
include { path = get_env("API_TOKEN", "canary") }
dependency "a" { config_path = local.password }
dependencies { paths = [local.password] }
terraform {
  extra_arguments "a" {
    commands           = ["plan"]
    required_var_files = [local.password]
  }
}
`)
	wantPrinted(t, "values flags", 0, `"visible"`)
	for _, command := range []string{"check", "environments", "values flags", "values paths", "explain var.a flags"} {
		if out, message, status := execute(t, strings.Fields(command)...); status > 0 || strings.Contains(out+message, "canary") {
			t.Errorf("%s: exit %d:\n%s%s", command, status, out, message)
		}
	}
}

func TestUnitThatIsNotRead(t *testing.T) {
	f := enter(t, `
-- outside.hcl --
inputs = { a = 2 }
-- repo/main.tf --
variable "a" { default = 1 }
output "a" { value = var.a }
`)
	f.Link(t, "repo/terragrunt.hcl", "../outside.hcl")
	wantPrinted(t, "values repo", 0, "a = (depends on terragrunt.hcl")
}

func TestDependenciesThatAreNotFollowed(t *testing.T) {
	f := enter(t, `
-- outside/terragrunt.hcl --
-- outside/main.tf --
output "a" { value = "canary" }
-- repo/main.tf --
variable "a" {}
output "a" { value = var.a }
-- repo/terragrunt.hcl --
dependency "outside" { config_path = "../outside" }
dependencies { paths = ["here", "there"] }
inputs = { a = dependency.outside.outputs.a }
`)
	f.Link(t, "repo/here", ".")
	f.Link(t, "repo/there", ".")
	wantFindings(t, "repo")
	if out, _, _ := execute(t, "values", "repo", "--format", "json"); strings.Contains(out, "canary") {
		t.Error(out)
	}
	wantPrinted(t, "values repo --format json --read-path outside", 0, "canary")
}
