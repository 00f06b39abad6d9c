package diagnostics

import (
	"flag"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"hcl-ls/analysis"
	"hcl-ls/analysis/workspace"
	"hcl-ls/internal/fixture"
)

var (
	benchWorkspace = flag.String("workspace", "", "benchmark this directory in place of a generated one")
	benchFile      = flag.String("file", "main.tf", "the file of the workspace to edit")
)

// benchSnapshot returns a snapshot and the file to edit: a module of 600 declarations with ten callers.
func benchSnapshot(b *testing.B) (*analysis.Snapshot, string) {
	if *benchWorkspace != "" {
		return analysis.New(workspace.Options{Folders: []string{*benchWorkspace}}), filepath.Join(*benchWorkspace, *benchFile)
	}
	var archive strings.Builder
	archive.WriteString("-- main.tf --\nvariable \"name\" {}\nresource \"aws_vpc\" \"this\" { cidr_block = \"10.0.0.0/8\" }\n")
	for i := range 150 {
		fmt.Fprintf(&archive, `
variable "ranges_%[1]d" { default = ["10.%[1]d.0.0/24", "10.%[1]d.1.0/24"] }
locals { tags_%[1]d = merge({ Name = "${var.name}-%[1]d" }, { Size = length(var.ranges_%[1]d) }) }
resource "aws_subnet" "s%[1]d" {
  count      = length(var.ranges_%[1]d)
  vpc_id     = aws_vpc.this.id
  cidr_block = element(var.ranges_%[1]d, count.index)
  tags       = local.tags_%[1]d
}
output "ids_%[1]d" { value = aws_subnet.s%[1]d[*].id }
`, i)
	}
	for i := range 10 {
		fmt.Fprintf(&archive, "-- r%[1]d/main.tf --\nmodule \"m\" {\n  source = \"../\"\n  name = \"r%[1]d\"\n}\n", i)
	}
	f := fixture.New(b, archive.String())
	return f.Snapshot(), f.Join("main.tf")
}

func checkAround(b *testing.B, s *analysis.Snapshot, path string) []Diagnostic {
	found, err := CheckOpen(b.Context(), s)
	if err != nil || s.Buffer(path) == nil {
		b.Fatal(err)
	}
	s.EndRound()
	return found
}

func typed(s *analysis.Snapshot, path, text string, n int) *analysis.Snapshot {
	return s.WithText(path, fmt.Sprintf("locals {\n  typed = var.v%d\n}\n", n)+text)
}

// BenchmarkDraft is the path from a key press to its file's diagnostics.
func BenchmarkDraft(b *testing.B) {
	s, path := benchSnapshot(b)
	text := s.File(path).Text
	s = typed(s, path, text, -1)
	found := checkAround(b, s, path)
	n := 0
	for b.Loop() {
		before := s.Module(filepath.Dir(path))
		n++
		s = typed(s, path, text, n)
		found, _ = Draft(b.Context(), s, s.Buffer(path), before, found, DraftInstances)
	}
}

// BenchmarkCheckAfterEdit is the work that follows a pause in typing.
func BenchmarkCheckAfterEdit(b *testing.B) {
	s, path := benchSnapshot(b)
	text := s.File(path).Text
	n := 0
	s = typed(s, path, text, -1)
	checkAround(b, s, path)
	for b.Loop() {
		n++
		s = typed(s, path, text, n)
		checkAround(b, s, path)
	}
}

// BenchmarkMarks is the comparison with the base that follows that check, where the edit replaces 3,010 instances.
func BenchmarkMarks(b *testing.B) {
	s, path := benchSnapshot(b)
	if *benchWorkspace != "" {
		b.Skip("it edits the generated module")
	}
	(&fixture.Fixture{Dir: filepath.Dir(path)}).Commit(b)
	text := s.File(path).Text
	n := 0
	for b.Loop() {
		n++
		s = s.WithText(path, strings.Replace(text, "10.0.0.0/8", fmt.Sprintf("11.%d.%d.0/24", n/256, n%256), 1))
		plans, err := ChangesOfOpen(b.Context(), s)
		if err != nil || len(Marks(s, plans)) == 0 {
			b.Fatal("nothing is marked", err)
		}
		s.EndRound()
	}
}

// BenchmarkCheckCold starts from nothing but the files.
func BenchmarkCheckCold(b *testing.B) {
	s, path := benchSnapshot(b)
	for b.Loop() {
		checkAround(b, analysis.New(s.Options()).WithText(path, s.File(path).Text), path)
	}
}

// BenchmarkDraftOfSharedInclude is the path from a key press in a file that 200 Terragrunt units include, to its diagnostics.
func BenchmarkDraftOfSharedInclude(b *testing.B) {
	const root = `
generate "provider" {
  path      = "provider.tf"
  if_exists = "overwrite"
  contents  = "provider \"aws\" { region = \"eu-west-1\" }"
}
remote_state {
  backend = "s3"
  config  = { bucket = "states", key = "${path_relative_to_include()}/state" }
}
inputs = { name = basename(get_terragrunt_dir()) }
`
	var archive strings.Builder
	archive.WriteString("-- root.hcl --" + root)
	for i := range 200 {
		fmt.Fprintf(&archive, `-- modules/m%[1]d/main.tf --
variable "name" {}
resource "aws_sqs_queue" "this" { name = var.name }
-- live/u%[1]d/terragrunt.hcl --
include "root" { path = find_in_parent_folders("root.hcl") }
terraform { source = "../../modules//m%[1]d" }
`, i)
	}
	f := fixture.New(b, archive.String())
	path := f.Join("root.hcl")
	s := f.Snapshot().WithText(path, root)
	checkAround(b, s, path)
	n := 0
	for b.Loop() {
		n++
		s = s.WithText(path, fmt.Sprintf("locals { typed = local.v%d }", n)+root)
		if found, _ := Draft(b.Context(), s, s.Buffer(path), nil, nil, DraftInstances); len(found) != 1 {
			b.Fatal(found)
		}
	}
}
