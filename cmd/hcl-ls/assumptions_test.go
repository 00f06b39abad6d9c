package main

import "testing"

func TestAssumedDefault(t *testing.T) {
	enter(t, `
variable "size" { default = "huge" }
output "cores" { value = { small = 1 }[var.size] }
variable "region" {}
output "name" { value = "${var.region}-${var.size}" }
`)
	wantFindings(t, "", "main.tf:3 warning unknown-key in . assuming the default of var.size")
	wantFindings(t, "--var region=north", "main.tf:3 error unknown-key in .")
	wantFindings(t, "--var size=small")
	wantPrinted(t, "values . output.name --format json", 0, `"assumes":["the default of var.size"]`)
	wantPrinted(t, "values . output.name --format json --var region=north", 0, `"value":"north-huge"}`)
	wantPrinted(t, "explain output.name", 0, "This assumes the default of var.size")
}

func TestAssumedInputs(t *testing.T) {
	f := enter(t, sizes+"-- prod.tfvars --\nsize = \"huge\"\n-- dev.tfvars --\nsize = \"small\"\n")
	wantFindings(t, "", "main.tf:2 warning unknown-key in .#prod assuming that the root is planned with prod.tfvars")
	wantFindings(t, "--env prod", "main.tf:2 error unknown-key in .#prod")
	wantFindings(t, "--var-file prod.tfvars", "main.tf:2 error unknown-key in .")
	wantFindings(t, "--env dev")

	f.Write(t, ".hcl-ls.hcl", declaredStages)
	wantFindings(t, "", "main.tf:2 error unknown-key in .#prod")
}

func TestAssumedWorkspace(t *testing.T) {
	f := enter(t, `
-- main.tf --
output "cores" { value = { production = 1 }[terraform.workspace] }
-- .hcl-ls.hcl --
environments {
  names = ["prod"]
}
`)
	wantFindings(t, "", `main.tf:1 warning unknown-key in .#prod assuming that terraform.workspace is "prod"`)
	wantFindings(t, "--workspace production")

	f.Write(t, ".hcl-ls.hcl", "environments {\n  names = [\"prod\"]\n  workspace = name\n}\n")
	wantFindings(t, "", "main.tf:1 error unknown-key in .#prod")
}

func TestAssumedThatAllFilesAreHere(t *testing.T) {
	f := enterBranch(t, "-- main.tf --\noutput \"o\" { value = local.generated }\n-- .gitignore --\ngenerated.tf\n")
	wantFindings(t, "", "main.tf:1 warning undefined-reference in . assuming that nothing writes a file named generated.tf, which git ignores")

	f.Write(t, ".gitignore", "override.tf\nbackend.tf\n")
	wantFindings(t, "", "main.tf:1 error undefined-reference in .")
}

func TestAssumedProviderVersion(t *testing.T) {
	f := enter(t, `resource "aws_sqs_queue" "q" { no_such_argument = 1 }`)
	wantPrinted(t, "check --format json", 0, `"severity":"warning"`, `"assumes":["that the plan uses hashicorp/aws `)

	// The schema of the built-in provider is exact.
	f.Write(t, "main.tf", `resource "terraform_data" "q" { no_such_argument = 1 }`)
	wantFindings(t, "", "main.tf:1 error invalid-argument in .")
}

func TestWhatFailsWhateverTheInputsIsAnError(t *testing.T) {
	enter(t, `
-- main.tf --
variable "size" {}
output "cores" { value = [var.size, { small = 1 }["huge"]] }
-- prod.tfvars --
size = "small"
-- backend.tf --
`+backend)
	wantPrinted(t, "check", 1, "1 error, 0 warnings")
}
