package main

import (
	"strings"
	"testing"
)

func TestFailOn(t *testing.T) {
	enter(t, `
-- hint/main.tf --
variable "a" {}
-- warning/main.tf --
output "o" { value = file("gone.txt") }
-- warning/other.tf --
-- error/main.tf --
output "o" { value = var.nope }
`)
	for args, want := range map[string]int{
		"hint --fail-on warning --hints":           0,
		"warning":                                  0,
		"warning --fail-on error":                  0,
		"warning --fail-on warning":                1,
		"warning --fail-on warning --format sarif": 1,
		"warning/other.tf --fail-on warning":       1,
		"error":                                    1,
		"error --fail-on warning":                  1,
		"error --fail-on hint":                     2,
	} {
		if out, message, status := execute(t, strings.Fields("check "+args)...); status != want {
			t.Errorf("%s: exit %d: %s%s", args, status, out, message)
		}
	}
}

func TestOnlyTextLeavesOutHints(t *testing.T) {
	enter(t, `variable "spare" {}`)
	for args, want := range map[string]bool{"": false, "--hints": true, "--format json": true, "--format sarif": true} {
		if out, _, _ := execute(t, strings.Fields("check "+args)...); strings.Contains(out, "var.spare") != want {
			t.Errorf("%s: %s", args, out)
		}
	}
}

func TestComputedSourceUsesItsLocal(t *testing.T) {
	enter(t, `
-- main.tofu --
locals {
  modules = "./modules"
  spare   = 1
}
module "m" { source = "${local.modules}/m" }
-- modules/m/main.tf --
output "o" { value = var.nope }
`)
	wantPrinted(t, "check --hints", 1, "local.spare is not used", "1 error, 0 warnings, 1 hint")
}
