package main

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"hcl-ls/internal/fixture"
)

func TestNeverPassesForLackOfLooking(t *testing.T) {
	enter(t, `
-- app/main.tf --
variable "stage" {}
-- app/.terraform/modules/m/main.tf --
-- docs/note.txt --
-- old/main.tf --
broken {
-- .git/HEAD.txt --
-- .hcl-ls.hcl --
skip = ["old"]
`)
	for args, want := range map[string]string{
		"check docs":                   "no .tf file or other HCL under docs",
		"check app docs":               "no .tf file or other HCL under docs",
		"check docs/note.txt":          "no HCL file",
		"check app/.terraform/modules": "downloaded",
		"fix docs":                     "no .tf file",
		"check --var stag=prod":        "a variable stag; did you mean stage?",
		"explain 1 app --var stag=x":   "a variable stag",
	} {
		if _, message, status := execute(t, strings.Fields(args)...); status != 2 || !strings.Contains(message, want) {
			t.Errorf("%s: exit %d, %q", args, status, message)
		}
	}
	if _, message, status := execute(t, "check", "old"); status != 0 || !strings.Contains(message, "skips it") {
		t.Errorf("a skipped path: exit %d, %q", status, message)
	}
	if _, message, status := execute(t, "check", "--var", "stage=prod"); status != 0 || message != "" {
		t.Errorf("a declared variable: exit %d, %q", status, message)
	}
}

func TestVariableFileThatNoRootHas(t *testing.T) {
	enter(t, `
-- a/main.tf --
-- b/main.tf --
-- b/prod.tfvars --
-- .git/HEAD.txt --
-- .hcl-ls.hcl --
skip      = []
var_files = ["prod.tfvars", "prd.tfvars"]
`)
	for _, path := range []string{".", "a", "a/main.tf"} {
		out, _, _ := execute(t, "check", path)
		if !strings.HasPrefix(out, ".hcl-ls.hcl:2:1: warning: ") || !strings.Contains(out, "prd.tfvars does not exist") || !strings.Contains(out, "1 warning") {
			t.Errorf("check %s:\n%s", path, out)
		}
	}
}

func TestLastFlagWins(t *testing.T) {
	enter(t, "-- main.tf --\nvariable \"a\" {}\n-- one.tfvars --\na = \"one\"\n-- none.tfvars --\n-- terraform.tfvars --\na = \"auto\"\n")
	for flags, want := range map[string]string{
		"--var a=flag --var-file one.tfvars":                        "one",
		"--var-file one.tfvars --var a=flag":                        "flag",
		"--var-file one.tfvars --var a=flag --var-file none.tfvars": "flag",
		"--var a=flag --var-file none.tfvars":                       "flag",
	} {
		if out, _, _ := execute(t, strings.Fields("explain var.a "+flags)...); !strings.Contains(out, `"`+want+`"`) {
			t.Errorf("%s:\n%s", flags, out)
		}
	}
}

// piped returns the path of a pipe that gives a text once.
func piped(t *testing.T, text string) string {
	reader, writer, err := os.Pipe()
	if err != nil || runtime.GOOS == "windows" {
		t.Skip("no pipe has a path here")
	}
	t.Cleanup(func() { _ = reader.Close() })
	fmt.Fprint(writer, text)
	_ = writer.Close()
	return fmt.Sprint("/dev/fd/", reader.Fd())
}

func TestPipes(t *testing.T) {
	f := fixture.New(t, "variable \"a\" {}\nresource \"terraform_data\" \"a\" {}\noutput \"o\" { value = \"${var.a} ${terraform_data.a.id}\" }\n")
	const state = `{"version": 4, "resources": [{"mode": "managed", "type": "terraform_data", "name": "a", "instances": [{"attributes": {"id": "state"}}]}]}`
	out, message, _ := execute(t, "values", f.Dir, "--state", piped(t, state), "--var-file", piped(t, `a = "file"`))
	if !strings.Contains(out, `"file state"`) {
		t.Error(out, message)
	}
	if _, message, status := execute(t, "check", f.Dir, "--state", piped(t, "")); status != 2 || !strings.Contains(message, "nothing came") {
		t.Errorf("an empty pipe: exit %d, %q", status, message)
	}
}

func TestOrdinarySizesAreBelowTheLimits(t *testing.T) {
	f := fixture.New(t, `
resource "terraform_data" "user" {
  for_each = jsondecode(file("users.json"))
  input    = each.value.email
}
resource "terraform_data" "code" { input = filebase64sha256("code.zip") }
resource "terraform_data" "big" {
  input            = filebase64("code.zip")
  triggers_replace = {}["missing"]
}
`)
	var users strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&users, `"u%d": {"email": "x"},`, i)
	}
	f.Write(t, "users.json", "{"+users.String()+`"z": {"emial": "x"}}`)
	f.Write(t, "code.zip", strings.Repeat("z", 17<<20))
	var got []string
	for _, d := range diagnose(t, f) {
		got = append(got, fmt.Sprint(d.Line, " ", d.Severity, " ", d.Code))
	}
	if want := "[4 error unknown-key 8 warning limit 9 error unknown-key]"; fmt.Sprint(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
