// Package canary generates workspaces in which a marked text lies at every
// depth of a random expression, for tests that no output shows a secret.
package canary

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// Case is one kind of secret place, as two txtar archives that differ in little else.
type Case struct {
	Name string
	// Secret has the expression in the secret place, and Control in its nearest harmless neighbour.
	Secret, Control string
}

// In reports whether a text shows the canary, in any case or in base64.
func In(text string) bool {
	isEncoded := slices.ContainsFunc(inBase64, func(encoded string) bool { return strings.Contains(text, encoded) })
	return isEncoded || strings.Contains(strings.ToLower(text), "canary")
}

// inBase64 has what the canary becomes after 0, 1 and 2 bytes of a group of three.
var inBase64 = []string{"Y2FuYXJ5", "NhbmFye", "jYW5hcn"}

// Changed returns a text in which each canary is another, as after an edit of every secret.
func Changed(text string) string { return strings.ReplaceAll(text, "canary", "canary2") }

// place is an archive in which EXPR stands for the expression, and WORD for secret or for control.
type place struct {
	name, secret, control string
	// constant says that the place takes no references and no calls.
	constant bool
	archive  string
}

var places = []place{
	{name: "sensitive call", secret: "sensitive", control: "tostring", archive: `locals { a = WORD(EXPR) }`},
	{name: "local", secret: "db_password", control: "password_length", archive: `locals { WORD = EXPR }`},
	{name: "object key", secret: "DB_PASSWORD", control: "DB_HOST", archive: `
locals { a = [{ env = { WORD = EXPR } }] }
output "a" { value = local.a }`},
	{name: "derived value", secret: "password", control: "user", archive: `
locals { a = jsonencode({ WORD = EXPR }) }
module "m" {
  source = "./m"
  a      = try("${local.a}${terraform_data.late.id}", "")
}
output "a" { value = [upper(local.a), module.m.a] }
-- m/main.tf --
variable "a" {}
output "a" { value = var.a }`},
	{name: "name and value", secret: "API_TOKEN", control: "TOKEN_TTL", archive: `output "a" { value = [{ name = "WORD", value = EXPR }] }`},
	{name: "sensitive argument", secret: "password", control: "username", archive: `resource "aws_db_instance" "a" { WORD = EXPR }`},
	{name: "write-only argument", secret: "password_wo", control: "kms_key_id", archive: `resource "aws_db_instance" "a" { WORD = EXPR }`},
	{name: "argument without a schema", secret: "apiKey", control: "secret_arn", archive: `resource "acme_thing" "a" { WORD = EXPR }`},
	{name: "provider", secret: "api_key", control: "api_url", archive: `provider "acme" { WORD = EXPR }`},
	{name: "nested block", secret: "credentials", control: "options", archive: `
resource "acme_thing" "a" {
  WORD { text = EXPR }
}`},
	{name: "helm 2 block", secret: "set_sensitive", control: "set", archive: `
resource "helm_release" "a" {
  WORD { value = EXPR }
}`},
	{name: "dynamic block", secret: "set_sensitive", control: "set", archive: `
resource "helm_release" "a" {
  dynamic "WORD" {
    for_each = { a = EXPR }
    content { value = WORD.value }
  }
}`},
	{name: "output", secret: "true", control: "false", archive: `
output "a" {
  value     = EXPR
  sensitive = WORD
}`},
	{name: "module argument", secret: "true", control: "false", archive: `
module "m" {
  source = "./m"
  a      = EXPR
}
-- m/main.tf --
variable "a" { ephemeral = WORD }`},
	{name: "default", secret: "true", control: "false", constant: true, archive: `
variable "a" {
  default   = EXPR
  sensitive = WORD
}`},
	{name: "override", secret: "true", control: "false", constant: true, archive: `
variable "a" {
  default = EXPR
}
locals { b = list("${var.open}") }
-- override.tf --
variable "a" { sensitive = WORD }`},
	{name: "optional attribute", secret: "token", control: "title", constant: true, archive: `
variable "a" {
  type    = object({ WORD = optional(any, EXPR) })
  default = {}
}`},
	{name: "variable file", secret: "true", control: "false", constant: true, archive: `
variable "a" { sensitive = WORD }
-- terraform.tfvars --
a = EXPR`},
	{name: "variable file by name", secret: "api_key", control: "kms_key_id", constant: true, archive: `
variable "WORD" {}
-- terraform.tfvars --
WORD = EXPR`},
	{name: "test variable", secret: "true", control: "false", constant: true, archive: `
variable "a" { sensitive = WORD }
-- a.tftest.hcl --
run "a" {
  variables { a = EXPR }
}`},
	{name: "other HCL", secret: "auth_token", control: "auth_url", constant: true, archive: `
-- terragrunt.hcl --
inputs = { WORD = EXPR }`},
}

// A form makes a string of the string X. Each adds a canary of its own.
var (
	constantForms = []string{
		`"canary-${X}"`,
		`[X, "canary"][0]`,
		`{ a = X, b = "canary" }.a`,
		`(true ? X : "canary")`,
		`[for s in [X] : "${s}canary"][0]`,
		"(<<-EOT\n  canary\n  ${X}\n  EOT\n)",
		"[\n  \"canary\",\n  X,\n][1]",
	}
	forms = append([]string{
		`upper("canary${X}")`,
		`format("%s canary", X)`,
		`jsonencode({ a = X, b = var.open, c = "canary" })`,
		`yamldecode(file("data.yaml"))[X == "" ? "a" : "b"]`,
		`join("canary", [X, terraform_data.late.id])`,
		`(var.open == "canary" ? X : "b")`,
		`try(X, "canary")`,
		`"${lookup({ a = "canary" }, X, "b")}"`,
		// These fail, and errors like to quote their operands.
		`cidrhost(X, 1)`,
		`{ canary = "a" }[X]`,
		`file(X)`,
		`(var.open == "canary" ? tonumber(X) : "b")`,
		`"${X}${canary}"`,
	}, constantForms...)
)

// shared is the start of every archive. Its "${…}" gives fix --diff something to change beside the place.
const shared = `-- data.yaml --
{ a: canary, b: canary }
-- main.tf --
variable "open" {}
resource "terraform_data" "late" { input = "${var.open}" }
`

// depth is the number of forms around the innermost canary.
const depth = 3

// Cases returns one case for each kind of secret place. The same seed gives the same cases.
func Cases(seed uint64) []Case {
	random := rand.New(rand.NewPCG(seed, 0))
	var cases []Case
	for _, p := range places {
		choices := forms
		if p.constant {
			choices = constantForms
		}
		expression := `"canary"`
		for range depth {
			expression = strings.Replace(choices[random.IntN(len(choices))], "X", expression, 1)
		}
		archive := func(word string) string {
			return shared + strings.NewReplacer("WORD", word, "EXPR", expression).Replace(strings.TrimSpace(p.archive)) + "\n"
		}
		cases = append(cases, Case{Name: fmt.Sprintf("%s %d", p.name, seed), Secret: archive(p.secret), Control: archive(p.control)})
	}
	return cases
}
