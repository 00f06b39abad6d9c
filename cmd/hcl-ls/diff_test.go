package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"hcl-ls/internal/canary"
	"hcl-ls/internal/fixture"
)

const diffsDir = "../../testdata/diffs"

// TestDiffOutput compares what diff prints with EDIT/text, and with EDIT/markdown if that is there. The archives are laid out like those of TestChanges.
func TestDiffOutput(t *testing.T) {
	paths, _ := filepath.Glob(diffsDir + "/*.txtar")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		b := &deployedBase{t: t, archive: fixture.New(t, string(text)), path: path}
		for _, name := range b.edits() {
			printed := map[string]string{}
			t.Run(filepath.Base(path)+"/"+name, func(t *testing.T) {
				t.Chdir(b.edited(name).Dir)
				printed["text"], _, _ = execute(t, "diff")
				if _, isWanted := b.archive.Sections[name+"/markdown"]; isWanted {
					printed["markdown"], _, _ = execute(t, "diff", "--format", "markdown")
				}
			})
			for format, out := range printed {
				b.expect(name+"/"+format, withoutCommit(out))
			}
		}
	}
}

const replacedKey = `
-- main.tf --
resource "terraform_data" "key" { triggers_replace = var.serial }
variable "serial" { default = 1 }
`

func TestDiffNeedsSomethingDeployed(t *testing.T) {
	f := enter(t, replacedKey)
	wantPrinted(t, "diff", 2, "nothing to compare with", "--state", "--base")
	f.Write(t, "saved.json", strings.Replace(stateOfKey, `"id":`, `"triggers_replace": {"value": 0, "type": "number"}, "id":`, 1))
	wantPrinted(t, "diff --state saved.json", 0, "terraform_data.key will be replaced", "that saved.json is the current state")
}

func TestDiffOfModuleUsesItsCallersState(t *testing.T) {
	f := enterBranch(t, `
-- .gitignore --
*.tfstate
-- main.tf --
module "m" { source = "./m" }
-- m/main.tf --
resource "terraform_data" "key" { triggers_replace = 2 }
`)
	f.Write(t, "terraform.tfstate", `{"version": 4, "resources": [{"module": "module.m", "mode": "managed", "type": "terraform_data", "name": "key",
		"instances": [{"attributes": {"id": "x", "triggers_replace": {"value": 1, "type": "number"}}}]}]}`)
	wantPrinted(t, "diff m", 0, "module.m.terraform_data.key will be replaced")
}

func TestDiffTakesTheWholeBranch(t *testing.T) {
	f := enterBranch(t, replacedKey)
	wantPrinted(t, "diff", 0, "No changes.")
	f.Write(t, "terraform.tfvars", "serial = 2\n")
	commit(t)
	wantPrinted(t, "diff", 0, "triggers_replace goes from 1 to 2, set at terraform.tfvars:1")
	wantPrinted(t, "diff --base HEAD", 0, "No changes.")
	wantPrinted(t, "diff --base nope", 2, "nope")
}

// A file that git ignores is taken to have been there when the base was applied.
func TestDiffWithIgnoredFiles(t *testing.T) {
	f := enterBranch(t, replacedKey+"-- .gitignore --\n*.tfvars\n-- terraform.tfvars --\nserial = 5\n")
	f.Write(t, "main.tf", strings.Replace(f.Files["main.tf"], "default = 1", "default = 2", 1))
	wantPrinted(t, "diff", 0, "No changes.")
	f.Write(t, "main.tf", strings.Replace(f.Files["main.tf"], "var.serial", "var.serial + 1", 1))
	wantPrinted(t, "diff", 0, "triggers_replace goes from 5 to 6")
}

func TestDiffSeesIntoSubmodules(t *testing.T) {
	library := fixture.New(t, replacedKey)
	library.Commit(t)
	f := enter(t, "-- main.tf --\nmodule \"library\" { source = \"./library\" }\n")
	git(t, "init", "-b", "main")
	git(t, "-c", "protocol.file.allow=always", "submodule", "add", library.Dir, "library")
	commit(t)
	f.Write(t, "outputs.tf", "output \"a\" { value = 1 }\n")
	wantPrinted(t, "diff", 0, "No changes.")
	f.Write(t, "library/main.tf", strings.Replace(library.Files["main.tf"], "default = 1", "default = 2", 1))
	wantPrinted(t, "diff", 0, "module.library.terraform_data.key will be replaced", "library/main.tf:2")
}

// Editors and git's autocrlf save the same code with other bytes.
func TestDiffIgnoresHowAFileIsSaved(t *testing.T) {
	f := enterBranch(t, replacedKey)
	f.Write(t, "main.tf", "\ufeff"+strings.NewReplacer("\n", "\r\n", " = ", "\t=\t").Replace(f.Files["main.tf"]))
	wantPrinted(t, "diff", 0, "No changes.")
}

const readerOfScript = `
-- app/main.tf --
resource "terraform_data" "script" { triggers_replace = filemd5("run.sh") }
resource "terraform_data" "text" {
  triggers_replace = <<-EOT
    a
  EOT
}
-- app/run.sh --
echo a
`

func TestDiffTakesTheBaseAsGitChecksItOut(t *testing.T) {
	f := enterBranch(t, readerOfScript)
	f.Write(t, "app/run.sh", "echo a\r\n")
	wantPrinted(t, "diff", 0, "1 to replace")

	f.Remove(t, "app/run.sh")
	f.Remove(t, "app/main.tf")
	git(t, "config", "core.autocrlf", "true")
	git(t, "checkout", "app")
	f.Write(t, "app/outputs.tf", "output \"a\" { value = 1 }\r\n")
	wantPrinted(t, "diff", 0, "No changes.")
	git(t, "mv", "app/main.tf", "app/renamed.tf")
	wantPrinted(t, "diff", 0, "No changes.")
	f.Write(t, "app/run.sh", "echo b\r\n")
	wantPrinted(t, "diff", 0, "1 to replace")
}

func TestDiffWithAFilter(t *testing.T) {
	f := enterBranch(t, readerOfScript+"-- .gitattributes --\n*.sh filter=pointer\n")
	// Git trusts its index only for a file that is older.
	if err := os.Chtimes("app/run.sh", time.Time{}, time.Unix(1e9, 0)); err != nil {
		t.Fatal(err)
	}
	git(t, "config", "filter.pointer.clean", "git hash-object --stdin")
	commit(t)
	f.Write(t, "app/outputs.tf", "output \"a\" { value = 1 }\n")
	wantPrinted(t, "diff --base HEAD", 0, "No changes.")
	f.Write(t, "app/run.sh", "echo b\n")
	wantPrinted(t, "diff --base HEAD", 0, "app/run.sh can't be read", "through a filter", "terraform_data.script can't be seen")
}

func TestDiffInASparseCheckout(t *testing.T) {
	for _, index := range []string{"--sparse-index", "--no-sparse-index"} {
		f := enterBranch(t, readerOfScript+"-- other/main.tf --\n"+key)
		f.Write(t, "other/main.tf", key+"output \"a\" { value = 1 }\n")
		commit(t)
		git(t, "sparse-checkout", "set", "--cone", index, "app")
		wantPrinted(t, "diff", 0, "No changes.")
	}
}

// readers has a reference to each place in which a canary may lie, by a pattern that finds its declaration.
var readers = map[string]string{
	`locals \{ a =`: "local.a", `locals \{ db_password`: "local.db_password", `variable "a" \{[^}]`: "var.a",
	`variable "api_key"`: "var.api_key", `output "a" \{ value = var.a`: "module.m.a",
}

// diffed returns what diff prints when each canary in an archive has changed, and a resource reads it.
func diffed(t *testing.T, archive string) string {
	f := enter(t, archive)
	for declaration, reference := range readers {
		if regexp.MustCompile(declaration).MatchString(archive) {
			name := strings.ReplaceAll(reference, ".", "_")
			f.Write(t, name+".tf", fmt.Sprintf("resource \"terraform_data\" %q { triggers_replace = %s }\n", name, reference))
		}
	}
	f.Commit(t)
	for name, text := range f.Files {
		f.Write(t, name, strings.ReplaceAll(text, "canary", "canary2"))
	}
	var all strings.Builder
	for _, format := range []string{"text", "json", "markdown"} {
		out, message, _ := execute(t, "diff", "--format", format)
		all.WriteString(out + message)
	}
	return all.String()
}

func TestDiffHidesSecretsOfBothSides(t *testing.T) {
	shown := 0
	for seed := range uint64(3) {
		for _, c := range canary.Cases(seed) {
			t.Run(c.Name, func(t *testing.T) {
				if out := diffed(t, c.Secret); canary.In(out) {
					t.Errorf("%s\nleaks in\n%s", c.Secret, out)
				}
				if canary.In(diffed(t, c.Control)) {
					shown++
				}
			})
		}
	}
	// Some of the expressions fail, or reach no resource.
	if shown < 10 {
		t.Errorf("only %d of the harmless neighbours are shown", shown)
	}
}

// What was sensitive in the base stays hidden when the edit takes that away, and the other way round.
func TestDiffHidesWhatOneSideHides(t *testing.T) {
	archive := func(word, isSensitive string) string {
		return fmt.Sprintf("-- main.tf --\nvariable \"a\" {\n  default = %q\n  sensitive = %s\n}\nresource \"terraform_data\" \"a\" { input = [var.a] }\n", word, isSensitive)
	}
	for _, sides := range [][2]string{{"true", "false"}, {"false", "true"}} {
		f := enterBranch(t, archive("canary", sides[0]))
		writeArchive(t, f, archive("canary2", sides[1]))
		for _, format := range []string{"text", "json"} {
			if out, _, _ := execute(t, "diff", "--format", format); canary.In(out) || !strings.Contains(out, "terraform_data.a") {
				t.Error(out)
			}
		}
	}
}
