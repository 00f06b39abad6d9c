package rename_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hcl-ls/analysis/rename"
	"hcl-ls/analysis/scope/scopetest"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/workspace"
)

// outcome is a rename to "fresh" from the declaration marked <[name]>. If it is accepted,
// exactly the marked names change. A file whose text is "-> target" is a symbolic link.
type outcome struct {
	archive string
	// refusal is a part of the reason, or empty if the rename is accepted.
	refusal string
}

func check(t *testing.T, cases map[string]outcome) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			m := scopetest.Load(t, c.archive)
			link(t, m)
			at := m.Declarations[0]
			got, err := renamed(t, m, at.File.Path, at.Start, "fresh")
			if c.refusal != "" {
				if err == nil || !strings.Contains(err.Error(), c.refusal) {
					t.Fatalf("got %v, want %q", err, c.refusal)
				}
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			want := scopetest.Load(t, scopetest.Mark.ReplaceAllString(c.archive, "fresh"))
			for path, text := range got {
				// TestLayout is about the blanks.
				if !slices.Equal(strings.Fields(text), strings.Fields(want.Files[path])) {
					t.Errorf("%s is:\n%s", path, text)
				}
			}
		})
	}
}

func link(t *testing.T, m *scopetest.Workspace) {
	for name, text := range m.Files {
		target, ok := strings.CutPrefix(strings.TrimSpace(text), "-> ")
		if !ok {
			continue
		}
		delete(m.Files, name)
		if err := os.Remove(m.Join(name)); err != nil {
			t.Fatal(err)
		}
		if err := os.Symlink(filepath.FromSlash(target), m.Join(name)); err != nil {
			t.Skip(err)
		}
	}
}

// file returns one file of an archive.
func file(name string, lines ...string) string {
	return "-- " + name + " --\n" + strings.Join(lines, "\n") + "\n"
}

// call returns a module block.
func call(name, source string, arguments ...string) string {
	return "module \"" + name + "\" {\n  " + strings.Join(append([]string{`source = "` + source + `"`}, arguments...), "\n  ") + "\n}"
}

var (
	sized     = file("src/main.tf", `variable "<[size]>" { default = 1 }`, `resource "terraform_data" "a" { input = var.<(size)> }`)
	alsoSized = file("other/main.tf", `variable "size" {}`)
)

func TestVariableFiles(t *testing.T) {
	check(t, map[string]outcome{
		"beside the root":                 {archive: sized + file("envs/prod.tfvars", `<(size)> = 2`) + file("envs/dev.tfvars.json", `{"<(size)>": 3}`)},
		"deep in the root, or hidden":     {archive: sized + file("src/a/b/c/d/x.tfvars", `<(size)> = 2`) + file(".envs/x.tfvars", `<(size)> = 2`)},
		"in a cache":                      {archive: sized + file(".terragrunt-cache/x.tfvars", `size = 2`)},
		"a key of the same name":          {archive: sized + file("envs/prod.tfvars", `tags = { size = 2 }`)},
		"for either of two roots":         {sized + alsoSized + file("envs/prod.tfvars", "", `size = 2`), "envs/prod.tfvars:2, size is set in a file that may serve both src and other"},
		"each root has its own":           {archive: sized + alsoSized + file("src/prod.tfvars", `<(size)> = 2`) + file("other/prod.tfvars", `size = 2`)},
		"another root has the new name":   {sized + file("other/main.tf", `variable "fresh" {}`) + file("prod.tfvars", `size = 2`), "prod.tfvars:1"},
		"the new name is set":             {sized + file("envs/prod.tfvars", `fresh = 2`), "fresh is already used at envs/prod.tfvars:1"},
		"a syntax error":                  {sized + file("envs/prod.tfvars", `size = [`), "can't be parsed"},
		"a child has no part in it":       {archive: sized + file("other/main.tf", `variable "size" {}`, call("m", "../src")) + file("envs/prod.tfvars", `size = 2`)},
		"above two roots":                 {sized + file("main.tf", `variable "size" {}`) + file("common.tfvars", `size = 2`), "common.tfvars:1"},
		"above, and fits only its module": {archive: sized + file("main.tf", `variable "size" {}`, `variable "zone" {}`) + file("top.tfvars", `size = 2`, `zone = 1`)},
		"selected from another root":      {sized + alsoSized + file("other/x.tfvars", `size = 2`) + file(".hcl-ls.hcl", `var_files = ["other/x.tfvars"]`), "other/x.tfvars:1"},
		"selected, with any name":         {archive: sized + file("prod.vars", `<(size)> = 2`) + file(".hcl-ls.hcl", `var_files = ["prod.vars"]`)},
		"linked into two roots":           {sized + alsoSized + file("other/terraform.tfvars", `size = 2`) + file("src/terraform.tfvars", "-> ../other/terraform.tfvars"), "may serve both"},
		"linked into one root":            {archive: sized + file("envs/x.tfvars", `<(size)> = 2`) + file("src/x.auto.tfvars", "-> ../envs/x.tfvars")},
		"set by a workflow":               {sized + file(".github/workflows/plan.yml", "env:", "  TF_VAR_size: 2"), ".github/workflows/plan.yml:2"},
		"set by a flag":                   {sized + file("plan.sh", `terraform plan -var "size=2"`), "plan.sh:1"},
		"set by an environment":           {sized + file(".hcl-ls.hcl", "environments {", `names = ["prod"]`, "vars = { size = 1 }", "}"), ".hcl-ls.hcl:3, an environment gives size"},
		"a script that was prepared":      {archive: sized + file("plan.sh", `# TF_VAR_size`, `TF_VAR_size_max=1 TF_VAR_fresh=2 terraform plan`)},
		"a script of another root":        {archive: sized + alsoSized + file("other/plan.sh", `TF_VAR_size=2 terraform plan`)},
	})
}

func TestVarsSetting(t *testing.T) {
	for name, isRefused := range map[string]bool{"size": true, "fresh": true, "zone": false} {
		m := scopetest.Load(t, sized)
		options := m.Snapshot.Options()
		options.Vars = map[string]workspace.Var{name: {Text: "hunter2"}}
		s := m.Snapshot.WithOptions(options)
		_, err := rename.Edits(t.Context(), s, s.File(m.Join("src/main.tf")), m.Declarations[0].Start, "fresh")
		if (err != nil) != isRefused || isRefused && strings.Contains(err.Error(), "hunter2") {
			t.Errorf("with %s set, got %v", name, err)
		}
	}
}

func TestTerragrunt(t *testing.T) {
	const source = `terraform { source = "../..//src" }`
	const include = `include "root" { path = find_in_parent_folders("root.hcl") }`
	generate := func(contents string) string {
		return "generate \"g\" {\n  path = \"g.tf\"\n  if_exists = \"skip\"\n  contents = \"" + contents + "\"\n}"
	}
	output := file("src/main.tf", `output "<[id]>" { value = 1 }`) + file("live/a/terragrunt.hcl", source)
	reader := func(path, inputs string) string {
		return file("live/b/terragrunt.hcl", `dependency "a" { config_path = "`+path+`" }`, "inputs = "+inputs)
	}
	check(t, map[string]outcome{
		"a unit's inputs":    {archive: sized + file("live/a/terragrunt.hcl", source, `locals { size = 2 }`, `inputs = { <(size)> = local.size }`)},
		"a unit in the root": {archive: sized + file("src/terragrunt.hcl", `inputs = { <(size)> = 2 }`)},
		"another module's":   {archive: sized + alsoSized + file("live/a/terragrunt.hcl", `terraform { source = "../../other" }`, `inputs = { size = 2 }`)},
		"a computed source":  {archive: sized + file("live/a/terragrunt.hcl", `terraform { source = "${get_terragrunt_dir()}/../..//src" }`, `inputs = { "<(size)>" = 2 }`)},
		"an unseen source":   {sized + file("live/a/terragrunt.hcl", `terraform { source = "${get_env("M")}//src" }`, `inputs = { size = 2 }`), "live/a/terragrunt.hcl:2"},
		"a release":          {archive: sized + file("live/a/terragrunt.hcl", `terraform { source = "git::../..//src?ref=v1.0" }`, `inputs = { size = 2 }`)},
		"a skipped unit":     {archive: sized + file(".hcl-ls.hcl", `skip = ["live"]`) + file("live/a/terragrunt.hcl", source, `inputs = { <(size)> = 2 }`)},
		"included inputs":    {archive: sized + file("live/a/terragrunt.hcl", source, include) + file("live/root.hcl", `inputs = { <(size)> = 2 }`)},
		"shared with another module": {sized + alsoSized + file("live/a/terragrunt.hcl", source, include) + file("live/root.hcl", `inputs = { size = 2 }`) +
			file("live/b/terragrunt.hcl", `terraform { source = "../../other" }`, include), "live/root.hcl:1"},
		"inputs from YAML":         {sized + file("live/a/terragrunt.hcl", source, `inputs = yamldecode(file("../env.yaml"))`) + file("live/env.yaml", `size: 2`), "live/a/terragrunt.hcl:2"},
		"unseen inputs":            {sized + file("live/a/terragrunt.hcl", source, `inputs = yamldecode(sops_decrypt_file("s.yaml"))`), "live/a/terragrunt.hcl:2"},
		"the new name is an input": {sized + file("live/a/terragrunt.hcl", source, `inputs = { fresh = 2 }`), "already used at live/a/terragrunt.hcl:2"},
		"a generated use":          {sized + file("live/a/terragrunt.hcl", source, generate("locals { l = var.size }")), "live/a/terragrunt.hcl:5, Terragrunt puts a use"},
		"a generated namesake":     {sized + file("live/a/terragrunt.hcl", source, generate(`variable \"fresh\" {}`)), "already used at live/a/terragrunt.hcl:5"},
		"a unit's local":           {archive: file("terragrunt.hcl", `locals { <[a]> = 1 }`, `inputs = { a = local.<(a)> }`)},
		"all of its locals":        {file("terragrunt.hcl", `locals { <[a]> = 1 }`, `inputs = merge(local, {})`), "terragrunt.hcl:2"},
		"a shared local":           {file("a/terragrunt.hcl", include) + file("root.hcl", `locals { <[a]> = 1 }`), "unit's own file"},
		"a stack's component":      {sized + file("a.tfcomponent.hcl", `component "a" {`, `  source = "./src"`, `  inputs = { size = 2 }`, `}`), "a.tfcomponent.hcl:3"},
		"an output by name":        {output + reader("../a", "{ x = dependency.a.outputs.id }"), "live/b/terragrunt.hcl:2"},
		"all outputs":              {output + reader("../a", "dependency.a.outputs"), "live/b/terragrunt.hcl:2"},
		"another output":           {archive: output + reader("../a", "{ x = dependency.a.outputs.id_2 }")},
		"another unit's":           {archive: output + reader("../c", "dependency.a.outputs")},
	})
}

func TestCallers(t *testing.T) {
	skip := file(".hcl-ls.hcl", `skip = ["legacy"]`)
	output := file("src/main.tf", `output "<[id]>" { value = 1 }`)
	resource := file("src/main.tf", `resource "terraform_data" "<[a]>" {}`)
	caller := func(source string) string { return file("app/main.tf", call("m", source, "size = 2")) }
	check(t, map[string]outcome{
		"skipped":                     {archive: sized + skip + file("legacy/main.tf", call("m", "../src", "<(size)> = 2"))},
		"hidden":                      {archive: sized + file(".infra/main.tf", call("m", "../src", "<(size)> = 2"))},
		"skipped, reads an output":    {archive: output + skip + file("legacy/main.tf", call("m", "../src"), `output "o" { value = module.m.<(id)> }`)},
		"skipped, renders a template": {archive: file("t.tftpl", "${<[a]>}") + skip + file("main.tf", `locals { l = templatefile("t.tftpl", { <(a)> = 1 }) }`) + file("legacy/main.tf", `locals { l = templatefile("../t.tftpl", { <(a)> = 1 }) }`)},
		"in JSON":                     {archive: sized + file("app/main.tf.json", `{"module": {"m": {"source": "../src", "<(size)>": 2}}}`)},
		"in an override":              {archive: sized + file("app/main.tf", call("m", "../src", "<(size)> = 2")) + file("app/override.tf", `module "m" { <(size)> = 3 }`)},
		"with a syntax error":         {sized + file("app/main.tf", `module "m" {{`, `  source = "../src"`, `  size = 2`, `}`), "app/main.tf:1 can't be parsed"},
		"with a broken source":        {sized + file("app/main.tf", `module "m" {`, `  source = "../src`, `  size = 2`, `}`), "can't be parsed"},
		"of another, with an error":   {archive: sized + file("app/main.tf", call("m", "../other", "size = +"))},
		"a computed source":           {sized + caller("${local.modules}/src"), "app/main.tf:1, module.m may call this module"},
		"computed, and another":       {archive: sized + caller("${local.modules}/other")},
		"computed, reads an output":   {output + file("app/main.tf", call("m", "${var.x}"), `output "o" { value = module.m.id }`), "module.m may call"},
		"computed, reads another":     {archive: output + file("app/main.tf", call("m", "${var.x}"), `output "o" { value = module.m.arn }`)},
		"computed, imports into it":   {resource + file("app/main.tf", call("m", "${var.x}"), `import { to = module.m.terraform_data.a }`), "module.m may call"},
		"a branch of the repository":  {sized + caller("git::https://example.com/r.git//src?ref=main"), "module.m may call"},
		"a release of it":             {archive: sized + caller("git::https://example.com/r.git//src?ref=v1.2.0")},
		"from a registry":             {archive: sized + caller("x/y/z//src")},
		"the new address is imported": {resource + file("main.tf", call("m", "./src"), `import { to = module.m.terraform_data.fresh }`), "already used at main.tf:4"},
		"the new address was moved":   {resource + file("main.tf", call("m", "./src"), "moved {", "from = module.m.terraform_data.fresh", "to = terraform_data.x", "}"), "already used at main.tf:5"},
		"a mock":                      {resource + file("src/tests/a.tfmock.hcl", `override_resource { target = terraform_data.a }`), "a.tfmock.hcl:1"},
		"a test overrides an output":  {archive: output + file("main.tf", call("m", "./src")) + file("a.tftest.hcl", "override_module {", "target = module.m", "outputs = { <(id)> = 1 }", "}")},
		"a test would set two":        {sized + file("src/m/main.tf", `variable "fresh" {}`) + file("src/a.tftest.hcl", `variables { size = 1 }`, `run "r" {`, `module { source = "./m" }`, `}`), "would also set"},
	})
}

func TestCallerThroughALink(t *testing.T) {
	m := scopetest.Load(t, sized+file("app/m.link", "-> ../src")+file("app/main.tf", call("m", "./m.link", "size = 2")))
	link(t, m)
	got, err := renamed(t, m, m.Join("src/main.tf"), m.Declarations[0].Start, "fresh")
	if err == nil && !strings.Contains(got["app/main.tf"], "fresh = 2") || err != nil && !strings.Contains(err.Error(), "app/main.tf:1") {
		t.Errorf("the caller is neither edited nor named: %v\n%s", err, got["app/main.tf"])
	}
}

func TestWholeModule(t *testing.T) {
	// The count is unknown, so only the form can tell.
	from := file("m/main.tf", `output "<[id]>" { value = 1 }`, `output "arn" { value = 2 }`) + file("twin/main.tf", `output "id" { value = 1 }`) +
		file("calls.tf", `variable "x" {}`, call("m", "./m"), call("many", "./m", "for_each = var.x"), call("twin", "./twin"))
	using := func(x string) string {
		return from + file("main.tf", `resource "terraform_data" "a" {`, "count = var.x", "input = "+x, "}")
	}
	passing := func(x, constraint, use string) string {
		return from + file("main.tf", call("n", "./n", "count = var.x", "net = "+x)) +
			file("n/main.tf", `variable "net" { type = `+constraint+` }`, `resource "terraform_data" "a" { input = `+use+` }`)
	}
	cases := map[string]outcome{
		"into an optional attribute": {passing("module.m", `object({ id = optional(string, "d") })`, "var.net"), "n/main.tf:1, the type of var.net needs the output by its old name"},
		"into one of the new name":   {passing("module.m", `object({ fresh = optional(string) })`, "var.net"), "fresh is already used at n/main.tf:1"},
		"into a map of objects":      {passing("module.many", `map(object({ id = optional(string) }))`, "1"), "by its old name"},
		"into a type without it":     {archive: passing("module.m", `object({ arn = string })`, "var.net")},
		"into a map, by name":        {archive: passing("module.m", "map(string)", `var.net["<(id)>"]`)},
		"into a map, and on":         {passing("module.m", "map(string)", "var.net"), "n/main.tf:2"},
		"into a set":                 {passing("values(module.many)", "set(any)", "1"), "converted"},
		"inside an object":           {archive: passing("{ a = module.m, b = { id = 1 } }", "any", "[var.net.a.<(id)>, var.net.b.id]")},
		"another caller has a value": {passing("module.m", "any", "var.net.id") + file("more.tf", call("o", "./n", "net = var.x")), "n/main.tf:2, id also names something else"},
		"to a module not here":       {from + file("main.tf", call("n", "x/y/z", "net = module.m")), "main.tf:3"},
		"out of a root":              {from + file("main.tf", `output "o" { value = module.many }`), "exported from a root"},
		"out of a child":             {archive: from + file("main.tf", `output "o" { value = module.m }`) + file("app/main.tf", call("top", "../"), `output "o" { value = module.top.o.<(id)> }`)},
		"out of an idle wrapper":     {archive: file("m/main.tf", `output "<[id]>" { value = 1 }`) + file("w/main.tf", `variable "items" { default = {} }`, call("w", "../m", "for_each = var.items"), `output "w" { value = module.w }`)},
		"to a template":              {archive: using(`templatefile("t.tftpl", module.m)`) + file("t.tftpl", "${<(id)>} ${arn}")},
		"encoded in a template":      {using(`templatefile("t.tftpl", { m = module.m })`) + file("t.tftpl", "${jsonencode(m)}"), "t.tftpl:1"},
		"a template of two modules":  {using(`[templatefile("t.tftpl", module.m), templatefile("t.tftpl", var.x)]`) + file("t.tftpl", "${id}"), "t.tftpl:1"},
		"in a dynamic block":         {archive: from + file("main.tf", `resource "x_y" "a" {`, `dynamic "d" {`, "for_each = module.many", "content { v = d.value.<(id)> }", "}", "depends_on = [module.m]", "}")},
		"as for_each":                {from + file("main.tf", `resource "x_y" "a" { for_each = module.m }`), "looped over"},
		"behind a syntax error":      {from + file("main.tf", `locals { l = module.m }`, `output "o" { value = keys(local.l }`), "can't be parsed"},
		"in a local that is unused":  {archive: from + file("main.tf", `locals { l = module.m }`)},
	}
	for _, x := range []string{
		"module.m", "module.many", "jsonencode(module.m)", "keys(module.m)", "values(module.m)[0]", "module.m[var.x]", `lookup(module.m, var.x, "")`,
		"[for k, v in module.m : k]", "merge(module.m, {})", "module.m == var.x", `"${yamlencode([module.many])} "`, "templatefile(var.x, module.m)",
		"try(module.m.fresh, 0)", `lookup(module.m, "fresh", 0)`, "merge(module.m, var.x).id", "try(module.m, var.x).id",
		"(var.x ? module.m : module.twin).arn", "[for m in toset(values(module.many)) : m.id]",
	} {
		cases[x] = outcome{using(x), "main.tf:3"}
	}
	for _, x := range []string{
		"module.m.arn", "module.twin.id", "length(module.m)", "keys(module.many)", "module.m != null", "try(module.m.<(id)>, 0)", `lookup(module.m, "<(id)>", 0)`,
		"module.many[var.x].<(id)>", "{ for k, m in module.many : k => m.<(id)> }", "values(module.many)[*].<(id)>", "(var.x ? module.m : null).<(id)>",
		"flatten([module.m, [values(module.many)]])[*].<(id)>", "merge(module.m, var.x).arn", "merge([module.many, {}]...).a.<(id)>",
	} {
		cases[x] = outcome{archive: using(x)}
	}
	check(t, cases)
}

func TestOutputsInAState(t *testing.T) {
	root := file("net/main.tf", "terraform {", `backend "s3" { key = "net.tfstate" }`, "}", `output "<[id]>" { value = 1 }`)
	reader := func(key, use string) string {
		return file("app/main.tf", `output "o" { value = data.terraform_remote_state.s.`+use+` }`,
			`data "terraform_remote_state" "s" {`, `backend = "s3"`, "config = { key = "+key+" }", "}")
	}
	check(t, map[string]outcome{
		"read by name":    {root + reader(`"net.tfstate"`, "outputs.id"), "app/main.tf:1, id may be read from this root's state"},
		"in a workspace":  {root + reader(`"env:/prod/net.tfstate"`, "outputs.id"), "app/main.tf:1"},
		"a computed key":  {root + reader("var.key", "outputs.id"), "app/main.tf:1"},
		"read as a whole": {root + reader(`"net.tfstate"`, "outputs"), "app/main.tf:1"},
		"another output":  {archive: root + reader(`"net.tfstate"`, "outputs.arn")},
		"another state":   {archive: root + reader(`"dns.tfstate"`, "outputs.id")},
	})
}

func TestPlansAreCompared(t *testing.T) {
	installed := func(value string) string {
		return file("main.tf", call("<[m]>", "x/y/z")) + file(".terraform/modules/m/main.tf", `resource "terraform_data" "a" { input = `+value+` }`) +
			file(".terraform/modules/modules.json", `{"Modules": [{"Key": "m", "Source": "registry.terraform.io/x/y/z", "Dir": ".terraform/modules/m"}]}`)
	}
	rendered := file("t.tftpl", "${<[a]>}") + file("main.tf", `output "text" { value = templatefile("t.tftpl", { <(a)> = 1 }) }`)
	check(t, map[string]outcome{
		"a template is rendered":         {archive: rendered},
		"it is hashed too":               {rendered + file("hash.tf", `resource "terraform_data" "a" { triggers_replace = filemd5("t.tftpl") }`), "hash.tf:1, the plan of terraform_data.a"},
		"a download's path is a setting": {installed(`"${path.module}/a.zip"`), "terraform_data.a uses that path"},
	})
	m := scopetest.Load(t, installed("1"))
	if _, err := renamed(t, m, m.Join("main.tf"), m.Declarations[0].Start, "fresh"); err != nil {
		t.Errorf("the call of a downloaded module: %v", err)
	}
}

func TestTwinsBothGetAMove(t *testing.T) {
	m := scopetest.Load(t, file("main.tf", `resource "terraform_data" "a" {}`)+file("main.tofu", `resource "terraform_data" "<[a]>" {}`))
	got, err := renamed(t, m, m.Join("main.tofu"), m.Declarations[0].Start, "b")
	if err != nil || got["main.tf"] != got["main.tofu"] || !strings.Contains(got["main.tf"], "moved {") {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestLayout(t *testing.T) {
	for name, c := range map[string]struct{ before, after string }{
		"equals signs and comments": {
			"locals {\n  $0a  = 1       # one\n  bb = local.a # two\n}\n", "locals {\n  fresh = 1           # one\n  bb    = local.fresh # two\n}\n",
		},
		"comments after one-line blocks": {
			"variable \"$0a\" {}  # one\r\nvariable \"bb\" {} # two\r\n", "variable \"fresh\" {} # one\r\nvariable \"bb\" {}    # two\r\n",
		},
		"a variable file, after a byte order mark": {
			file("main.tf", `variable "$0a" {}`) + file("x.tfvars", "\ufeffa  = 1", "bb = 2"), file("main.tf", `variable "fresh" {}`) + file("x.tfvars", "\ufefffresh = 1", "bb    = 2"),
		},
		"an unformatted file": {
			"locals {\n  $0a  = 1\n  bb = 2\n}\nlocals { c=1 }\n", "locals {\n  fresh  = 1\n  bb = 2\n}\nlocals { c=1 }\n",
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := scopetest.Load(t, c.before)
			got, err := renamed(t, m, m.Path, m.Offset, "fresh")
			for path, want := range scopetest.Load(t, c.after).Files {
				if got[path] != want {
					t.Errorf("%s is (%v):\n%s", path, err, got[path])
				}
			}
		})
	}
}

func TestPrepare(t *testing.T) {
	m := scopetest.Load(t, `variable "size" {}`+"\nlocals { l = v$0ar.size }")
	at, err := rename.Prepare(m.Snapshot, m.File("main.tf"), m.Offset)
	if err != nil || at.Text() != "size" || at.File.Position(at.Start, syntax.Bytes).Line != 1 {
		t.Errorf("got %v, %v", at, err)
	}
}
