package main

import (
	"strings"
	"testing"
)

const declaredStages = `environments {
  names     = ["dev", "prod"]
  var_files = ["${name}.tfvars"]
}
`

func TestDemoOfEnvironments(t *testing.T) {
	t.Chdir("../../testdata/demo-environments")
	wantEnvironments(t, ".#prod envs/prod.tfvars", ".#staging envs/staging.tfvars")
	wantFindings(t, "", "main.tf:31 error unknown-key in .#prod")
	wantFindings(t, "--env staging")
	wantPrinted(t, "check --env prd", 2, "no environment prd, only prod, staging")
	wantPrinted(t, "values", 2, "pass --env with one of prod, staging")
	wantPrinted(t, "values --env prod . output.name", 0, `name = "shop-prod"`)
	wantPrinted(t, "explain local.name", 0, `staging · "shop-staging" prod · "shop-prod"`)
	wantPrinted(t, "explain local.instance_types[var.size]", 1, `"t3.small"`, "prod · depends on the expression, which has an error", `no key "large". It fails in prod.`)
	wantPrinted(t, "explain local.instance_types[var.size] --env staging", 0, `"t3.small"`)
}

func TestEveryArgumentOfTheBlock(t *testing.T) {
	enter(t, `
-- .git/HEAD.txt --
-- .hcl-ls.hcl --
environments {
  roots     = ["deployments/*"]
  names     = [for path in fileset(".", "variables/*/common.tfvars") : basename(dirname(path))]
  var_files = ["variables/${name}/common.tfvars", "variables/${name}/${root.name}.tfvars"]
  vars      = { stage = upper(name), place = root.path }
  workspace = "${root.name}-${name}"
  state     = "states/${root.name}-${name}.tfstate"
  env       = { STAGE = name }
}
-- deployments/app/main.tf --
variable "size" {}
variable "stage" {}
variable "place" {}
resource "terraform_data" "key" {}
output "all" { value = "${var.size} ${var.stage} ${var.place} ${terraform.workspace} ${terraform_data.key.id}" }
-- deployments/db/main.tf --
variable "size" {}
-- other/main.tf --
-- variables/prod/common.tfvars --
size = "common"
stage = "outranked"
-- variables/prod/app.tfvars --
size = "own"
-- states/app-prod.tfstate --
`+stateOfKey)
	wantEnvironments(t,
		"deployments/app#prod variables/prod/common.tfvars variables/prod/app.tfvars states/app-prod.tfstate",
		"deployments/db#prod variables/prod/common.tfvars",
		"other")
	wantFindings(t, "")
	wantPrinted(t, "values deployments/app output.all", 0, `"own PROD deployments/app app-prod from-state"`)
	wantPrinted(t, "values deployments/app output.all --var size=flag --workspace w", 0, `"flag PROD deployments/app w `)
	wantPrinted(t, "environments deployments/app", 0, "declared at .hcl-ls.hcl:1", "stage (.hcl-ls.hcl:5)", "workspace app-prod")
}

func TestRootWithEmptyNamesIsNotDeclared(t *testing.T) {
	enter(t, `
-- .git/HEAD.txt --
-- .hcl-ls.hcl --
environments {
  names = root.name == "a" ? ["prod"] : []
}
-- a/main.tf --
variable "size" {}
-- a/dev.tfvars --
size = 1
-- b/main.tf --
variable "size" {}
-- b/dev.tfvars --
size = 1
`)
	wantEnvironments(t, "a#prod", "b#dev b/dev.tfvars")
}

func TestFaultsInTheBlock(t *testing.T) {
	for body, want := range map[string]string{
		`names = ["a"]`:                          "",
		`var_files = ["gone.tfvars"]`:            "gone.tfvars does not exist",
		`state = "gone.tfstate"`:                 "gone.tfstate does not exist",
		`var_files = ["../up.tfvars"]`:           "outside",
		`roots = ["nowhere/*"]`:                  `"nowhere/*" matches no root module`,
		`roots = ["["]`:                          "not valid",
		`roots = [name]`:                         "This is not declared",
		`name = ["a"]`:                           "no argument name",
		`names = "a"`:                            "names must be a list",
		`names = ["a", null]`:                    "names must be a list",
		`names = ["a", "a"]`:                     `already has an environment "a"`,
		`names = [timestamp()]`:                  "names depends on",
		`names = jsondecode(file("../up.json"))`: "names depends on",
		`vars = ["a"]`:                           "vars must be an object",
		`workspace = sensitive("a")`:             "can't be sensitive",
		`workspace = file("gone.txt")`:           "gone.txt does not exist",
	} {
		t.Run(body, func(t *testing.T) {
			enter(t, "-- .git/HEAD.txt --\n-- main.tf --\n-- .hcl-ls.hcl --\nenvironments {\n  "+body+"\n}\n")
			if want == "" {
				wantFindings(t, "")
				return
			}
			wantPrinted(t, "check", 0, ".hcl-ls.hcl:2:", "[settings]", want)
		})
	}
}

func TestFaultsInTheSettings(t *testing.T) {
	braces := strings.Repeat("{a,a}", 40)
	for text, want := range map[string]string{
		`severity = { unused = "off" }`: "0 errors, 0 warnings",
		`severity = { unusd = "off" }`:  `no diagnostic with the code "unusd"`,
		"skip {}":                       "Write skip = ….",
		"later {}":                      "is environments. [settings]",
		"state = \nskip = []":           "1 error, 0 warnings",
		"skip = []\nskip = []":          `"skip" was already set. Each`,
		`skip = ["` + braces + `b"]`:    "over the limit of 10000 alternatives",
		"environments {\nnames = fileset(\".\", \"" + braces + "\")\n}": "10000 alternatives in a pattern",
		"environments {\nnames = [file(\"../a\")]\n}":                   "outside the workspace",
		strings.Repeat("#", 17<<20):                                     "it is too large",
	} {
		f := enter(t, "-- .git/HEAD.txt --\n-- "+strings.Repeat("a", 40)+"/main.tf --\n")
		f.Write(t, ".hcl-ls.hcl", text+"\n")
		if out, _, _ := execute(t, "check"); !strings.Contains(strings.Join(strings.Fields(out), " "), want) {
			t.Errorf("%.50s does not give %q:\n%s", text, want, out)
		}
	}
}

func TestMistakeInTheProjectFileIsNoted(t *testing.T) {
	for text, isMistake := range map[string]bool{"environments {\n}\n": false, "environments {\n": true, "environments {\n  name = 1\n}\n": true} {
		enter(t, "-- main.tf --\n-- .hcl-ls.hcl --\n"+text)
		for _, command := range []string{"environments", "values"} {
			if _, message, _ := execute(t, command); strings.Contains(message, ".hcl-ls.hcl has a mistake") != isMistake {
				t.Errorf("%s with %q: %q", command, text, message)
			}
		}
	}
}

func TestFoundLayouts(t *testing.T) {
	const (
		root = "-- .git/HEAD.txt --\n-- app/main.tf --\nvariable \"size\" {}\n"
		size = " --\nsize = 1\n"
	)
	for name, c := range map[string]struct {
		files string
		want  []string
	}{
		"beside the root":     {"-- app/prod.tfvars" + size + "-- app/dev.tfvars" + size, []string{"app#dev app/dev.tfvars", "app#prod app/prod.tfvars"}},
		"in envs":             {"-- app/envs/prod.tfvars" + size, []string{"app#prod app/envs/prod.tfvars"}},
		"named for the root":  {"-- variables/prod/app.tfvars" + size, []string{"app#prod variables/prod/app.tfvars"}},
		"with a common file":  {"-- app/common.tfvars" + size + "-- app/prod.tfvars" + size, []string{"app#prod app/common.tfvars app/prod.tfvars"}},
		"local workspaces":    {"-- app/terraform.tfstate.d/prod/terraform.tfstate --\n" + stateOfKey, []string{"app#prod app/terraform.tfstate.d/prod/terraform.tfstate"}},
		"an automatic file":   {"-- app/prod.auto.tfvars" + size, []string{"app app/prod.auto.tfvars"}},
		"an example":          {"-- app/example.tfvars" + size, []string{"app"}},
		"for some other root": {"-- variables/prod/db.tfvars --\nengine = 1\n", []string{"app"}},
	} {
		t.Run(name, func(t *testing.T) {
			enter(t, root+c.files)
			wantEnvironments(t, c.want...)
		})
	}
}

func TestSelectedWorkspace(t *testing.T) {
	f := enter(t, "-- main.tf --\n"+key+`output "o" { value = "${terraform.workspace} ${terraform_data.key.id}" }
-- terraform.tfstate.d/prod/terraform.tfstate --
`+stateOfKey+"-- terraform.tfstate.d/dev/terraform.tfstate --\n"+strings.Replace(stateOfKey, "from-state", "other", 1))
	wantPrinted(t, "values . output.o", 0, "pass --env with one of dev, prod")

	f.Write(t, ".terraform/environment", "prod")
	wantPrinted(t, "values . output.o", 0, `"prod from-state"`)
	wantPrinted(t, "values . output.o --workspace dev", 0, `"dev other"`)

	f.Write(t, "data.d/environment", "dev\r\n")
	t.Setenv("TF_DATA_DIR", "data.d")
	wantPrinted(t, "values . output.o", 0, `"dev other"`)

	t.Setenv("TF_WORKSPACE", "prod")
	wantPrinted(t, "values . output.o", 0, `"prod from-state"`)
}

func TestPathOfTheLocalBackend(t *testing.T) {
	enter(t, `
-- main.tf --
terraform {
  backend "local" { path = "states/app.tfstate" }
}
`+key+userOfKey+"-- states/app.tfstate --\n"+stateOfKey)
	wantEnvironments(t, ". states/app.tfstate")
	wantPrinted(t, "values", 0, "terraform_data.user[0]")
}

func TestOneFindingNamesItsEnvironments(t *testing.T) {
	enter(t, sizes+`
-- .hcl-ls.hcl --
environments {
  names = ["dev", "prod", "staging"]
  vars  = { size = name == "dev" ? "small" : "huge" }
}
`)
	wantFindings(t, "", "main.tf:2 error unknown-key in .#prod,.#staging")
	wantPrinted(t, "check", 1, "in prod and staging")
	wantFindings(t, "--env prod", "main.tf:2 error unknown-key in .#prod")
	wantFindings(t, "--env dev")
}

func TestLineEndsAndByteOrderMarks(t *testing.T) {
	f := enter(t, sizes+"-- .hcl-ls.hcl --\n"+declaredStages+"-- dev.tfvars --\nsize = \"small\"\n-- prod.tfvars --\nsize = \"huge\"\n")
	for name, text := range f.Files {
		f.Write(t, name, "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"))
	}
	wantFindings(t, "", "main.tf:2 error unknown-key in .#prod")
}

func TestValuesOfAnEnvironment(t *testing.T) {
	enter(t, `
-- main.tf --
variable "port" { type = number }
variable "zones" {}
resource "terraform_data" "zone" { for_each = toset(var.zones) }
resource "terraform_data" "port" { input = var.port }
output "zones" { value = var.zones }
-- prod.tfvars --
port = "80"
`)
	const values = "values --env prod --format json ."
	wantPrinted(t, values, 0,
		`"inputs":{"port":{"state":"known","value":"80"}}`,
		`"input":{"state":"known","value":80`,
		`"zones":{"state":"plan","reason":"var.zones`,
		`"unexpanded_reasons":{"terraform_data.zone":"var.zones`)
	wantPrinted(t, values+" output.zones", 0, `{"inputs":{},"resources":{},"outputs":{"zones":`, `"unexpanded":[]`)
	wantPrinted(t, values+" terraform_data.port", 0, `"resources":{"terraform_data.port":`, `"outputs":{}`)
	wantPrinted(t, values+" terraform_data.gone", 2, "nothing at terraform_data.gone")
	wantPrinted(t, values+" 1+1", 2, "no address")
}

func TestEnvironmentsShowNoSecret(t *testing.T) {
	enter(t, `
-- main.tf --
variable "pin" { sensitive = true }
variable "code" { sensitive = true }
variable "flag" { sensitive = true }
variable "db_password" {}
variable "region" {}
-- .hcl-ls.hcl --
environments {
  names     = ["prod"]
  var_files = ["prod.tfvars"]
  vars      = { code = "hunter1" }
}
-- prod.tfvars --
pin         = "hunter2"
db_password = "hunter3"
undeclared  = "hunter4"
region      = "north"
`)
	wantPrinted(t, "values . var.region", 0, `"north"`)
	for _, command := range append([]string{"environments", "environments --format json", "values . var.pin var.code var.flag var.db_password var.undeclared", "explain var.code"}, printingCommands...) {
		out, messages, status := execute(t, strings.Fields(command+" --var flag=hunter5")...)
		if status > 1 || strings.Contains(out+messages, "hunter") {
			t.Errorf("%s: exit %d:\n%s%s", command, status, out, messages)
		}
	}
}
