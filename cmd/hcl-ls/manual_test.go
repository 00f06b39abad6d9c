package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hcl-ls/internal/fixture"
)

// enterGuide copies a directory of this repository into a new one that has committed it, and enters that.
// It returns a function that fails unless page shows a command's output, up to the first occurrence of end.
func enterGuide(t *testing.T, page, dir string) func(command, end string) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("../../docs", page))
	if err != nil {
		t.Fatal(err)
	}
	copied := fixture.New(t, "-- .gitignore --\n").Dir
	if err := os.CopyFS(copied, os.DirFS(filepath.Join("../..", dir))); err != nil {
		t.Fatal(err)
	}
	t.Chdir(copied)
	git(t, "init", "-b", "main")
	commit(t)
	return func(command, end string) {
		t.Helper()
		out, messages, _ := execute(t, strings.Fields(command)...)
		shown, _, ended := strings.Cut(out, end)
		if !ended || !strings.Contains(string(text), shown) {
			t.Errorf("%s does not show what %s prints:\n%s%s", page, command, out, messages)
		}
	}
}

func TestGuideToSetUp(t *testing.T) {
	shows := enterGuide(t, "setup.md", "testdata/demo-environments")
	shows("environments", "2 environments")
	if err := os.Remove(".hcl-ls.hcl"); err != nil {
		t.Fatal(err)
	}
	shows("check", "    31 |")
}

func TestGuideToUnknownCount(t *testing.T) {
	shows := enterGuide(t, "unknown-count.md", "testdata/demo")
	shows("explain var.encryption_key search", "service-managed.")
}

func TestGuideToChanges(t *testing.T) {
	shows := enterGuide(t, "changes.md", "editors/testdata/deployed")
	if err := os.WriteFile("envs/prod.tfvars", []byte("engine = \"postgres\"\nstage  = \"prod\"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	shows("diff", "This assumes")
}
