package schema

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
)

const cloudLock = `# Maintained by "terraform init".
provider "example.com/acme/cloud" {
  version     = "1.2.3"
  constraints = "~> 1.0"
  hashes = [
    "h1:a",
    "zh:b",
  ]
}
`

var cloudLocked = Locked{"1.2.3", []string{"h1:a", "zh:b"}}

func TestParseLock(t *testing.T) {
	for _, text := range []string{
		cloudLock,
		"\uFEFF" + strings.ReplaceAll(cloudLock, "\n", "\r\n"),
		"provider \"broken/one\" {\n  hashes = [\"h1:c\",\n" + cloudLock,
		"<<<<<<< HEAD\n" + cloudLock + "=======\n>>>>>>> other\n",
		cloudLock + strings.Repeat("[", 100_000),
	} {
		if got := ParseLock([]byte(text)); !reflect.DeepEqual(got, Lock{cloudSource: cloudLocked}) {
			t.Errorf("ParseLock(%.60q) = %v", text, got)
		}
	}
}

// The verdicts on single terms are those of `terraform init`.
func TestAllowed(t *testing.T) {
	p := &Provider{Version: "3.3.0"}
	for constraint, want := range map[string]bool{
		"~> 2": false, "~> 3": true, "~> 3.2": true, "~> 3.2.0": false, "~>3.3.0": true,
		"3.3": true, ">= 3.0.0-beta": true, ">= 3,": false,
		">= 3, != 3.3.0": false, ">= 3, < 4": true, "": true,
	} {
		if got := p.Allowed([]string{">= 1", constraint}); got != want {
			t.Errorf("Allowed(%q) = %t", constraint, got)
		}
	}
	if (&Provider{}).Allowed([]string{">= 1"}) {
		t.Error("a constraint allowed a version that is not known")
	}
}

// initialised returns a root module, and a script that stands in for Terraform.
func initialised(t *testing.T, script string) (program, root string) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in is a shell script")
	}
	program, root = filepath.Join(t.TempDir(), "terraform"), t.TempDir()
	if err := errors.Join(
		os.WriteFile(program, []byte("#!/bin/sh\n"+script), 0o755),
		os.WriteFile(filepath.Join(root, LockFile), []byte(cloudLock), 0o644),
		os.WriteFile(filepath.Join(root, "schemas.json"), cloudJSON(t), 0o644),
	); err != nil {
		t.Fatal(err)
	}
	return program, root
}

func TestCache(t *testing.T) {
	program, root := initialised(t, `[ "$1 $2 $3" = "providers schema -json" ] && cat schemas.json`)
	cache := Cache{filepath.Join(t.TempDir(), "new")}
	load := func() {
		t.Helper()
		if cache.Get(cloudSource, cloudLocked) != nil {
			t.Fatal("found an entry before loading")
		}
		providers, err := cache.Load(t.Context(), program, root)
		if err != nil || len(providers) != 1 || providers[0].Version != "1.2.3" {
			t.Fatalf("Load gave %v, %v", providers, err)
		}
		p := cache.Get("example.com/Acme/cloud", Locked{"1.2.3", []string{"zh:b", "h1:a"}})
		if p == nil || outline(p) != cloudOutline {
			t.Fatal("the entry is not the schema that was loaded")
		}
	}
	load()
	for _, other := range []Locked{{"1.2.4", cloudLocked.Hashes}, {"1.2.3", []string{"h1:other"}}} {
		if cache.Get(cloudSource, other) != nil {
			t.Errorf("found an entry for %v", other)
		}
	}
	path := cache.path(cloudSource, cloudLocked)
	entry, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	entry[len(entry)/2] ^= 1
	for _, damaged := range [][]byte{entry, entry[:len(entry)/2], nil} {
		if err := os.WriteFile(path, damaged, 0o644); err != nil {
			t.Fatal(err)
		}
		load()
	}
}

func TestLoadErrors(t *testing.T) {
	failing, root := initialised(t, `printf '\nError: Required plugins are not installed\n\nhunter2\n' >&2; exit 1`)
	babbling, _ := initialised(t, "echo hello")
	cache := Cache{t.TempDir()}
	for _, c := range []struct{ program, root, want string }{
		{failing, t.TempDir(), "is not initialised"},
		{filepath.Join(root, "absent"), root, "cannot find the program"},
		{failing, root, `"Required plugins are not installed"`},
		{babbling, root, "cannot read what"},
	} {
		_, err := cache.Load(t.Context(), c.program, c.root)
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := cache.Load(ctx, failing, root); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled load gave %v", err)
	}
}
