package main

import (
	"os"
	"strings"
	"testing"

	"hcl-ls/internal/fixture"
	"hcl-ls/internal/version"
)

func TestDemo(t *testing.T) {
	t.Chdir("../..")
	out, _, status := execute(t, "check", "testdata/demo")
	readme, err := os.ReadFile("README.md")
	if status != 1 || err != nil || !strings.Contains(string(readme), out) {
		t.Errorf("exit %d (%v). The README should show:\n%s", status, err, out)
	}
}

func TestVersion(t *testing.T) {
	if out, _, status := execute(t, "--version"); status != 0 || out != "hcl-ls "+version.Number+"\n" {
		t.Errorf("exit %d with %q", status, out)
	}
}

func TestCannotRun(t *testing.T) {
	f := fixture.New(t, `
-- main.tf --
variable "a" {}
-- broken.tfvars --
a = (
-- broken.json --
{"provider_schemas":
-- old.tfstate --
{"version": 3}
-- empty/note.txt --
`)
	t.Chdir(f.Dir)
	for args, want := range map[string]string{
		"check --colour":                  "unknown flag",
		"check --format xml":              "--format",
		"check nowhere":                   "nowhere: no such file",
		"check --var-file nowhere":        "nowhere: no such file",
		"check --var-file broken.tfvars":  "broken.tfvars:",
		"check --var hunter2":             "NAME=VALUE",
		"values --var b=1":                "a variable b",
		"values --schema broken.json":     "broken.json",
		"values --state old.tfstate":      "version",
		"values empty":                    "no .tf file",
		"explain":                         "arg",
		"explain 1 --dialect cloudformat": "--dialect",
	} {
		out, message, status := execute(t, strings.Fields(args)...)
		if status != 2 || out != "" || !strings.Contains(message, want) || strings.Count(message, "\n") != 1 || strings.Contains(message, "hunter2") {
			t.Errorf("%s: exit %d, %q", args, status, message)
		}
	}
}

func TestInputsInOrder(t *testing.T) {
	f := fixture.New(t, `
-- main.tf --
variable "a" { default = "default" }
variable "b" { default = "default" }
variable "c" { default = "default" }
variable "d" { default = "default" }
variable "e" { type = list(number) }
-- terraform.tfvars --
b = "tfvars"
c = "tfvars"
d = "tfvars"
-- a.auto.tfvars.json --
{"c": "auto", "d": "auto"}
-- prod.settings --
d = "file"
e = [1]
`)
	out, _, _ := execute(t, "explain", `join(" ", [var.a, var.b, var.c, var.d, sum(var.e)])`, f.Dir, "--var-file", f.Join("prod.settings"), "--var", "e=[2, 3]")
	if !strings.Contains(out, `"default tfvars auto file 5"`) {
		t.Error(out)
	}
}

func TestFilesOutsideAreNotRead(t *testing.T) {
	f := fixture.New(t, `
-- runner/credentials.txt --
canary
-- repo/.git/config.txt --
canary
-- repo/main.tf --
output "up" { value = file("../runner/credentials.txt") }
output "git" { value = file(".git/config.txt") }
output "link" { value = file("link/credentials.txt") }
output "listed" { value = fileset("..", "**") }
output "exists" { value = fileexists("../runner/credentials.txt") }
-- repo/.hcl-ls.hcl --
var_files = ["../runner/credentials.txt"]
`)
	for link, target := range map[string]string{"repo/link": "runner", "repo/linked.tf": "runner/credentials.txt"} {
		if err := os.Symlink(f.Join(target), f.Join(link)); err != nil {
			t.Skip(err)
		}
	}
	for name, got := range executeJSON[struct{ Outputs map[string]output }](t, "values", f.Join("repo")).Outputs {
		if got.State[0] != "plan" {
			t.Errorf("%s is %s", name, got.State)
		}
	}
	if out, _, status := execute(t, "check", f.Join("repo")); status != 0 || strings.Contains(out, "canary") || !strings.Contains(out, "outside the workspace") {
		t.Errorf("exit %d:\n%s", status, out)
	}
}

func TestSARIF(t *testing.T) {
	t.Chdir("../..")
	out, _, _ := execute(t, "check", "--format", "sarif", "testdata/demo")
	for _, want := range []string{`"version":"2.1.0"`, `"ruleId":"unknown-count"`, `"level":"error"`, `"uri":"testdata/demo/search/main.tf"`, `"startLine":8`, `"relatedLocations":[{"id":0`} {
		if !strings.Contains(out, want) {
			t.Errorf("%s is not in %s", want, out)
		}
	}
}

func TestLimits(t *testing.T) {
	for name, expression := range map[string]string{
		"nested brackets": strings.Repeat("[", 2000) + strings.Repeat("]", 2000),
		"million steps":   "[for a in range(1000) : [for b in range(1000) : 1 if a + b + a + b < 0]]",
		"a number":        `"n${1e600000000}"`,
		"2 to the power":  `tolist([{ for k, v in { a = "1e600000000" } : k => v + 1 }])`,
		"too large":       `format("%9000000000s", "a")`,
	} {
		f := fixture.New(t, "output \"rough\" { value = "+expression+" }\noutput \"rest\" { value = 1 + 1 }\n")
		if found := diagnose(t, f); len(found) != 1 || found[0].Code != "limit" || found[0].Severity != "warning" || !strings.Contains(found[0].Message, name) {
			t.Errorf("%s: %+v", name, found)
		}
		compareOutputs(t, f, map[string]output{"rest": {State: oneOf{"known"}, Value: new(any(2.0))}})
	}
}
