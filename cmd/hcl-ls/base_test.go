package main

import (
	"strings"
	"testing"
)

const (
	backend = `terraform {
  backend "s3" { key = "app" }
}
`
	key = `resource "terraform_data" "key" {}
`
	// userOfKey fails a plan that creates the key.
	userOfKey = `resource "terraform_data" "user" { count = terraform_data.key.id == "" ? 0 : 1 }
`
	deployedKey = "-- app/backend.tf --\n" + backend + "-- app/key.tf --\n" + key
)

func TestBaseDecidesSeverity(t *testing.T) {
	const (
		fails      = "app/user.tf:1 error unknown-count in app"
		firstApply = "app/user.tf:1 warning unknown-count in app assuming a first apply"
		emptyState = "app/user.tf:1 warning unknown-count in app assuming an empty state, though the root has a backend"
		keyed      = `resource "terraform_data" "key" { for_each = toset(["a"]) }` + "\n"
	)
	moreKeys := "-- app/key.tf --\n" + strings.Replace(keyed, `"a"`, `"a", "b"`, 1)
	userOf := func(address string) string {
		return "-- app/user.tf --\n" + strings.Replace(userOfKey, "terraform_data.key", address, 1)
	}
	user := userOf("terraform_data.key")
	before := strings.Replace(deployedKey, `"key" {}`, `"before" {}`, 1)
	const moved = "-- app/moved.tf --\nmoved {\n  from = terraform_data.before\n  to = terraform_data.key\n}\n"
	const renamed = "app/key.tf:1 warning unintended-destroy in app assuming that the base, COMMIT, is applied"
	triggered := func(by string) string {
		return strings.Replace(deployedKey, `"key" {}`, `"key" { `+by+` }`, 1)
	}
	elsewhere := strings.ReplaceAll(deployedKey, "app/", "old/")

	for name, c := range map[string]struct{ base, removed, change, want string }{
		"an old resource":             {base: deployedKey, change: user, want: firstApply},
		"a new resource":              {base: "-- app/backend.tf --\n" + backend, change: deployedKey + user, want: fails},
		"a generated file":            {base: "-- .gitignore --\nkey.tf\n-- app/backend.tf --\n" + backend, change: deployedKey + user, want: emptyState},
		"no backend":                  {base: "-- app/key.tf --\n" + key, change: user, want: fails},
		"an old instance key":         {base: "-- app/backend.tf --\n" + backend + "-- app/key.tf --\n" + keyed, change: moreKeys + userOf(`terraform_data.key["a"]`), want: firstApply},
		"a new instance key":          {base: "-- app/backend.tf --\n" + backend + "-- app/key.tf --\n" + keyed, change: moreKeys + userOf(`terraform_data.key["b"]`), want: fails},
		"renamed with moved":          {base: before, change: deployedKey + moved + user, want: firstApply},
		"renamed without moved":       {base: before, change: deployedKey + user, want: fails + "\n" + renamed},
		"a replaced resource":         {base: triggered("triggers_replace = 1"), change: triggered("triggers_replace = 2") + user, want: fails},
		"an updated resource":         {base: triggered("input = 1"), change: triggered("input = 2") + user, want: firstApply},
		"a root that has moved":       {base: elsewhere, removed: "old", change: deployedKey + user, want: firstApply},
		"a root with another backend": {base: strings.Replace(elsewhere, `"app"`, `"old"`, 1), removed: "old", change: deployedKey + user, want: fails},
		"a new root":                  {base: elsewhere, change: deployedKey + user, want: fails},
	} {
		t.Run(name, func(t *testing.T) {
			f := enterBranch(t, c.base)
			if c.removed != "" {
				git(t, "rm", "-r", c.removed)
			}
			writeArchive(t, f, c.change)
			wantFindings(t, "", strings.Split(c.want, "\n")...)
			commit(t)
			wantFindings(t, "", strings.Split(c.want, "\n")...)
		})
	}
}

func TestChoosingTheBase(t *testing.T) {
	f := enterBranch(t, "-- app/backend.tf --\n"+backend)
	writeArchive(t, f, deployedKey+"-- app/user.tf --\n"+userOfKey)
	commit(t)
	wantFindings(t, "--base main", "app/user.tf:1 error unknown-count in app")
	wantFindings(t, "--base HEAD", "app/user.tf:1 warning unknown-count in app assuming a first apply")
	wantPrinted(t, "check --base nope", 2, `--base: unknown revision "nope"`)
}

func TestWithoutGit(t *testing.T) {
	enter(t, deployedKey+"-- app/user.tf --\n"+userOfKey)
	wantFindings(t, "", "app/user.tf:1 warning unknown-count in app assuming an empty state, though the root has a backend")
	wantPrinted(t, "check --only-new", 0, "counts as new", "1 warning")
	wantPrinted(t, "values app", 0, "they depend on its count or for_each, which fails in this plan")
	wantPrinted(t, "check --base main", 2, "not in a git repository")
}

func TestBaseThatLacksObjects(t *testing.T) {
	f := enterBranch(t, deployedKey)
	f.Write(t, "app/user.tf", userOfKey)
	lose := func(name string) {
		id := f.Git(t, "rev-parse", "HEAD:"+name)
		f.Remove(t, ".git/objects/"+id[:2]+"/"+id[2:])
	}
	lose("app/key.tf")
	wantPrinted(t, "diff", 0, "the base's version of app/key.tf can't be read", "partial")
	wantPrinted(t, "check --only-new", 0, "the base's version of app/key.tf can't be read")
	lose("app")
	wantFindings(t, "", "app/user.tf:1 warning unknown-count in app assuming an empty state, though the root has a backend")
	wantPrinted(t, "diff", 2, "no git base", "damaged")
}

func TestStateOutranksTheBase(t *testing.T) {
	f := enterBranch(t, deployedKey+"-- app/user.tf --\n"+userOfKey)
	f.Write(t, "empty.json", `{"version": 4, "resources": []}`)
	f.Write(t, "full.json", stateOfKey)
	wantFindings(t, "app --state empty.json", "app/user.tf:1 error unknown-count in app")
	wantPrinted(t, "check app --state full.json", 0, "0 errors")
	wantPrinted(t, "values app --state full.json", 0, "terraform_data.user[0]")
}

func TestExplainTellsNewFromDeployed(t *testing.T) {
	f := enterBranch(t, "-- backend.tf --\n"+backend+`
-- main.tf --
variable "keys" {}
resource "terraform_data" "key" { count = var.keys }
-- .hcl-ls.hcl --
environments {
  names     = ["prod", "staging"]
  var_files = ["${name}.tfvars"]
}
-- prod.tfvars --
keys = 0
-- staging.tfvars --
keys = 1
`)
	f.Write(t, "prod.tfvars", "keys = 1\n")
	const explain = "explain terraform_data.key[0].id"
	wantPrinted(t, explain+" --env prod", 0, "This needs a new resource")
	wantPrinted(t, explain+" --env staging", 0, "This assumes a first apply")
	wantPrinted(t, explain, 0, "prod · string · needs a new resource", "staging · string · only in a first apply")
}

func TestOnlyNew(t *testing.T) {
	const broken = "output \"old\" { value = var.nope }\n"
	f := enterBranch(t, "-- main.tf --\n"+broken)
	f.Write(t, "main.tf", "# The lines move.\n\n"+broken)
	wantPrinted(t, "check", 1, "1 error")
	wantPrinted(t, "check --only-new", 0, "0 errors")

	f.Write(t, "main.tf", "output \"new\" { value = var.nope }\n"+broken)
	wantFindings(t, "--only-new", "main.tf:1 error undefined-reference in .")
}

func TestOnlyNewSaysWhenItSeesNoCommit(t *testing.T) {
	f := enterBranch(t, "-- main.tf --\n")
	f.Write(t, "main.tf", `output "o" { value = var.nope }`)
	commit(t)
	if _, message, status := execute(t, "check", "--only-new"); status != 1 || message != "" {
		t.Errorf("with a default branch: exit %d, %q", status, message)
	}
	git(t, "branch", "-D", "main")
	wantPrinted(t, "check --only-new", 0, "the base is HEAD")
}

const sizes = `-- main.tf --
variable "size" {}
output "cores" { value = { small = 1 }[var.size] }
`

func TestOnlyNewReportsWhatGetsWorse(t *testing.T) {
	f := enterBranch(t, sizes+"-- prod.tfvars --\nsize = \"huge\"\n-- dev.tfvars --\nsize = \"small\"\n")
	wantFindings(t, "--only-new")

	f.Write(t, ".hcl-ls.hcl", declaredStages)
	wantFindings(t, "--only-new", "main.tf:2 error unknown-key in .#prod")

	commit(t)
	wantFindings(t, "--only-new --base HEAD")
	f.Write(t, "dev.tfvars", `size = "huge"`)
	wantFindings(t, "--only-new --base HEAD", "main.tf:2 error unknown-key in .#dev,.#prod")
}

func TestOnlyNewInCloneOfOneBranch(t *testing.T) {
	enterBranch(t, "-- main.tf --\noutput \"a\" { value = var.nope }\n")
	git(t, "remote", "add", "origin", ".")
	wantPrinted(t, "check --only-new", 0, "0 errors")
	git(t, "branch", "-D", "main")
	wantPrinted(t, "check --only-new", 1, "lacks the default branch", "1 error")
}

func TestOnlyNewWithUntrackedInputs(t *testing.T) {
	for _, dir := range []string{"", "pulled/"} {
		t.Run("variables in ./"+dir, func(t *testing.T) {
			f := enterBranch(t, sizes)
			f.Write(t, dir+"mine.tfvars", `size = "huge"`)
			flag := "--var-file " + dir + "mine.tfvars"
			wantFindings(t, flag, "main.tf:2 error unknown-key in .")
			wantFindings(t, flag+" --only-new")

			// Once committed, the file is part of the change.
			commit(t)
			wantFindings(t, flag+" --only-new", "main.tf:2 error unknown-key in .")
		})
		t.Run("state in ./"+dir, func(t *testing.T) {
			f := enterBranch(t, deployedKey+"-- app/user.tf --\n"+userOfKey)
			f.Write(t, dir+"state.json", `{"version": 4, "resources": []}`)
			flag := "--state " + dir + "state.json"
			wantFindings(t, flag, "app/user.tf:1 error unknown-count in app")
			wantFindings(t, flag+" --only-new")

			f.Write(t, "app/other.tf", strings.Replace(userOfKey, "user", "other", 1))
			wantFindings(t, flag+" --only-new", "app/other.tf:1 error unknown-count in app")
		})
	}
}
