package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"hcl-ls/analysis/workspace"
)

// TestMain keeps what the user has fetched, and their data directory, out of the results.
func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "hcl-ls-home")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(home)
	userCache = func(options workspace.Options) workspace.Options {
		options.Cache.Dir = filepath.Join(home, "schemas")
		options.ModuleCache = filepath.Join(home, "modules")
		return options
	}
	_ = os.Unsetenv("TF_DATA_DIR")
	m.Run()
}

func TestFetchStatus(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in is a shell script")
	}
	enter(t, `
-- main.tf --
module "private" { source = "git::https://deploy:hunter2@example.com/private.git" }
-- data/modules/modules.json --
{"Modules": [{"Key": "private", "Source": "git::https://example.com/private.git", "Dir": "data/modules/private"}]}
-- data/modules/private/main.tf --
-- refuse.sh --
#!/bin/sh
printf 'Error: Failed to download module\n\nno access for deploy with hunter2\n' >&2
exit 1
`)
	if err := os.Chmod("refuse.sh", 0o755); err != nil {
		t.Fatal(err)
	}
	expect := func(program string, wantStatus int, want string) {
		t.Helper()
		out, messages, status := execute(t, "fetch", "--program", program)
		if all := out + messages; status != wantStatus || !strings.Contains(all, want) || strings.Contains(all, "hunter2") {
			t.Errorf("with %s: exit %d, %s", program, status, all)
		}
	}
	expect("./refuse.sh", 1, "module git::https://example.com/private.git, for main.tf\n        Failed to download module: no access")
	expect("./absent", 2, "cannot find the program")
	t.Setenv("TF_DATA_DIR", "data")
	expect("./absent", 0, "Nothing is missing.")
}
