package hover

import (
	"flag"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"hcl-ls/analysis"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/workspace"
	"hcl-ls/internal/fixture"
)

var module = flag.String("module", "", "measure the hints of the module in this directory, with its repository as the workspace")

// TestHintDensity lists the hints of a real module, and fails if more than one code line in four has one.
func TestHintDensity(t *testing.T) {
	if *module == "" {
		t.Skip("needs -module")
	}
	dir, err := filepath.Abs(*module)
	if err != nil {
		t.Fatal(err)
	}
	s := analysis.New(workspace.Options{})
	s = s.WithOptions(workspace.Options{Folders: []string{s.Folder(dir)}})
	var hinted, lines int
	for _, file := range s.Module(dir).Files {
		hints, err := Hints(t.Context(), s, file.Span(0, len(file.Text)))
		if err != nil {
			t.Fatal(err)
		}
		for _, hint := range hints {
			t.Log(file.Span(hint.Offset, hint.Offset), hint.Text)
		}
		code := len(codeLine.FindAllString(file.Text, -1))
		t.Logf("%s: %d of %d", filepath.Base(file.Path), len(hints), code)
		hinted += len(hints)
		lines += code
	}
	t.Logf("%d of %d code lines have a hint", hinted, lines)
	if lines == 0 || 4*hinted > lines {
		t.Fail()
	}
}

// codeLine matches the start of a line that is neither blank nor a comment.
var codeLine = regexp.MustCompile(`(?m)^[ \t]*[^\s#/]`)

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
resource "terraform_data" "linked" {
  input            = terraform_data.zone[var.zones[0]].id
  triggers_replace = upper(terraform_data.on[0].id) # after apply
}
resource "terraform_data" "first" { input = terraform_data.on[0].id }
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
