package ide_test

import (
	"testing"

	"hcl-ls/analysis/scope/scopetest"
)

const (
	runsApp      = "terraform { source = \"../modules//app\" }\n"
	includesRoot = "include \"root\" {\n  path = find_in_parent_folders(\"root.hcl\")\n  expose = true\n}\n"
)

func TestNamesInUnits(t *testing.T) {
	for name, archive := range map[string]string{
		"an input": "-- modules/app/main.tf --\nvariable \"<[size]>\" {}\nlocals { a = var.<(size)> }\n" +
			"-- a/terragrunt.hcl --\n" + runsApp + "inputs = merge({}, { <(size)> = 1 })\n" +
			"-- b/terragrunt.hcl --\n" + runsApp + includesRoot + "-- root.hcl --\ninputs = { <(size)> = 2, other = { size = 3 } }\n",
		"an output": "-- modules/app/main.tf --\noutput \"<[id]>\" { value = 1 }\n-- a/terragrunt.hcl --\n" + runsApp +
			"-- b/terragrunt.hcl --\ndependency \"a\" { config_path = \"../a\" }\ninputs = { id = dependency.a.outputs.<(id)> }\n",
		"a dependency": "-- a/terragrunt.hcl --\n-- b/terragrunt.hcl --\ndependency \"<[a]>\" { config_path = \"../a\" }\ninputs = { id = dependency.<(a)>.outputs.id }\n",
		"a shared local": "-- root.hcl --\nlocals { <[region]> = 1 }\ninputs = { a = local.<(region)> }\n" +
			"-- a/terragrunt.hcl --\n" + includesRoot + "inputs = { b = include.root.locals.<(region)> }\n" +
			"-- b/terragrunt.hcl --\nlocals { root = read_terragrunt_config(\"../root.hcl\") }\ninputs = { b = local.root.locals.<(region)> }\n",
	} {
		t.Run(name, func(t *testing.T) { checkNames(t, scopetest.Load(t, archive)) })
	}
}

func TestDefinitionInUnits(t *testing.T) {
	for name, archive := range map[string]string{
		"a source":     "-- a/terragrunt.hcl --\nterraform { source = \"<(../modules//app)>\" }\n-- modules/app/main.tf --\n<[]>",
		"an include":   "-- a/terragrunt.hcl --\ninclude { path = find_in_parent_folders(\"<(root.hcl)>\") }\n-- root.hcl --\n<[]>",
		"a dependency": "-- a/terragrunt.hcl --\ndependency \"b\" { config_path = \"<(../b)>\" }\n-- b/terragrunt.hcl --\n<[]>",
		"a stack":      "-- terragrunt.stack.hcl --\nunit \"a\" { source = \"<(units/a)>\" }\n-- units/a/terragrunt.hcl --\n<[]>",
		"a value":      "-- a/terragrunt.hcl --\ninputs = { a = values.<(size)> }\n-- a/terragrunt.values.hcl --\n<[size]> = 1",
		"a generated variable": "-- modules/app/main.tf --\nlocals { a = var.<(region)> }\n-- a/terragrunt.hcl --\n" + runsApp +
			"generate \"a\" {\n  path = \"a.tf\"\n  contents = <<-EOF\n    variable \"<[region]>\" {}\n  EOF\n}\n",
		"an output in a remote state": "-- a/main.tf --\noutput \"<[id]>\" { value = 1 }\n-- b/main.tf --\n" +
			"data \"terraform_remote_state\" \"a\" {\n  backend = \"local\"\n  config = { path = \"../a/terraform.tfstate\" }\n}\n" +
			"locals { a = data.terraform_remote_state.a.outputs.<(id)> }\n",
	} {
		t.Run(name, func(t *testing.T) { checkDefinition(t, scopetest.Load(t, archive)) })
	}
}
