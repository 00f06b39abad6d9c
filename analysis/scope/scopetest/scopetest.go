// Package scopetest holds workspaces with marked names, so that navigation and rename are tested on the same cases.
package scopetest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"hcl-ls/analysis"
	"hcl-ls/analysis/syntax"
	"hcl-ls/internal/fixture"
)

// Workspace is a workspace in whose archive <[name]> marks a declaration, and <(name)> another mention of it.
type Workspace struct {
	*fixture.Fixture
	Snapshot *analysis.Snapshot
	// Mentions include the Declarations.
	Declarations, Mentions []syntax.Span
}

// Mark matches a marked name.
var Mark = regexp.MustCompile(`<([\[(])(.*?)[\])]>`)

// Load writes an archive to disk, without its marks.
func Load(t testing.TB, archive string) *Workspace {
	t.Helper()
	m := &Workspace{Fixture: fixture.New(t, archive)}
	for name, text := range m.Files {
		m.Write(t, name, Mark.ReplaceAllString(text, "$2"))
		file := &syntax.File{Path: m.Join(name), Text: m.Files[name]}
		for i, match := range Mark.FindAllStringSubmatchIndex(text, -1) {
			at := file.Span(match[0]-4*i, match[1]-4*(i+1))
			m.Mentions = append(m.Mentions, at)
			if text[match[2]] == '[' {
				m.Declarations = append(m.Declarations, at)
			}
		}
	}
	m.Snapshot = m.Fixture.Snapshot()
	return m
}

// File returns a file by its name in the archive.
func (m *Workspace) File(name string) *syntax.File { return m.Snapshot.File(m.Join(name)) }

// Show prints some places, sorted.
func (m *Workspace) Show(spans []syntax.Span) string {
	var shown []string
	for _, at := range spans {
		shown = append(shown, fmt.Sprintf("%s:%v %s", m.Name(at.File.Path), at.File.Position(at.Start, syntax.Bytes), at.Text()))
	}
	slices.Sort(shown)
	return strings.Join(shown, "\n")
}

const callChild = `
-- child/main.tf --
output "<[id]>" { value = 1 }
-- main.tf --
`

// Names are the cases in which every mark leads to the declarations, and finds all the marks.
var Names = map[string]string{
	"variable": `
-- child/main.tf --
variable "<[size]>" {
  validation {
    condition     = var.<(size)> > 0
    error_message = "size"
  }
}
locals {
  size = "${var.<(size)>} var.size" # var.size
  keys = { (var.<(size)>) = 1, size = [for var in [] : var.size] }
}
-- child/override.tf --
variable "<(size)>" { default = 1 }
-- child/more.tf.json --
{"output": {"o": {"value": "${var.<(size)>}"}}}
-- child/terraform.tfvars --
<(size)> = 2
-- child/env/prod.tfvars.json --
{"<(size)>": 3}
-- child/env/eu/prod/a.tfvars --
<(size)> = 4
-- child/tests/a.tftest.hcl --
variables { <(size)> = 1 }
run "r" {
  variables { <(size)> = var.<(size)> + 1 }
  expect_failures = [var.<(size)>]
}
-- main.tf --
variable "size" {}
module "a" {
  source = "./child"
  <(size)> = var.size
}`,
	"variable of a module that a run chooses": `
-- main.tf --
variable "size" {}
-- tests/setup/main.tf --
variable "<[size]>" {}
-- tests/a.tftest.hcl --
run "a" {
  module { source = "./tests/setup" }
  variables { <(size)> = 1 }
}
run "b" {
  variables { size = 1 }
}`,
	"local after a byte order mark, with CRLF": "\ufefflocals {\r\n  <[größe]> = 1\r\n  b = [\"😀\", local.<(größe)>]\r\n}\r\n",
	"resource": `
-- child/main.tf --
resource "terraform_data" "<[a]>" { count = 1 }
data "terraform_data" "a" {}
resource "terraform_data" "b" {
  input      = [terraform_data.<(a)>[0].id, terraform_data.<(a)>.*.id, resource.terraform_data.<(a)>, data.terraform_data.a]
  depends_on = [terraform_data.<(a)>, "terraform_data.<(a)>"]
  lifecycle { replace_triggered_by = [terraform_data.<(a)>] }
}
-- main.tf --
module "m" {
  source = "./child"
  count  = 1
}
import {
  to = module.m[0].terraform_data.<(a)>[0]
  id = "x"
}
-- a.tftest.hcl --
override_resource { target = module.m.terraform_data.<(a)> }`,
	"data source in a check": `
check "c" {
  data "http" "<[site]>" {}
  assert { condition = data.http.<(site)>.status_code == 200 }
}`,
	"output": callChild + `
module "one" { source = "./child" }
module "many" {
  source   = "./child"
  for_each = {}
}
module "counted" {
  source = "./child"
  count  = 2
}
locals {
  all    = values(module.many)
  direct = [module.one.<(id)>, module.many["id"].<(id)>, module.many.id.<(id)>, module.one["<(id)>"]]
  splats = [module.counted[*].<(id)>, module.counted.*.<(id)>, module.one[*].<(id)>, local.all[*].<(id)>]
  loops  = [for k, m in merge(module.many, {}) : m.<(id)>]
  calls  = [lookup(module.one, "<(id)>", ""), one(module.counted).<(id)>, element(module.counted, 0).<(id)>]
  other  = { id = 1 }.id
  text   = templatefile("${path.module}/t.tftpl", { m = module.one })
}
resource "terraform_data" "r" {
  for_each = module.many
  input    = each.value.<(id)>
}
-- t.tftpl --
${m.<(id)>} id
-- child/a.tftest.hcl --
run "first" {
  assert { condition = output.<(id)> == 1 }
}
run "second" {
  assert { condition = run.first.<(id)> == 1 }
}`,
	"key of a local": `
locals {
  base  = { a = { <[size]> = 1 }, b = { size = 2 } }
  all   = merge(local.base, var.x ? {} : {})
  rows  = flatten([for x in [1] : [for y in [2] : local.all.a]])
  reads = [local.base.a.<(size)>, local.all["a"]["<(size)>"], local.all.b.size, local.rows[0].<(size)>]
}`,
	"attribute of a type": `
-- child/main.tf --
variable "zones" {
  type    = map(object({ disk = optional(object({ <[size]> = number })), size = string }))
  default = { a = { disk = { <(size)> = 1 }, size = "x" } }
}
resource "x_y" "z" {
  dynamic "zone" {
    for_each = var.zones
    content { size = zone.value.disk.<(size)> }
  }
}
-- child/a.tfvars --
zones = { size = { disk = { <(size)> = 1 } } }
-- main.tf --
module "m" {
  source = "./child"
  zones  = { for k in [] : k => { disk = { "<(size)>" = 1 } } }
}`,
	"key that a caller passes": `
-- child/main.tf --
variable "tags" {}
locals { a = var.tags.<(Name)> }
-- main.tf --
module "m" {
  source = "./child"
  tags   = { <[Name]> = "x" }
}`,
	"argument of a resource": `
resource "x_y" "z" {
  count = 1
  disk { <[size]> = 1 }
}
locals { a = x_y.z[0].disk[0].<(size)> }`,
	"loop variable": `
locals {
  a = { for /* v */ k, <[v]> in v : k => [<(v)>.x, [for v in <(v)> : v]] if <(v)> != null }
}`,
	"loop variable of a template": "-- t.tftpl --\n%{~ for <[v]> in all ~}${<(v)>}%{ endfor }${v}",
	"iterator": `
resource "x_y" "z" {
  dynamic "rule" {
    for_each = []
    iterator = <[r]>
    content { a = <(r)>.key }
  }
}`,
	"template variable": `
-- main.tf --
variable "kind" {}
locals {
  paths = { a = "${path.module}/t/a.sh", b = "${path.module}/t/b.sh" }
  one   = templatefile(local.paths[var.kind], merge({ <[name]> = 1 }, {}))
  two   = templatefile("other.sh", { name = 2 })
}
-- t/a.sh --
echo ${<(name)>} $${name}
-- other.sh --
echo ${name}`,
	"provider": `
provider "aws" {}
provider "aws" { alias = "<[west]>" }
resource "aws_vpc" "a" { provider = aws.<(west)> }
module "m" { providers = { aws.west = aws.<(west)> } }`,
	"run":                           "-- a.tftest.hcl --\nrun \"<[a]>\" {}\nrun \"b\" {\n  variables { x = run.<(a)>.id }\n}",
	"local of another kind of file": "-- terragrunt.hcl --\nlocals { <[a]> = 1 }\ninputs = { a = local.<(a)> }\n-- main.tf --\nlocals { a = local.a }",
	"output of a stack in jsonencode": `
resource "aws_cloudformation_stack" "s" { template_body = jsonencode({ Outputs = { <[Arn]> = {} } }) }
locals { a = aws_cloudformation_stack.s.outputs.<(Arn)> }`,
}
