package main

import (
	"os"
	"strings"
	"testing"
)

// These tests hold what the manual of 0.1.0 promises. To change one is to break what users have set up.

func TestReleasedFlags(t *testing.T) {
	inputs := []string{"--var-file FILE", "--var NAME=VALUE", "--state FILE", "--schema FILE", "--dialect NAME", "--read-path DIR"}
	for command, own := range map[string][]string{
		"check": {"--format"}, "values": {"--format"}, "explain": nil, "fix": {"--diff"}, "schemas": {"--program"}, "serve": nil,
	} {
		wantPrinted(t, command+" --help", 0, append(own, inputs...)...)
	}
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		wantPrinted(t, "completion "+shell, 0, "hcl-ls")
	}
}

func TestReleasedJSON(t *testing.T) {
	enter(t, `
-- main.tf --
resource "terraform_data" "key" { input = "a" }
resource "terraform_data" "many" {
  count = terraform_data.key.id == "" ? 1 : 0
}
resource "acme_thing" "other" {}
output "preview" { value = "id: ${terraform_data.key.id}" }
output "other" { value = acme_thing.other.id }
output "pin" {
  value     = "1234"
  sensitive = true
}
output "bare" { value = { Name = "a" }[Name] }
`)
	wantPrinted(t, "check --format json", 1,
		`{"diagnostics":[{`, `"code":"unknown-count"`, `"severity":"error"`, `"message":"count needs`,
		`"file":"main.tf","line":3,"column":11,"end_line":3,"end_column":46`,
		`"related":[{"file":"main.tf","line":1,`, `"fixes":[{"title":"`, `"safe":true`)
	wantPrinted(t, "values --format json", 0,
		`"resources":{`, `"terraform_data.key":{`, `"input":{"state":"known","value":"a"}`, `"id":{"state":"apply"}`,
		`"outputs":{`, `"preview":{"state":"apply","preview":"id: ${terraform_data.key.id}"}`,
		`"other":{"state":"depends","reason":"`, `"pin":{"state":"known","sensitive":true}`, `"unexpanded":["terraform_data.many"]`)
}

func TestReleasedProjectFile(t *testing.T) {
	enter(t, `
-- .git/HEAD.txt --
-- .hcl-ls.hcl --
var_files = ["prod.tfvars"]
state     = "prod.tfstate"
dialect   = "opentofu"
skip      = ["legacy", "**/fixtures"]
severity  = { unused = "warning" }
-- prod.tfstate --
`+stateOfKey+`-- app/prod.tfvars --
stage = "prod"
-- app/main.tf --
variable "stage" {}
variable "spare" {}
# hcl-ls:ignore unused,deprecated read by our deploy script
variable "team" {}
resource "terraform_data" "key" {}
output "all" { value = "${var.stage} ${terraform_data.key.id}" }
output "tofu" { value = tofu.workspace }
-- app/fixtures/main.tf --
output "a" { value = var.missing }
-- legacy/main.tf --
output "a" { value = var.missing }
`)
	wantPrinted(t, "check", 0, "warning: var.spare is not used", "0 errors, 1 warning")
	wantPrinted(t, "explain output.all app", 0, `"prod from-state"`)
}

func TestReleasedReadPath(t *testing.T) {
	enter(t, `
-- shared/size.txt --
large
-- app/main.tf --
output "size" { value = chomp(file("../shared/size.txt")) }
`)
	wantPrinted(t, "explain output.size app", 0, "known at plan")
	wantPrinted(t, "explain output.size app --read-path shared", 0, `"large"`)
}

func TestReleasedNamesInEditors(t *testing.T) {
	for _, kind := range []struct{ file, before, after, names string }{
		{"editors/vscode/package.json", `"command": "hclLs.`, `", "category"`,
			"preview plan explain fixAll select selectRoot selectVarFiles selectState selectInstance loadSchemas restart showLog"},
		{"editors/vscode/package.json", `"hcl-ls.`, `": {`,
			"varFiles vars stateFile schemaFiles dialect companion inlayHints.values inlayHints.afterApply inlayHints.instances readPaths loadSchemas program path"},
		{"editors/nvim/lua/hcl-ls/init.lua", "{ name = '", "', title", "preview plan explain fix root vars state instance schemas restart log"},
		{".pre-commit-hooks.yaml", "- id: ", "\n", "hcl-ls-check"},
	} {
		text, err := os.ReadFile("../../" + kind.file)
		if err != nil {
			t.Fatal(err)
		}
		for name := range strings.FieldsSeq(kind.names) {
			if !strings.Contains(string(text), kind.before+name+kind.after) {
				t.Errorf("%s has lost %s", kind.file, name)
			}
		}
	}
}
