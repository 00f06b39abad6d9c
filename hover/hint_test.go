package hover

import (
	"strings"
	"testing"

	"hcl-ls/analysis/syntax"
	"hcl-ls/internal/fixture"
)

// checkHints compares the hints in a file of an archive with its comments. A line without one must have no hint.
func checkHints(t *testing.T, name, archive string) {
	t.Helper()
	f := fixture.New(t, archive)
	s := f.Snapshot()
	file := s.File(f.Join(name))
	hints, err := Hints(t.Context(), s, file.Span(0, len(file.Text)))
	if err != nil {
		t.Fatal(err)
	}
	got := map[int]string{}
	for _, hint := range hints {
		got[file.Position(hint.Offset, syntax.Bytes).Line] += hint.Text
	}
	for i, line := range strings.Split(file.Text, "\n") {
		if _, want, _ := strings.Cut(line, " # "); got[i] != want {
			t.Errorf("%s\n\thas the hint %q", line, got[i])
		}
	}
}

func TestHintsTellSomething(t *testing.T) {
	checkHints(t, "main.tf", `
variable "zones" { default = ["a", "b"] }
variable "size" { default = "small" }
variable "nothing" { default = null }
variable "env" {}
variable "token" {
  default   = "x"
  sensitive = true
}
locals {
  literal  = { a = [1, -2] }
  upper    = upper(var.zones[0]) # → "A"
  size     = var.size # → "small"
  zones    = var.zones # → ["a", "b"]
  branch   = var.size == "small" ? 1 : 3 # → 1
  subnet   = cidrsubnet("10.0.0.0/16", 8, 4) # → "10.0.4.0/24"
  null     = var.nothing
  empty    = slice(var.zones, 0, 0)
  blank    = substr(var.size, 0, 0)
  long     = format("%60s", var.size)
  at_plan  = var.env
  secret   = "${var.token}!"
  inside   = [var.token]
  path     = "${path.module}/files"
  encoded  = jsonencode({ a = true })
  fallback = try(var.size.x, "none")
}
resource "terraform_data" "zone" {
  for_each         = toset(var.zones) # → 2 instances: a, b
  input            = each.key
  triggers_replace = var.size # → "small"
}
resource "terraform_data" "listed" { for_each = toset(["a", "b"]) }
resource "terraform_data" "on" { count = var.size == "small" ? 1 : 0 } # → 1 instance
resource "terraform_data" "off" {
  count = var.size == "large" ? 1 : 0 # → 0 instances
  input = var.size
}
resource "terraform_data" "unseen" { count = length(var.env) }
output "id" { value = terraform_data.zone["a"].id } # after apply
output "ids" { value = values(terraform_data.zone)[*].id }
`)
}

func TestHintsInCalledModule(t *testing.T) {
	checkHints(t, "m/main.tf", `
-- main.tf --
resource "terraform_data" "key" {}
module "m" {
  source   = "./m"
  for_each = { a = null, b = terraform_data.key.id }
  same     = "shop"
  name     = each.key
  key      = each.value
}
-- m/main.tf --
variable "same" {}
variable "name" {}
variable "key" {}
variable "port" { default = 80 }
locals {
  same = var.same # → "shop"
  name = var.name
  key  = var.key
  port = var.port
  next = var.port + 1 # → 81
}
`)
}

func TestNoHintHidesALateInstance(t *testing.T) {
	for _, count := range []string{"20", "100"} {
		checkHints(t, "m/main.tf", `
-- main.tf --
module "m" {
  source = "./m"
  count  = `+count+`
  size   = count.index == `+count+` - 1 ? "large" : "small"
}
-- m/main.tf --
variable "size" {}
output "size" { value = var.size }
`)
	}
}

func TestHintsInUnit(t *testing.T) {
	checkHints(t, "terragrunt.hcl", `
-- terragrunt.hcl --
locals {
  stage = "prod"
  name  = "shop-${local.stage}" # → "shop-prod"
}
inputs = {
  plain   = 1
  name    = upper(local.name) # → "SHOP-PROD"
  account = get_aws_account_id()
  token   = sops_decrypt_file("token.json")
}
`)
}
