package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"hcl-ls/analysis/schema"
)

// An installation is a provider that Terraform has installed in a root module of its own.
type installation struct {
	dir    string
	binary string // empty for the built-in provider
	schema *schema.Provider
}

// install writes a root module for the target in dir, which is absolute, and initialises it.
func install(t target, dir string, m *mock) (*installation, error) {
	requirement := fmt.Sprintf("source = %q, version = %q", t.source, t.version)
	if t.source == schema.Builtin {
		requirement = `source = "terraform.io/builtin/terraform"`
	}
	err := writeFile(filepath.Join(dir, "main.tf"), "terraform {\n  required_providers {\n    probed = { "+requirement+" }\n  }\n}\n")
	for name, text := range t.files {
		err = errors.Join(err, writeFile(filepath.Join(dir, name), text))
	}
	if err != nil {
		return nil, err
	}
	text, err := kept(filepath.Join(dir, "schema.json"), func() ([]byte, error) {
		// Only this step has the maintainer's environment, which says where providers come from.
		if _, err := terraform(dir, os.Environ(), "init", "-no-color", "-input=false"); err != nil {
			return nil, err
		}
		return terraform(dir, m.environment(dir), "providers", "schema", "-json")
	})
	if err != nil {
		return nil, err
	}
	providers, err := schema.Parse(text)
	if err != nil {
		return nil, err
	}
	if len(providers) != 1 {
		return nil, errors.New("terraform gave no schema for it")
	}
	providers[0].Version = t.version
	installed := &installation{dir: dir, schema: providers[0]}
	binaries, err := filepath.Glob(filepath.Join(dir, ".terraform", "providers", "*", t.source, t.version, "*", "terraform-provider-*"))
	if len(binaries) > 0 {
		installed.binary = binaries[0]
	}
	return installed, err
}

func terraform(dir string, env []string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.Command("terraform", args...)
	cmd.Dir = dir
	cmd.Env = env
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("terraform %s: %w\n%s", args[0], err, &stderr)
	}
	return out, nil
}

// kept returns the file at path if an earlier run has left it, and else fills it with what compute returns.
func kept(path string, compute func() ([]byte, error)) ([]byte, error) {
	if text, err := os.ReadFile(path); err == nil {
		return text, nil
	}
	text, err := compute()
	if err != nil {
		return nil, err
	}
	return text, writeFile(path, string(text))
}

func writeFile(path, text string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return atomic.WriteFile(path, strings.NewReader(text))
}
