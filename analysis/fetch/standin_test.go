package fetch_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/workspace"
)

// worldVariable holds the directory of the [world]. With it set at the start, the test binary stands in for Terraform.
const worldVariable = "HCL_LS_TEST_WORLD"

func TestMain(m *testing.M) {
	world := os.Getenv(worldVariable)
	if world == "" {
		os.Exit(m.Run())
	}
	record(world, "run "+os.Args[1])
	dir, _ := os.Getwd()
	s := standIn{world, dir}
	var err error
	switch os.Args[1] {
	case "get":
		err = s.get(dir, "")
	case "init":
		err = s.install()
	case "providers":
		err = s.printSchemas()
	case "validate":
		err = s.validate()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// standIn does what the tests need of Terraform. With -real, the same tests show that it does so faithfully.
type standIn struct{ world, root string }

func (s standIn) get(dir, callerKey string) error {
	var failures []error
	for _, call := range workspace.New(workspace.Options{}).Module(dir).Calls {
		key, source := workspace.CallKey(callerKey, call), workspace.SourceOf(call)
		callee := filepath.Join(dir, source.Address)
		if !workspace.IsLocal(source.Address) {
			var err error
			if callee, err = s.download(key, source); err != nil {
				const format = "\nError: Failed to download module\n\n  on main.tf line 1:\n   1: module %q {\n\nerror downloading '%s': %w"
				failures = append(failures, fmt.Errorf(format, key, source.Address, err))
				continue
			}
		}
		relative, _ := filepath.Rel(s.root, callee)
		fmt.Printf("- %s in %s\n", key, relative)
		failures = append(failures, s.get(callee, key))
	}
	return errors.Join(failures...)
}

// download returns the module's directory.
func (s standIn) download(key string, source workspace.Source) (string, error) {
	whole, subdir := source.Split()
	from, _, _ := strings.Cut(strings.TrimPrefix(whole.Address, "git::file://"), "?")
	refs := "1 refs/remotes/origin/main\n1 refs/tags/v1\n"
	if name, ok := strings.CutPrefix(strings.TrimSuffix(whole.Address, "/aws"), "registry.test/acme/"); ok {
		allowed := schema.AllowedVersions(versionsOf(s.world, name), []string{source.Version})
		if len(allowed) == 0 {
			return "", errors.New("no such version")
		}
		from = filepath.Join(s.world, "registry", name, allowed[0])
		s.downloadOnce(name + " " + allowed[0])
		fmt.Printf("Downloading %s %s for %s...\n", whole.Address, allowed[0], key)
	} else {
		fmt.Printf("Downloading %s for %s...\n", whole.Address, key)
	}
	top := filepath.Join(s.root, ".terraform", "modules", key)
	if err := os.CopyFS(top, os.DirFS(from)); err != nil {
		return "", err
	}
	_, err := os.Stat(filepath.Join(top, subdir))
	return filepath.Join(top, subdir), errors.Join(err, os.Mkdir(filepath.Join(top, ".git"), 0o700),
		os.WriteFile(filepath.Join(top, ".git", "packed-refs"), []byte(refs), 0o600))
}

var downloaded []string

// downloadOnce is as Terraform, which copies a package that it has got in the same run.
func (s standIn) downloadOnce(name string) {
	if !slices.Contains(downloaded, name) {
		downloaded = append(downloaded, name)
		record(s.world, "download "+name)
	}
}

const helmLock = "provider \"registry.terraform.io/hashicorp/helm\" {\n  version = \"2.16.1\"\n}\n"

func (s standIn) install() error {
	for _, required := range workspace.New(workspace.Options{}).Module(s.root).RequiredProviders() {
		if required.Source != "hashicorp/helm" || len(schema.AllowedVersions([]string{"2.16.1"}, required.Constraints)) == 0 {
			return errors.New("Error: Failed to query available provider packages\n\nCould not retrieve the list of available versions for provider " + required.Source)
		}
	}
	return os.WriteFile(schema.LockFile, []byte(helmLock), 0o600)
}

func (s standIn) printSchemas() error {
	if text, _ := os.ReadFile("main.tf"); strings.Contains(string(text), "backend") {
		return errors.New("Error: Backend initialization required\n\nhunter2")
	}
	fmt.Println(`{"format_version": "1.0", "provider_schemas": {"registry.terraform.io/hashicorp/helm": {"resource_schemas": {"helm_release":
		{"block": {"attributes": {"name": {"type": "string", "required": true}, "chart": {"type": "string", "required": true}}}}}}}}`)
	return nil
}

var releaseName = regexp.MustCompile(`name = (?:"(.*)"|(format.*))`)

// validate refuses a release's name of more than 53 characters. The miner writes a very long one with format.
func (s standIn) validate() error {
	files, _ := filepath.Glob("*.tf")
	var diagnostics []any
	for _, file := range files {
		text, _ := os.ReadFile(file)
		match := releaseName.FindSubmatch(text)
		if match == nil || len(match[1]) <= 53 && match[2] == nil {
			continue
		}
		line := 1 + bytes.Count(text[:bytes.Index(text, match[0])], []byte("\n"))
		diagnostics = append(diagnostics, map[string]any{
			"severity": "error", "summary": "expected length of name to be in the range (0 - 53)",
			"range": map[string]any{"filename": file, "start": map[string]int{"line": line}},
		})
	}
	return json.NewEncoder(os.Stdout).Encode(map[string]any{"diagnostics": diagnostics})
}
