package analysis_test

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"hcl-ls/analysis"
	"hcl-ls/analysis/vfs"
	"hcl-ls/analysis/workspace"
	"hcl-ls/diagnostics"
	"hcl-ls/internal/bug"
	"hcl-ls/internal/fixture"
)

// check compares the errors and warnings of a workspace with some texts, each "FILE SEVERITY CODE".
func check(t *testing.T, f *fixture.Fixture, s *analysis.Snapshot, want ...string) {
	t.Helper()
	found, err := diagnostics.Check(t.Context(), s, s.Dirs(f.Dir), nil)
	if err != nil {
		t.Fatal(err)
	}
	s.EndRound()
	var got []string
	for _, d := range found {
		if d.Severity.String() != "hint" {
			got = append(got, fmt.Sprint(f.Name(d.At.File.Path), " ", d.Severity, " ", d.Code))
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

const lookUp = `
-- main.tf --
variable "stage" { default = "a" }
output "by_file" { value = { a = 1 }[trimspace(file("key.txt"))] }
output "by_input" { value = { a = 1 }[var.stage] }
-- key.txt --
a
`

func TestSiblingSnapshotsShareNoWrongAnswer(t *testing.T) {
	f := fixture.New(t, lookUp)
	first := f.Snapshot()
	check(t, f, first)
	withStage := func(stage string) *analysis.Snapshot {
		options := first.Options()
		options.Vars = map[string]workspace.Var{"stage": {Text: stage}}
		return first.WithOptions(options)
	}
	revision := func(name string, content []byte) *analysis.Snapshot {
		return first.WithFS(vfs.Overlay{Base: vfs.Disk, Files: map[string][]byte{f.Join(name): content}})
	}
	for range 2 {
		check(t, f, withStage("a"))
		check(t, f, withStage("b"), "main.tf error unknown-key")
		check(t, f, first.WithText(f.Join("key.txt"), "b"), "main.tf error unknown-key")
		check(t, f, revision("key.txt", []byte("a")))
		check(t, f, revision("key.txt", []byte("b")), "main.tf error unknown-key")
		check(t, f, revision("key.txt", nil), "main.tf warning missing-file")
		check(t, f, revision("terraform.tfvars", []byte(`stage = "b"`)), "main.tf error unknown-key")
		check(t, f, first)
	}
}

// spy is the disk, with a hook on opening a file.
type spy struct {
	vfs.FS
	opening func(path string) error
}

func (s spy) Open(path string) (io.ReadCloser, error) {
	if err := s.opening(path); err != nil {
		return nil, err
	}
	return s.FS.Open(path)
}

func spyOn(f *fixture.Fixture, opening func(name string) error) *analysis.Snapshot {
	return f.Snapshot().WithFS(spy{vfs.Disk, func(path string) error { return opening(f.Name(path)) }})
}

func TestChangeOfOneFileLeavesOthersUnread(t *testing.T) {
	f := fixture.New(t, `
-- main.tf --
output "o" { value = [for name in fileset("site", "*") : filemd5("site/${name}")] }
-- site/a.txt --
-- site/b.txt --
`)
	var opened []string
	s := spyOn(f, func(name string) error {
		if strings.HasPrefix(name, "site/") {
			opened = append(opened, name)
		}
		return nil
	})
	check(t, f, s)
	f.Write(t, "site/b.txt", "new")
	check(t, f, s.WithChanges(f.Join("site/b.txt")))
	if want := []string{"site/a.txt", "site/b.txt", "site/b.txt"}; !slices.Equal(opened, want) {
		t.Errorf("opened %q, want %q", opened, want)
	}
}

func TestInternalErrorCostsOneDeclaration(t *testing.T) {
	f := fixture.New(t, lookUp+"-- terraform.tfvars --\nstage = \"b\"\n")
	s := spyOn(f, func(name string) error {
		if name == "key.txt" {
			panic(bug.Drill{})
		}
		return nil
	})
	check(t, f, s, "main.tf warning internal-error", "main.tf error unknown-key")
	check(t, f, s.WithFS(vfs.Disk), "main.tf error unknown-key")
}

func TestUnreadableFileMayDeclareAnything(t *testing.T) {
	f := fixture.New(t, "-- main.tf --\noutput \"o\" { value = var.size }\n-- variables.tf --\n")
	check(t, f, f.Snapshot(), "main.tf error undefined-reference")
	s := spyOn(f, func(name string) error {
		if name == "variables.tf" {
			return fs.ErrPermission
		}
		return nil
	})
	check(t, f, s, "variables.tf error unreadable")
}

func TestSeverityInDynamicBlockAfterMending(t *testing.T) {
	f := fixture.New(t, `
-- main.tf --
resource "aws_security_group" "g" {
  dynamic "ingress" {
    for_each = [1]
    content {
      from_port = local.prot
      to_port   = 1
      protocol  = "tcp"
    }
  }
}
-- other.tf --
`)
	broken := f.Snapshot().WithText(f.Join("other.tf"), "locals = = {\n  a = 1\n}\n")
	check(t, f, broken, "other.tf error syntax")
	check(t, f, broken.WithText(f.Join("other.tf"), ""), "main.tf error undefined-reference")
}

func TestEachRootValidatesWithItsOwnProviders(t *testing.T) {
	f := fixture.New(t, `
-- a/main.tf --
module "m" { source = "../m" }
-- a/.terraform.lock.hcl --
provider "hashicorp/random" { version = "2.0.0" }
-- b/main.tf --
module "m" { source = "../m" }
-- b/.terraform.lock.hcl --
provider "hashicorp/random" { version = "3.9.0" }
-- m/main.tf --
resource "random_pet" "p" { colour = "red" }
`)
	check(t, f, f.Snapshot(), "m/main.tf error invalid-argument")
	if found, err := diagnostics.Check(t.Context(), f.Snapshot(), []string{f.Join("a")}, []string{f.Join("m")}); len(found) > 0 || err != nil {
		t.Errorf("the first root alone has %v, %v", found, err)
	}
}

func TestLinkedModuleStartsFromItsTarget(t *testing.T) {
	f := fixture.New(t, `
-- prod/main.tf --
module "m" { source = "./app" }
-- prod/key.txt --
beside the link
-- modules/key.txt --
a
-- modules/app/main.tf --
module "label" { source = "../label" }
output "o" { value = { a = 1 }[trimspace(file("${path.module}/../key.txt"))] }
-- modules/label/main.tf --
`)
	f.Link(t, "prod/app", "../modules/app")
	check(t, f, f.Snapshot())
}

func TestOnlyDirectoriesInUseAreWatched(t *testing.T) {
	f := fixture.New(t, "-- envs/prod/main.tf --\n-- build/a/b/x.js --\n")
	watched := make(chan string, 1000)
	check(t, f, analysis.New(workspace.Options{Folders: []string{f.Dir}, Watch: func(dir string) { watched <- dir }}))
	close(watched)
	var names []string
	for dir := range watched {
		names = append(names, f.Name(dir+string(os.PathSeparator)))
	}
	slices.Sort(names)
	if want := []string{"", "build/", "envs/", "envs/prod/"}; !slices.Equal(slices.Compact(names), want) {
		t.Errorf("watched %q, want %q", slices.Compact(names), want)
	}
}
