package diagnostics

import (
	"slices"
	"strings"
	"testing"

	"hcl-ls/internal/fixture"
)

func TestRefusedValueLeadsToWhereItIsWritten(t *testing.T) {
	f := fixture.New(t, `
-- main.tf --
variable "stage" {}
locals {
  names = {
    short = "web"
    long  = "payments-${var.stage}"
  }
}
module "lb" {
  source = "./lb"
  name   = local.names.long
}
-- terraform.tfvars --
stage = "production-eu"
-- lb/main.tf --
variable "name" {}
variable "suffix" { default = "public-ingress" }
resource "aws_lb_target_group" "this" {
  name = "${var.name}-${var.suffix}"
}
`)
	s := f.Snapshot()
	found, err := Check(t.Context(), s, s.Dirs(f.Dir), nil)
	if err != nil || len(found) != 1 {
		t.Fatalf("got %v and %d diagnostics, want one", err, len(found))
	}
	got := []string{strings.Split(found[0].Message, ". ")[0]}
	for _, related := range found[0].Related {
		got = append(got, related.Message+": "+related.At.Text())
	}
	want := []string{
		"name has 37 characters, and the limit is 32",
		"var.name, passed by module.lb: local.names.long",
		`local.names: "payments-${var.stage}"`,
		`var.stage, which is set here: "production-eu"`,
		`var.suffix, which has this default: "public-ingress"`,
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}
