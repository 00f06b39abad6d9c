package diagnostics

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"hcl-ls/analysis"
	"hcl-ls/internal/fixture"
)

// benchSnapshot returns a snapshot and the file to edit.
func benchSnapshot(b *testing.B) (*analysis.Snapshot, string) {
	f := fixture.ForBenchmark(b)
	return f.Snapshot(), f.Path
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
	f := fixture.Library(b)
	f.Commit(b)
	s, path := f.Snapshot(), f.Path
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

// BenchmarkCommentWithLargeState is the check after a comment is typed in a root whose state has 7,000 instances, in 51 MB.
func BenchmarkCommentWithLargeState(b *testing.B) {
	const resources, instances = 70, 100
	metadata := map[string]string{}
	for i := range 60 {
		metadata[fmt.Sprint("k", i)] = strings.Repeat("v", 110)
	}
	encoded, err := json.Marshal(metadata)
	if err != nil {
		b.Fatal(err)
	}
	text := fmt.Sprintf("locals { metadata = %s }\n", encoded) + repeated(resources, `
resource "aws_s3_object" "o%d" {
  count    = 100
  bucket   = "b"
  key      = "k${count.index}"
  metadata = local.metadata
}
`)
	instance := `,{"index_key": %[1]d, "attributes": {"id": "%[1]d", "bucket": "b", "key": "k%[1]d", "metadata": ` + string(encoded) + `}}`
	resource := `,{"mode": "managed", "type": "aws_s3_object", "name": "o%d", "instances": [` + repeated(instances, instance)[1:] + `]}`
	f := fixture.New(b, text)
	f.Write(b, "terraform.tfstate", `{"version": 4, "resources": [`+repeated(resources, resource)[1:]+`]}`)
	path := f.Join("main.tf")
	s := f.Snapshot().WithText(path, text)
	if found := checkAround(b, s, path); len(found) > 0 {
		b.Fatal(found)
	}
	n := 0
	for b.Loop() {
		n++
		s = s.WithText(path, fmt.Sprintf("# comment %d\n", n)+text)
		checkAround(b, s, path)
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
