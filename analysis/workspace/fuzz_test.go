package workspace

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/vfs"
)

const fuzzedModule = `
variable "a" { type = list(string) }
resource "terraform_data" "a" {}
provider "aws" {}
module "m" {
  source  = "acme/vpc/aws"
  version = "~> 1.0"
}
`

// checkEnvironments loads the environments of the module in dir, with some files beside it. Two loads must agree.
func checkEnvironments(t *testing.T, dir string, texts map[string]string) {
	files := map[string][]byte{filepath.Join(dir, "main.tf"): []byte(fuzzedModule)}
	for name, text := range texts {
		files[filepath.Join(dir, name)] = []byte(text)
	}
	load := func() (hash digest.Hash) {
		w := New(Options{Folders: []string{dir}, FS: vfs.Overlay{Base: vfs.Disk, Files: files}})
		if file := w.Project(dir).File; file != nil {
			hash = hash.Int(len(w.ProjectFaults(file)))
		}
		for _, id := range w.EnvironmentsOf(dir) {
			e := w.Environment(id)
			hash = hash.Mix(e.Hash()).Int(len(e.Faults)).Int(len(e.Root.Needs()))
			if input := e.InputFor("a"); input != nil && e.Root.Top().Variable("a") != nil {
				input.ValueFor(e.Root.Top().Variable("a").Decl)
			}
		}
		return hash
	}
	if first, second := load(), load(); first != second {
		t.Error("the same files give other environments")
	}
}

func FuzzProjectFile(f *testing.F) {
	f.Add(`var_files = ["a.tfvars"]
state    = "a.tfstate"
dialect  = "opentofu"
skip     = ["{a,b}/**", "[a-z]"]
severity = { unused = "off" }
`)
	f.Add(`environments {
  roots     = ["."]
  names     = [for path in fileset(".", "*.tfvars") : "${root.name}-${path}"]
  var_files = ["a.tfvars", name]
  vars      = { a = [root.path] }
  workspace = upper(name)
  state     = null
  env       = { A = file("a.tfvars") }
}
`)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		checkEnvironments(t, dir, map[string]string{".hcl-ls.hcl": text, "a.tfvars": `a = ["b"]`})
	})
}

func FuzzUnit(f *testing.F) {
	f.Add(`include "root" {
  path           = "root.hcl"
  expose         = true
  merge_strategy = "deep"
}
locals { read = read_terragrunt_config("root.hcl", {}) }
dependency "d" {
  config_path  = "../d"
  mock_outputs = { id = 1 }
}
dependencies { paths = ["."] }
inputs = merge(local.read.inputs, { a = [dependency.d.outputs.id, include.root.locals.b, feature.f.value] })
`, `locals { b = get_env("B", path_relative_to_include()) }
feature "f" { default = values }
terraform {
  source = local.b == "" ? "." : "tfr:///acme/vpc/aws?version=1.0.0"
  extra_arguments "e" {
    commands  = ["plan"]
    arguments = ["-var", "a=[]", "-var-file=a.tfvars"]
    env_vars  = { TF_VAR_b = run_cmd("b") }
  }
}
remote_state {
  backend = "s3"
  config  = { key = local.b }
}
generate "g" {
  path     = "g.tf"
  contents = "%{ if run_cmd() }locals { c = \"${local.b}\" }%{ endif }"
}
inputs = { a = ["b"] }
`)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, unit, root string) {
		checkEnvironments(t, dir, map[string]string{"terragrunt.hcl": unit, "root.hcl": root})
	})
}

func FuzzWhatInitWrites(f *testing.F) {
	const lock = "provider \"registry.terraform.io/hashicorp/aws\" {\n  version = \"5.1.0\"\n  hashes = [\"h1:a\"]\n}\n"
	f.Add(lock, `{"Modules": [{"Key": "", "Dir": "."}, {"Key": "m", "Source": "acme/vpc/aws//a", "Version": "1.0.0", "Dir": ".terraform/modules/m/a"}]}`)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, lock, manifest string) {
		checkEnvironments(t, dir, map[string]string{".terraform.lock.hcl": lock, ".terraform": "", ".terraform/modules/modules.json": manifest})
	})
}

func FuzzSource(f *testing.F) {
	f.Add("acme/vpc/aws//modules/a", "~> 1.0")
	f.Add("git::https://example.com/vpc.git//a?ref=v1&depth=1", "")
	f.Add("git@github.com:acme/vpc/sub", "")
	f.Add("tfr:///acme/vpc/aws?version=1.0.0", "")
	f.Fuzz(func(t *testing.T, address, constraint string) {
		source := sourceOfUnit(address)
		source.Version = constraint
		source.Moves("")
		source.IsExact()
		entry := NewCacheEntry(source, "1.0.0", time.Time{})
		if parsed, _ := ParseCacheEntry(entry.Name()); parsed != entry || filepath.Base(entry.Name()) != entry.Name() {
			t.Errorf("%q is no name of an entry", entry.Name())
		}
		withPassword := Source{Address: "git::https://me:canary@" + address}
		if shown := withPassword.String(); strings.Count(shown, "canary") > strings.Count(address, "canary") {
			t.Errorf("%q shows the password", shown)
		}
	})
}
