package fetch_test

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"hcl-ls/analysis"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/plan"
	"hcl-ls/analysis/vfs"
	"hcl-ls/analysis/workspace"
)

// outputs returns the predicted plan of a root, as text.
func (w *world) outputs(s *analysis.Snapshot, root string) []string {
	w.t.Helper()
	predicted, err := plan.Predict(w.t.Context(), s, s.Shown(w.Join(root)))
	if err != nil {
		w.t.Fatal(err)
	}
	return []string{predicted.String()}
}

func TestCachedModuleReadsItsFiles(t *testing.T) {
	w := newWorld(t, `
-- git/app/motd.txt --
hello
-- git/app/modules/web/main.tf --
locals { unused = "${1}" }
module "inner" { source = "../inner" }
output "path" { value = path.module }
output "inner" { value = module.inner.path }
output "text" { value = trimspace(file("${path.module}/../../motd.txt")) }
output "files" { value = join(",", fileset(path.module, "*.tf")) }
-- git/app/modules/inner/main.tf --
output "path" { value = path.module }
-- repo/main.tf --
module "local" { source = "./local" }
output "all" { value = module.local.all }
-- repo/local/main.tf --
module "web" { source = "git::file://WORLD/git/app//modules/web?ref=v1" }
output "all" {
  value = join(" ", [module.web.path, module.web.inner, module.web.text, module.web.files, fileexists("${module.web.path}/main.tf")])
}
`)
	w.fetch()
	s := w.snapshot()
	expect(t, w.outputs(s, "repo"), `".terraform/modules/local.web/modules/web .terraform/modules/local.web/modules/inner hello main.tf true"`)
	expect(t, w.check(s))

	cached := s.Callee(s.Module(w.Join("repo/local")).Calls[0])
	if s.OriginOf(cached.Dir) != workspace.Cached || s.IsRoot(cached.Dir) {
		t.Errorf("%s is taken for the user's own", cached.Dir)
	}
	expect(t, s.Roots(filepath.Join(cached.Dir, "..", "inner")), w.Join("repo"))

	w.options.DataDir = "build/tf"
	expect(t, w.outputs(w.snapshot(), "repo"), `"build/tf/modules/local.web/modules/web *hello main.tf true"`)
}

const uncertain = `
-- registry/keys/1.2.0/main.tf --
variable "size" {
  type    = number
  default = 1
}
variable "parent" { default = "none" }
resource "terraform_data" "key" { count = var.parent == "" ? 0 : 1 }
resource "terraform_data" "alias" {}
output "id" { value = terraform_data.alias.id }
output "names" { value = ["a"] }
-- repo/main.tf --
module "keys" {
  source  = "registry.test/acme/keys/aws"
  version = "CONSTRAINT"
  size    = "large"
}
module "more" {
  source  = "registry.test/acme/keys/aws"
  version = "CONSTRAINT"
  parent  = terraform_data.own.id
}
resource "terraform_data" "own" { input = module.keys.names }
module "user" {
  source = "./user"
  key    = module.more.id
}
output "absent" { value = module.more.arn }
output "beyond" { value = [for name in module.more.names : name.first] }
resource "terraform_data" "sure" { count = terraform_data.own.id == "" ? 0 : 1 }
output "typo" { value = [module.more.id, var.none] }
-- repo/user/main.tf --
variable "key" {}
resource "terraform_data" "use" { count = var.key == "" ? 0 : 1 }
`

func TestErrorsThatRestOnACopy(t *testing.T) {
	for constraint, severity := range map[string]string{"1.2.0": "error", "~> 1.0": "warning*if init selects version 1.2.0"} {
		t.Run(constraint, func(t *testing.T) {
			w := newWorld(t, strings.ReplaceAll(uncertain, "CONSTRAINT", constraint))
			w.fetch()
			expect(t, w.check(w.snapshot()), "main.tf:4 "+severity, "main.tf:9 "+severity, "main.tf:16 "+severity, "main.tf:17 "+severity,
				"main.tf:18 error unknown-count", "main.tf:19 error undefined-reference", "user/main.tf:2 "+severity)
		})
	}
}

const initialised = `
-- repo/a/main.tf --
module "vpc" {
  source  = "registry.test/acme/vpc/aws"
  version = "~> 1.0"
  wrong   = true
}
-- repo/a/DATA/modules/modules.json --
{"Modules": [{"Key": "vpc", "Source": "registry.test/acme/vpc/aws", "Version": "1.0.0", "Dir": "DATA/modules/vpc"}]}
-- repo/a/DATA/modules/vpc/main.tf --
locals { unused = 1 }
-- repo/a/DATA/modules/vpc/modules/peer/main.tf --
output "from" { value = "a, as ${path.module}" }
-- registry/vpc/1.1.0/modules/peer/main.tf --
output "from" { value = "the cache" }
-- repo/b/main.tf --
module "peer" {
  source  = "registry.test/acme/vpc/aws//modules/peer"
  version = ">= 1.0"
}
output "from" { value = module.peer.from }
-- repo/c/main.tf --
module "peer" {
  source  = "registry.test/acme/vpc/aws//modules/peer"
  version = ">= 1.1"
}
output "from" { value = module.peer.from }
`

func TestOwnCopyThenAnotherRootsThenTheCache(t *testing.T) {
	for chosen, dir := range map[string]string{"": ".terraform", "data": "data"} {
		t.Run(dir, func(t *testing.T) {
			w := newWorld(t, strings.ReplaceAll(initialised, "DATA", dir))
			w.options.DataDir = chosen
			expect(t, w.names(w.fetch().Fetched), "vpc/aws 1.1.0")
			s := w.snapshot()
			expect(t, w.check(s), "repo/a/main.tf:4 error")
			expect(t, w.outputs(s, "repo/b"), `"a, as `+dir+`/modules/peer/modules/peer"`)
			expect(t, w.outputs(s, "repo/c"), `"the cache"`)
			expect(t, []string{s.Root(w.Join("repo/a")).DataDir()}, w.Join("repo/a/"+dir))

			manifest := "repo/a/" + dir + "/modules/modules.json"
			w.Write(t, manifest, "{}")
			expect(t, w.outputs(s.WithChanges(w.Join(manifest)), "repo/b"), `"the cache"`)
		})
	}
}

func TestEachRootReadsItsOwnDialect(t *testing.T) {
	const calls = `
module "local" { source = "../local" }
module "remote" { source = "git::file://WORLD/git/remote?ref=v1" }
output "engines" { value = "${module.local.engine} ${module.remote.engine}" }
`
	w := newWorld(t, `
-- git/remote/main.tf --
output "engine" { value = "terraform" }
-- git/remote/main.tofu --
output "engine" { value = "tofu" }
-- repo/local/main.tf --
output "engine" { value = "terraform" }
-- repo/local/main.tofu --
output "engine" { value = cidrcontains("10.0.0.0/8", "10.0.0.1") ? "tofu" : "" }
-- repo/locked/.terraform.lock.hcl --
# This file is maintained automatically by "terraform init".
-- repo/locked/main.tf --`+calls+`
-- repo/unlocked/main.tf --`+calls)
	w.fetch()
	s := w.snapshot()
	expect(t, w.outputs(s, "repo/locked"), `"terraform terraform"`)
	expect(t, w.outputs(s, "repo/unlocked"), `"tofu tofu"`)
	expect(t, w.check(s))
}

func TestUnsavedTofuFileChangesTheDialect(t *testing.T) {
	w := newWorld(t, `
-- repo/main.tf --
module "local" { source = "./local" }
-- repo/local/main.tf --
`)
	s := w.snapshot().WithText(w.Join("repo/local/main.tf"), "")
	if !s.Root(w.Join("repo")).DialectAssumed {
		t.Error("nothing has chosen a dialect")
	}
	if s.WithText(w.Join("repo/local/new.tofu"), "").Root(w.Join("repo")).Dialect != dialect.OpenTofu {
		t.Error("a .tofu file under the root does not choose OpenTofu")
	}
}

// onlyUnder is an FS that lists no directory outside one, like a git revision.
type onlyUnder struct {
	vfs.FS
	top string
}

func (o onlyUnder) ReadDir(dir string) ([]fs.DirEntry, error) {
	if !vfs.Within(o.top, dir) {
		return nil, fs.ErrNotExist
	}
	return o.FS.ReadDir(dir)
}

func TestAnotherRevisionHasTheCache(t *testing.T) {
	w := newWorld(t, modules)
	w.fetch()
	expect(t, w.check(w.snapshot().WithFS(onlyUnder{vfs.Disk, w.Join("repo")})), mistakesInModules...)
}
