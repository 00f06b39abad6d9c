package complete_test

import (
	"strings"
	"testing"

	"hcl-ls/analysis/complete"
)

// unit returns an archive in which a unit has some more text.
func unit(text string) string {
	return `-- root.hcl --
locals { region = "eu-west-1" }
inputs = { region = local.region }
-- network/terragrunt.hcl --
-- network/main.tf --
output "vpc_id" { value = "a" }
output "zones" { value = ["a"] }
-- modules/app/main.tf --
variable "name" { type = string }
variable "region" { type = string }
variable "disk" {
  type    = object({ kind = string, iops = optional(number) })
  default = null
}
variable "licence" {
  default   = null
  sensitive = true
}
-- app/terragrunt.hcl --
include "root" {
  path   = find_in_parent_folders("root.hcl")
  expose = true
}
terraform { source = "../modules//app" }
dependency "network" { config_path = "../network" }
locals {
  sizes   = { small = 1 }
  licence = { hush = 1 }
}
` + text + "\n"
}

func TestTerragrunt(t *testing.T) {
	input := func(expression string) string { return unit("inputs = {\n  name = " + expression + "\n}") }
	check(t, []row{
		{"the top", unit("$0"), "…|inputs|…|-resource"},
		{"a block", unit("generate \"a\" {\n  $0\n}"), "contents|if_exists|path|…"},
		{"the module's variables, the missing one first", unit("inputs = {\n  $0\n}"), "name|disk|licence|region"},
		{"those not yet set", unit("inputs = {\n  name = 1\n  $0\n}"), "disk|licence|region"},
		{"in a merge", unit("inputs = merge(local.sizes, {\n  na$0\n})"), "name"},
		{"in a word, after another input", unit("inputs = {\n  name = \"${local.sizes.small}-a\"\n  di$0s\n}"), "disk"},
		{"half-typed", unit("inputs = {\n  na$0"), "name"},
		{"inside an input", unit("inputs = {\n  disk = {\n    $0\n  }\n}"), "kind|iops"},
		{"names and functions", input("$0"), "…|dependency|…|get_terragrunt_dir|…|-var"},
		{"locals", input("local.$0"), "licence|sizes"},
		{"a local that is a sensitive input", input("local.licence.$0"), ""},
		{"index of what has no keys", input("get_env(\"A\")[$0"), "…|local|…"},
		{"an exposed include", input("include.root.locals.$0"), "region"},
		{"dependencies", input("dependency.$0"), "network"},
		{"their outputs", input("dependency.network.outputs.$0"), "vpc_id|zones"},
		{"the path of a dependency", unit("dependency \"b\" {\n  config_path = \"../net$0\"\n}"), "network"},
		{"a stack", "-- terragrunt.stack.hcl --\nunit \"a\" {\n  $0\n}\n", "path|source|…"},
		{"the outputs of a remote state", "-- a/main.tf --\noutput \"zones\" { value = 1 }\n-- b/main.tf --\n" +
			"data \"terraform_remote_state\" \"a\" {\n  backend = \"local\"\n  config = { path = \"../a/terraform.tfstate\" }\n}\n" +
			local("data.terraform_remote_state.a.outputs.$0"), "zones"},
	})
}

func TestTerragruntSignature(t *testing.T) {
	f := layOut(t, unit(`inputs = { name = get_env("A", $0`))
	snapshot := f.Snapshot()
	s := complete.SignatureAt(snapshot, snapshot.File(f.Path), f.Offset)
	if s == nil || !strings.HasPrefix(s.Label, "get_env(name string, default string)") || s.Active != 1 {
		t.Errorf("got %+v", s)
	}
}
