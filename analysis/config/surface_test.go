package config

import (
	"strings"
	"testing"

	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/syntax"
)

func TestSurface(t *testing.T) {
	const text = `
variable "a" {}
variable "b" {}
locals { name = "${var.a}-x" }
resource "aws_vpc" "other" {}
resource "aws_vpc" "this" {
  tags = { Name = local.name }
}
output "id" { value = aws_vpc.this.id }
`
	moduleOf := func(text string) *Module {
		return NewModule("/m", []*syntax.File{syntax.NewFile("/m/main.tf", text, nil)}, dialect.Terraform)
	}
	for _, edit := range []struct {
		from, to  string
		isVisible bool
	}{
		{"-x", "-y", false},
		{"Name =", "Title =", false},
		{"locals {", "locals { unused = var.b }\nlocals {", false},
		{"var.a}", "var.b}", true},
		{"  tags", "  depends_on = [aws_vpc.other]\n  tags", true},
		{"  tags", "  provider = aws.west\n  tags", true},
		{`"b" {}`, `"b" { default = 1 }`, true},
		{`output "id"`, `output "arn"`, true},
	} {
		edited := moduleOf(strings.Replace(text, edit.from, edit.to, 1))
		if differs := edited.Surface() != moduleOf(text).Surface(); differs != edit.isVisible {
			t.Errorf("after %q becomes %q, the surface differs: %v", edit.from, edit.to, differs)
		}
	}
}
