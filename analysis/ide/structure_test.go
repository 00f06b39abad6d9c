package ide_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"hcl-ls/analysis"
	"hcl-ls/analysis/format"
	"hcl-ls/analysis/ide"
	"hcl-ls/analysis/rename"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/scope/scopetest"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/workspace"
)

func whole(file *syntax.File) syntax.Span { return file.Span(0, len(file.Text)) }

func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestApplyModifier(t *testing.T) {
	m := scopetest.Load(t, `
-- main.tf --
variable "input" {}
resource "terraform_data" "one" { input = "x" }
resource "terraform_data" "many" {
  for_each = local.ids
  input    = [each.key, each.value]
}
resource "terraform_data" "list" { count = 2 }
module "m" { source = "./m" }
locals {
  ids   = { a = terraform_data.one.id }
  mixed = { late = terraform_data.one.id, early = 1, list = [1, terraform_data.one.id] }
  early = [var.input, local.mixed, local.mixed.early, local.mixed.list[0], terraform_data.one.input, terraform_data.list[*].id, module.m.early]
  late  = [local.mixed.late, local.mixed.list[1], terraform_data.many["a"].id, module.m.late, [for r in terraform_data.list : r.id]]
}
-- m/main.tf --
output "early" { value = 1 }
output "late" { value = uuid() }`)
	file := m.File("main.tf")
	tokens, _ := ide.Tokens(t.Context(), m.Snapshot, whole(file))
	var got []string
	for _, token := range tokens {
		if token.Apply {
			got = append(got, file.Text[token.Start:token.End])
		}
	}
	expect(t, got, strings.Fields(`each value  terraform_data one id  terraform_data one id  terraform_data one id
		local mixed late  local mixed list  terraform_data many a id  module m late  r id`)...)
}

func TestOutlineHoldsNoValue(t *testing.T) {
	file := syntax.NewFile("/a.pkr.hcl", "source \"a\" \"b\\n\" {\n  env = { hunter2 = \"hunter2\" }\n  disk {\n    size = 1\n  }\n}\nlocals { l = 1 }\n", nil)
	var got []string
	var walk func(string, []ide.Symbol)
	walk = func(indent string, symbols []ide.Symbol) {
		for _, symbol := range symbols {
			got = append(got, indent+symbol.Title)
			walk(indent+" ", symbol.Children)
		}
	}
	walk("", ide.Outline(file))
	expect(t, got, `source "a" "b\n"`, " env", " disk", "  size", "locals", " l")
}

func TestSearch(t *testing.T) {
	m := scopetest.Load(t, `
-- main.tf --
resource "x_y" "west" {}
resource "x_y" "east" { region = "west" }
provider "aws" { alias = "west" }
locals { west = 1 }
locals {
  east      = local.west
  northWest = 2
}
check "c" {
  data "http" "west" {}
}
-- more.tf.json --
{"variable": {"a": {"default": "="}, "west": {}}}`)
	found, _ := ide.Search(t.Context(), m.Snapshot, "WEST")
	var got []string
	for _, symbol := range found {
		got = append(got, symbol.Title)
	}
	expect(t, got, "x_y.west", "provider.aws.west", "local.west", "local.northWest", "data.http.west", "var.west")
}

func TestFolds(t *testing.T) {
	file := syntax.NewFile("/a.tf", "# a\n# b\nlocals { # c\n  # d\n  l = [1,\n  2]\n  h = <<E\n{\nE\n  broken = \n}\n", nil)
	var got []string
	for _, fold := range ide.Folds(file) {
		got = append(got, file.Text[fold.Start:fold.End])
	}
	expect(t, got, "# a\n# b", " # c\n  # d\n  l = [1,\n  2]\n  h = <<E\n{\nE\n  broken = \n", "1,\n  2", "\n{\n")
}

func TestLinks(t *testing.T) {
	outside := scopetest.Load(t, "-- secret.txt --\n").Join("secret.txt")
	m := scopetest.Load(t, `
-- main.tf --
module "a" { source = "./m" }
module "b" { source = "x/y/z//sub" }
module "c" { source = "git::https://example.com/x/y" }
resource "terraform_data" "a" {}
data "aws_vpc" "a" {}
locals {
  dir   = "${path.module}/m"
  files = [file("${local.dir}/a.txt"), filemd5("m/a.txt"), file("absent.txt"), file(var.path), file("`+outside+`")]
}
-- m/main.tf --
-- m/a.txt --`)
	var got []string
	for _, link := range ide.Links(m.Snapshot, m.File("main.tf")) {
		_, page, _ := strings.Cut(link.URL, ".io")
		got = append(got, link.Text()+" "+m.Name(link.Path)+page)
	}
	expect(t, got, "./m m/main.tf", "x/y/z//sub /modules/x/y/z/latest", "aws_vpc /providers/hashicorp/aws/6.46.0/docs/data-sources/vpc",
		"${local.dir}/a.txt m/a.txt", "m/a.txt m/a.txt")
}

func TestDocsURL(t *testing.T) {
	for source, want := range map[string]string{
		"hashicorp/aws": "/providers/hashicorp/aws/6.0.0/docs/resources/s3_bucket", "example.com/a/b": "", schema.Builtin: "", "a/b)": "",
	} {
		if _, got, _ := strings.Cut(ide.DocsURL(source, "6.0.0", schema.Managed, "aws_s3_bucket"), ".io"); got != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}

func formatted(within syntax.Span) string {
	s := analysis.New(workspace.Options{}).WithText(within.File.Path, within.File.Text)
	return s.WithEdits(ide.Format(within)).File(within.File.Path).Text
}

func TestFormatByChunks(t *testing.T) {
	const text = "\ufefflocals { a=1 } # a\nlocals { long_name=\"${1}\" } # b\n\n\n# c\nvariable v {\ntype=\"string\"\n}\r\n\r\noutput \"o\" {\n\tvalue=<<E\n\nlocals {\nE\n}"
	want, err := format.Terraform([]byte(text))
	if got := formatted(whole(syntax.NewFile("/a.tf", text, nil))); got != string(want) || err != nil {
		t.Errorf("got %q, want %q (%v)", got, want, err)
	}
}

func TestFormatRange(t *testing.T) {
	file := syntax.NewFile("/a.tf", "locals {\na=1\nb=2\nc=\"${[\n1,\n]}\"\nd=4\n}\n", nil)
	lines := func(first, last int) string {
		return formatted(file.Span(file.Line(first).Start, file.Line(last+1).Start))
	}
	expect(t, []string{lines(1, 1), lines(3, 3)},
		"locals {\n  a = 1\nb=2\nc=\"${[\n1,\n]}\"\nd=4\n}\n",
		"locals {\na=1\nb=2\n  c = ([\n    1,\n  ])\nd=4\n}\n")
}

// Whatever the text, every answer lies in its file, and a rename that is not refused leaves it parsing.
func TestDamagedText(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	pieces := append(strings.Split(`{}[]()"=.,#*\😀`, ""), "", "\n", "${", "%{", "/*", "<<E\n", " for ", "\xff", "\r", "dynamic ")
	for _, name := range slices.Sorted(maps.Keys(scopetest.Names)) {
		m := scopetest.Load(t, scopetest.Names[name])
		for _, path := range slices.Sorted(maps.Keys(m.Files)) {
			for range 8 {
				text := m.Files[path]
				at := rng.IntN(len(text))
				text = text[:at] + pieces[rng.IntN(len(pieces))] + text[min(len(text), at+rng.IntN(8)):]
				s := m.Snapshot.WithText(m.Join(path), text)
				ask(t, s, s.File(m.Join(path)), rng)
			}
		}
	}
}

func ask(t *testing.T, s *analysis.Snapshot, file *syntax.File, rng *rand.Rand) {
	_, _, _ = ide.Outline(file), ide.Links(s, file), ide.Format(whole(file))
	_, _ = ide.Lenses(t.Context(), s, file)
	for _, fold := range ide.Folds(file) {
		_ = file.Text[fold.Start:fold.End]
	}
	tokens, _ := ide.Tokens(t.Context(), s, whole(file))
	for i, token := range tokens {
		if i > 0 && token.Start < tokens[i-1].End || strings.Contains(file.Text[token.Start:token.End], "\n") {
			t.Fatalf("bad token %v in %q", token, file.Text)
		}
		if rng.IntN(4) > 0 {
			continue
		}
		ide.Selections(file, token.End)
		ide.Definition(s, file, token.Start)
		_, _ = ide.References(t.Context(), s, file, token.Start)
		edits, _ := rename.Edits(t.Context(), s, file, token.Start, "fresh")
		if !file.Broken() && s.WithEdits(edits).File(file.Path).Broken() {
			t.Fatalf("renaming at %d breaks %q", token.Start, file.Text)
		}
	}
}

// BenchmarkKeystroke asks about a file of 1,500 lines, each time after an edit of one block.
func BenchmarkKeystroke(b *testing.B) {
	var text strings.Builder
	for i := range 150 {
		fmt.Fprintf(&text, "variable \"v%[1]d\" { default = 1 }\n\nresource \"terraform_data\" \"r%[1]d\" {\n  count = var.v%[1]d\n  input = {\n"+
			"    name = format(\"a-%%d\", count.index)\n    id   = terraform_data.first.id\n  }\n}\n\n", i)
	}
	m := scopetest.Load(b, text.String()+"resource \"terraform_data\" \"first\" {}\n")
	use := strings.Index(text.String(), "var.v0") + 4
	for name, request := range map[string]func(*analysis.Snapshot, *syntax.File){
		"definition": func(s *analysis.Snapshot, file *syntax.File) { ide.Definition(s, file, use) },
		"references": func(s *analysis.Snapshot, file *syntax.File) { _, _ = ide.References(b.Context(), s, file, use) },
		"lenses":     func(s *analysis.Snapshot, file *syntax.File) { _, _ = ide.Lenses(b.Context(), s, file) },
		"tokens":     func(s *analysis.Snapshot, file *syntax.File) { _, _ = ide.Tokens(b.Context(), s, whole(file)) },
		"links":      func(s *analysis.Snapshot, file *syntax.File) { ide.Links(s, file) },
		"outline":    func(_ *analysis.Snapshot, file *syntax.File) { ide.Outline(file) },
		"folds":      func(_ *analysis.Snapshot, file *syntax.File) { ide.Folds(file) },
		"format":     func(_ *analysis.Snapshot, file *syntax.File) { ide.Format(whole(file)) },
	} {
		b.Run(name, func(b *testing.B) {
			s, path := m.Snapshot, m.Join("main.tf")
			for i := 0; b.Loop(); i++ {
				s = s.WithText(path, fmt.Sprintf("%s# %d\n", m.Files["main.tf"], i))
				request(s, s.File(path))
			}
		})
	}
}

func TestOddDocsPages(t *testing.T) {
	for _, c := range []struct {
		mode              schema.Mode
		resourceType, end string
	}{
		{schema.Managed, "google_storage_bucket_iam_member", "/resources/storage_bucket_iam"},
		{schema.Managed, "google_project_iam_binding", "/resources/google_project_iam"},
		{schema.Data, "google_storage_bucket_iam_policy", "/data-sources/storage_bucket_iam_policy"},
		{schema.Data, "google_project", "/data-sources/project"},
		{schema.Managed, "aws_alb_listener", "/resources/lb_listener"},
		{schema.Managed, "azurerm_network_packet_capture", ""},
	} {
		if _, got, _ := strings.Cut(ide.DocsURL("a/b", "", c.mode, c.resourceType), "/docs"); got != c.end {
			t.Errorf("%s: got %q, want %q", c.resourceType, got, c.end)
		}
	}
}
