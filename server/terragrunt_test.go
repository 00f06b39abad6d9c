package server

import "testing"

func TestUnitsFollowUnsavedEdits(t *testing.T) {
	e := start(t, `
-- modules/app/main.tf --
variable "own_key" { type = bool }
resource "terraform_data" "key" {}
resource "terraform_data" "grant" { count = var.own_key ? length(terraform_data.key.id) : 0 }
output "key" { value = terraform_data.key.id }
-- root.hcl --
inputs = { own_key = false }
-- app/terragrunt.hcl --
include { path = find_in_parent_folders("root.hcl") }
terraform { source = "../modules//app" }
-- reader/terragrunt.hcl --
dependency "app" { config_path = "../app" }
inputs = { key = dependency.app.outputs.key }
`, "", nil)
	for _, name := range []string{"modules/app/main.tf", "root.hcl", "reader/terragrunt.hcl"} {
		e.open(name)
		e.diagnosed(name)
	}
	e.replace("root.hcl", "false", "true")
	e.diagnosed("modules/app/main.tf", "unknown-count")
	e.replace("root.hcl", "true", `"maybe"`)
	e.diagnosed("root.hcl", "type-mismatch")
	e.diagnosed("modules/app/main.tf")

	e.replace("modules/app/main.tf", `output "key"`, `output "key_id"`)
	e.diagnosed("reader/terragrunt.hcl", "unknown-key")
	e.replace("modules/app/main.tf", "type = bool", "type = string")
	e.diagnosed("root.hcl")

	if got := command[evaluationContext](e, "context", "root.hcl", nil).Root; got != e.Join("app") {
		t.Errorf("the root of the shared file is %s", got)
	}
}
