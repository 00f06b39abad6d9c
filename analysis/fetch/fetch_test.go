package fetch_test

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"hcl-ls/analysis/fetch"
)

const modules = `
-- registry/vpc/1.0.0/main.tf --
variable "cidr" {}
-- registry/vpc/1.1.0/main.tf --
variable "cidr" {}
module "label" {
  source  = "registry.test/acme/label/aws"
  version = "0.1.0"
}
-- registry/vpc/1.1.0/modules/peer/main.tf --
module "tags" { source = "git::file://WORLD/git/tags?ref=v1" }
-- registry/label/0.1.0/main.tf --
output "id" { value = "label" }
-- git/tags/main.tf --
output "tags" { value = {} }
-- repo/a/main.tf --
module "vpc" {
  source  = "registry.test/acme/vpc/aws"
  version = "~> 1.0"
  cidr    = "10.0.0.0/16"
}
module "label" {
  source  = "registry.test/acme/label/aws"
  version = "0.1.0"
}
-- repo/b/main.tf --
terraform {
  backend "s3" {}
}
module "network" { source = "../network" }
module "peer" {
  source  = "registry.test/acme/vpc/aws//modules/peer"
  version = "~> 1.0"
}
-- repo/network/main.tf --
module "vpc" {
  source  = "registry.test/acme/vpc/aws"
  version = "1.0.0"
  cdir    = "10.0.0.0/16"
}
`

var inModules = []string{
	"module git::file://WORLD/git/tags?ref=v1", "module registry.test/acme/label/aws 0.1.0",
	"module registry.test/acme/vpc/aws 1.0.0", "module registry.test/acme/vpc/aws 1.1.0",
}

var mistakesInModules = []string{"repo/network/main.tf:1 error*cidr", "repo/network/main.tf:4 error invalid-argument"}

// filesUnder returns the names of the files in a directory of the world.
func (w *world) filesUnder(dir string) []string {
	var names []string
	_ = filepath.WalkDir(w.Join(dir), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, w.Name(path))
		}
		return err
	})
	return names
}

func TestEachModuleOnce(t *testing.T) {
	w := newWorld(t, modules)
	// A git hook has these, and neither they nor the user's data directory may be written to.
	t.Setenv("GIT_INDEX_FILE", w.Join("repo/index"))
	t.Setenv("TF_DATA_DIR", w.Join("repo/data"))
	before := w.snapshot()
	expect(t, w.check(before))

	result := w.fetch()
	expect(t, w.names(result.Fetched), inModules...)
	expect(t, w.names(result.Failed))
	expect(t, w.events("download"), "label 0.1.0", "vpc 1.0.0", "vpc 1.1.0")
	expect(t, w.filesUnder("repo"), "a/main.tf", "b/main.tf", "network/main.tf")
	expect(t, w.filesUnder("cache/.scratch"))
	if all := strings.Join(w.filesUnder("cache"), " "); strings.Contains(all, ".git/") {
		t.Errorf("the cache has git's data: %s", all)
	}
	expect(t, w.check(before.WithChanges(w.options.ModuleCache)), mistakesInModules...)

	again := w.request()
	again.Program = "none-is-needed"
	expect(t, []string{w.run(again).Summary()}, "Nothing is missing.")
}

func TestOneFailureCostsOneItem(t *testing.T) {
	w := newWorld(t, modules+`
-- repo/c/main.tf --
module "private" { source = "git::http://deploy:hunter2@SERVER/private.git?ref=v1&sshkey=aHVudGVyMw==" }
module "typo" { source = "git::file://WORLD/git/wrapper//nowhere" }
module "wrapper" { source = "git::file://WORLD/git/wrapper" }
-- git/wrapper/main.tf --
module "gone" {
  source  = "registry.test/acme/label/aws"
  version = "9.0.0"
}
`)
	result := w.fetch()
	expect(t, w.names(result.Fetched), append([]string{inModules[0], "git/wrapper"}, inModules[1:]...)...)
	expect(t, w.names(result.Failed), "git/wrapper//nowhere", "module git::http://*/private.git?ref=v1", "label/aws 9.0.0")
	for _, item := range result.Failed {
		text := item.Name + ": " + item.Err.Error()
		t.Log(text)
		for _, unwanted := range []string{"hunter2", "deploy", "aHVudGVyMw", "main.tf", "\n"} {
			if strings.Contains(text, unwanted) {
				t.Errorf("%q is in %s", unwanted, text)
			}
		}
	}
}

func TestRefresh(t *testing.T) {
	w := newWorld(t, `
-- registry/vpc/1.0.0/main.tf --
-- git/tags/main.tf --
-- repo/main.tf --
module "vpc" {
  source  = "registry.test/acme/vpc/aws"
  version = "~> 1.0"
  added   = true
}
module "branch" {
  source = "git::file://WORLD/git/tags?ref=main"
  added  = true
}
`)
	w.fetch()
	stale := w.snapshot()
	expect(t, w.check(stale), ":4 warning*if init selects version 1.0.0 of registry.test/acme/vpc/aws", ":8 warning*?ref=main is still as it was downloaded")

	w.Write(t, "registry/vpc/1.1.0/main.tf", `variable "added" {}`)
	w.Write(t, "git/tags/main.tf", `variable "added" {}`)
	w.commit(w.Join("git/tags"))
	expect(t, w.names(w.fetch().Fetched))
	request := w.request()
	request.Refresh = true
	expect(t, w.names(w.run(request).Fetched), "git/tags?ref=main", "vpc/aws 1.1.0")
	expect(t, w.check(stale.WithOptions(w.options)))
	if entries, _ := os.ReadDir(w.options.ModuleCache); len(entries) != 3 {
		t.Errorf("the cache should hold two versions and one branch: %v", entries)
	}
}

func TestTwoAtOnce(t *testing.T) {
	w := newWorld(t, modules)
	var both sync.WaitGroup
	for range 2 {
		both.Go(func() {
			if result, err := fetch.Run(t.Context(), w.snapshot().Workspace, w.request()); err != nil || len(result.Failed) > 0 {
				t.Error(result.Failed, err)
			}
		})
	}
	both.Wait()
	expect(t, w.check(w.snapshot()), mistakesInModules...)
	expect(t, w.names(w.fetch().Fetched))
}

func TestInterruptedAndDamaged(t *testing.T) {
	w := newWorld(t, modules)
	ctx, cancel := context.WithCancel(t.Context())
	request := w.request()
	request.Started = func(string, int, int) { cancel() }
	if _, err := fetch.Run(ctx, w.snapshot().Workspace, request); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled fetch gave %v", err)
	}
	expect(t, w.names(w.fetch().Failed))
	expect(t, w.check(w.snapshot()), mistakesInModules...)

	code, _ := filepath.Glob(w.Join("cache/modules/vpc_1.0.0_*/code"))
	if len(code) != 1 || os.RemoveAll(code[0]) != nil {
		t.Fatal(code)
	}
	expect(t, w.check(w.snapshot()))
	expect(t, w.names(w.fetch().Fetched), "vpc/aws 1.0.0")
	expect(t, w.check(w.snapshot()), mistakesInModules...)
}

const release = `
resource "helm_release" "r" {
  name  = "r"
  chart = "r"
  chrat = "r"
}
`

const helmTwo = `
terraform {
  required_providers {
    helm = { source = "hashicorp/helm", version = "~> 2.16.0" }
  }
}
`

func TestProviders(t *testing.T) {
	w := newWorld(t, `
-- repo/locked/main.tf --`+release+`
-- repo/locked/.terraform.lock.hcl --
`+helmLock+`
-- repo/also-locked/main.tf --
provider "helm" {}
-- repo/also-locked/.terraform.lock.hcl --
`+strings.Replace(helmLock, "}", "  hashes = [\"h1:other\"]\n}", 1)+`
-- repo/unlocked/main.tf --
module "pinning" { source = "git::file://WORLD/git/pinning?ref=v1" }`+release+`
-- git/pinning/main.tf --`+helmTwo+`
-- repo/bundled/main.tf --
resource "random_pet" "p" {}
-- repo/absent/main.tf --
provider "nonesuch" {}
`)
	request := w.request()
	request.NoRules = true
	result := w.run(request)
	expect(t, w.names(result.Fetched), "git/pinning", "provider hashicorp/helm 2.16.1")
	expect(t, w.names(result.Failed), "provider hashicorp/nonesuch")
	t.Log(result.Failed[0].Err)
	if *realProgram == "" {
		expect(t, w.events("run"), "get", "init", "init", "providers")
	}
	expect(t, w.check(w.snapshot()), "repo/locked/main.tf:4 error invalid-argument", "repo/unlocked/main.tf:5 warning invalid-argument")
	expect(t, w.names(w.run(request).Fetched))
}

var longRelease = `
resource "helm_release" "r" {
  name  = "` + strings.Repeat("r", 54) + `"
  chart = "r"
}
`

func TestRules(t *testing.T) {
	w := newWorld(t, "-- repo/main.tf --"+longRelease+"-- repo/.terraform.lock.hcl --\n"+helmLock)
	request := w.request()
	request.NoRules = true
	w.run(request)
	if found := w.check(w.snapshot()); slices.ContainsFunc(found, func(line string) bool { return strings.Contains(line, " error ") }) {
		t.Errorf("without the rules of the locked version, got %q", found)
	}
	// The schema is there by now, and the rules are all that is missing.
	expect(t, w.names(w.fetch().Fetched), "provider hashicorp/helm")
	expect(t, w.check(w.snapshot()), "error invalid-value: name has 54 characters, and the limit is 53.")
	expect(t, w.names(w.fetch().Fetched))
}

func TestSchemasWithoutBackend(t *testing.T) {
	const backend = "terraform {\n  backend \"s3\" {}\n}"
	w := newWorld(t, "-- repo/main.tf --\n"+backend+helmTwo+release)
	load := func(program string) ([]string, error) {
		return fetch.LoadSchemas(t.Context(), w.snapshot().Workspace, w.Join("repo"), program)
	}
	_, err := load(w.program)
	expect(t, []string{err.Error()}, "is not initialised")

	install := exec.Command(w.program, "init", "-backend=false")
	install.Dir = w.Join("repo")
	if out, err := install.CombinedOutput(); err != nil {
		t.Fatalf("%s", out)
	}
	_, err = load(w.Join("absent"))
	expect(t, []string{err.Error()}, "cannot find the program")
	loaded, err := load(w.program)
	if err != nil {
		t.Fatal(err)
	}
	expect(t, loaded, "hashicorp/helm 2.16.1")
	expect(t, w.check(w.snapshot()), "error invalid-argument")
	w.Write(t, "repo/main.tf", backend+helmTwo+longRelease)
	expect(t, w.check(w.snapshot()), "error invalid-value")

	// The details of an error in the user's own root may quote a secret.
	w.Write(t, "repo/.terraform.lock.hcl", strings.Replace(helmLock, "helm", "other", 1))
	if _, err = load(w.program); err == nil || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("a provider that is not installed gave %v", err)
	}
}
