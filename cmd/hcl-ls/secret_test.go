package main

import (
	"os"
	"strings"
	"testing"

	"hcl-ls/internal/canary"
	"hcl-ls/internal/fixture"
)

// printed returns all that the commands print about an archive.
func printed(t *testing.T, archive string) string {
	t.Chdir(fixture.New(t, archive).Dir)
	var all strings.Builder
	for _, args := range []string{
		"check", "check --format json", "check --format sarif", "values", "values --format json", "fix --diff",
		"explain local.a", "explain var.a", "explain output.a", "explain acme_thing.a", "explain aws_db_instance.a", "explain helm_release.a",
		"explain local.db_password", "explain var.api_key", "fix",
	} {
		out, message, _ := execute(t, strings.Fields(args)...)
		all.WriteString("$ " + args + "\n" + out + message)
	}
	return all.String()
}

// TestSecretsNeverAppear runs every command in workspaces whose secrets all hold "canary", and have changed since the base.
func TestSecretsNeverAppear(t *testing.T) {
	common := []string{
		"check", "check --format json", "check --format sarif", "fix --diff", "environments", "environments --format json",
		"diff", "diff --format json", "diff --format markdown",
	}
	for name, commands := range map[string][]string{
		"secrets": {
			"values", "values --format json", "explain var.table", "explain local.preview", "explain local.stated",
			"explain output.all", "explain var.shaped.nope", "explain tls_cert_request.dynamic", "explain local.policy",
		},
		"secrets-terragrunt": {
			"values app", "values --format json app", "values remote",
			"explain var.crossed app", "explain var.copied app", "explain local.generated app",
			"explain local app/terragrunt.hcl", "explain include.root app/terragrunt.hcl", "explain upper(local.licence) app/terragrunt.hcl",
		},
		"secrets-deployed": {
			"values app", "values --format json app", "values stated", "values --format json stated", "values refused", "values unit",
			"explain local.helm app", "explain local.encoded app", "explain terraform_data.read.input app", "explain var.settings unit",
		},
	} {
		t.Run(name, func(t *testing.T) {
			archive, err := os.ReadFile("../../testdata/" + name + ".txtar")
			if err != nil {
				t.Fatal(err)
			}
			f := fixture.New(t, string(archive))
			f.Commit(t)
			for name, text := range f.Files {
				f.Write(t, name, canary.Changed(text))
			}
			t.Chdir(f.Dir)
			for _, args := range append(commands, common...) {
				out, message, status := execute(t, strings.Fields(args)...)
				for line := range strings.Lines(out + message) {
					if canary.In(line) || status > 1 {
						t.Errorf("%s: exit %d: %s", args, status, line)
					}
				}
			}
		})
	}
}

func TestPlantedSecrets(t *testing.T) {
	for seed := range uint64(4) {
		for _, c := range canary.Cases(seed) {
			t.Run(c.Name, func(t *testing.T) {
				if out := printed(t, c.Secret); canary.In(out) {
					t.Errorf("%s\nleaks in\n%s", c.Secret, out)
				}
			})
		}
	}
}

// Each archive has "canary" where it must be hidden, and "visible" in a near neighbour that must not be.
func TestSecretsAndTheirNeighbours(t *testing.T) {
	for name, archive := range map[string]string{
		"context of a diff": `
provider "acme" {
  api_key = "canary"
  api_url = "${var.visible}"
  # password = "canary"
}
locals {
  marked = sensitive("canary")
  url    = "${var.visible}"
  env    = { DB_PASSWORD = "canary" }
}
variable "visible" {}`,
		"reference in a diff": `
resource "aws_db_instance" "b" { password = "${var.visible}" }
variable "visible" {}`,
		"heredoc in a diff": `
locals {
  b = "${var.b}" # visible
  script = <<-EOT
    export API_TOKEN=canary
    psql postgres://admin:canary@db
  EOT
}
variable "b" {}`,
		"excerpt of a heredoc": `
locals {
  b = sensitive(<<-EOT
    canary ${var.missing}
  EOT
  )
  c = [var.missing] # visible
}`,
		"values without a schema": `
resource "acme_thing" "a" {
  DB_PASSWORD = "canary"
  auth        = { password = "canary", token_ttl = "visible" }
}
resource "acme_secret" "b" { value = "canary" }`,
		"written collection": `
resource "aws_db_instance" "b" {
  for_each = { visible = "canary", b = "${var.missing}" }
  password = each.value
}
locals {
  c = [for p in ["canary"] : { password = p, b = var.missing }]
  d = [for p in ["visible"] : { name = p, b = var.missing }]
}`,
		"masked in a preview": `
resource "terraform_data" "b" {}
output "b" { value = jsonencode({ id = terraform_data.b.id, user = "visible", password = "canary" }) }
locals { token = "canary" }
output "c" { value = base64encode(terraform_data.b.id == "" ? local.token : "b") }
output "d" { value = base64encode(var.d ? local.token : "b") }
variable "d" {}`,
		"derived from a name": `
-- main.tf --
variable "db_password" { default = "canary" }
locals { settings = yamldecode(file("settings.yaml")) }
resource "terraform_data" "b" {
  for_each = toset([for user in ["b"] : user if var.db_password != ""])
  input    = var.db_password == "" ? "" : "visible"
}
output "url" { value = "postgres://admin:${var.db_password}@db" }
output "json" { value = jsonencode(local.settings) }
-- settings.yaml --
token: canary`,
		"syntax errors": `
-- main.tf --
locals {
  b = sensitive("canary" "b")
}
resource "random_password" "b" {
  length = 8 # visible
  keepers = { b = "canary
}
locals {
  c = "visible" "c"
}
-- terraform.tfvars --
a = "ab%{canary}cd"
-- b.auto.tfvars.json --
{"a": canary}`,
	} {
		t.Run(name, func(t *testing.T) {
			if out := printed(t, archive+"\n"); canary.In(out) || !strings.Contains(out, "visible") {
				t.Error(out)
			}
		})
	}
}
