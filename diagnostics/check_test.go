package diagnostics

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"hcl-ls/analysis"
	"hcl-ls/analysis/syntax"
	"hcl-ls/internal/fixture"
)

// marksOf returns the diagnostics of a whole fixture, as caret lines would ask for them.
func marksOf(t *testing.T, f *fixture.Fixture) []fixture.Mark {
	t.Helper()
	s := f.Snapshot()
	found, err := Check(t.Context(), s, s.Dirs(f.Dir), nil)
	if err != nil {
		t.Fatal(err)
	}
	var marks []fixture.Mark
	for _, d := range found {
		start := d.At.File.Position(d.At.Start, syntax.Bytes)
		marks = append(marks, fixture.Mark{
			Name: f.Name(d.At.File.Path), Line: start.Line, Start: start.Column, End: start.Column + d.At.End - d.At.Start,
			Severity: d.Severity.String(), Code: string(d.Code), Text: d.Message,
		})
	}
	return marks
}

func TestCaretLines(t *testing.T) {
	fixture.Each(t, "../testdata/diagnostics/*.txtar", func(t *testing.T, f *fixture.Fixture) {
		got := marksOf(t, f)
		for _, want := range f.Marks {
			i := slices.IndexFunc(got, func(m fixture.Mark) bool {
				says := strings.Contains(m.Text, want.Text)
				m.Text = want.Text
				return says && m == want
			})
			if i < 0 {
				t.Errorf("missing: %v", want)
				continue
			}
			got = slices.Delete(got, i, i+1)
		}
		for _, m := range got {
			t.Errorf("unwanted: %v", m)
		}
	})
}

// TestAsPeopleSaveThem writes every fixture again with other line ends, a byte order mark and tabs.
func TestAsPeopleSaveThem(t *testing.T) {
	outline := func(marks []fixture.Mark) (lines []string) {
		for _, m := range marks {
			lines = append(lines, fmt.Sprint(m.Name, m.Line, m.Severity, m.Code))
		}
		return lines
	}
	fixture.Each(t, "../testdata/diagnostics/*.txtar", func(t *testing.T, f *fixture.Fixture) {
		want := outline(marksOf(t, f))
		for name, text := range f.Files {
			if !strings.HasSuffix(name, ".json") {
				f.Write(t, name, "\ufeff"+strings.NewReplacer("\n  ", "\r\n\t", "\n", "\r\n").Replace(text))
			}
		}
		if got := outline(marksOf(t, f)); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

// TestRevisedAsFresh edits one thing after a round. Whether or not other modules can see it, the result must be a fresh check's.
func TestRevisedAsFresh(t *testing.T) {
	t.Run("from nothing", func(t *testing.T) { testRevisedAsFresh(t, "") })
	t.Run("from a state", func(t *testing.T) {
		testRevisedAsFresh(t, `-- terraform.tfstate --
{"version": 4, "resources": [
  {"mode": "managed", "type": "terraform_data", "name": "first", "instances": [{"index_key": 0, "attributes": {"id": "a"}}]},
  {"mode": "managed", "type": "terraform_data", "name": "other", "instances": [{"attributes": {"id": "b", "input": {"value": "a", "type": "string"}}}]},
  {"module": "module.m", "mode": "managed", "type": "terraform_data", "name": "key", "instances": [{"attributes": {"id": "c"}}]}
]}
`)
	})
}

func testRevisedAsFresh(t *testing.T, moreFiles string) {
	f := fixture.New(t, `
-- main.tf --
locals {
  size  = 0
  label = "a"
  path  = "x"
}
resource "terraform_data" "first" { count = local.size }
resource "terraform_data" "other" { input = local.label }
module "m" {
  source     = "./m"
  key        = local.path
  depends_on = [terraform_data.first]
}
resource "terraform_data" "keyed" { for_each = { k = 1 } }
moved {
  from = terraform_data.keyed["j"]
  to   = terraform_data.keyed["k"]
}
output "picked" { value = { one = 1 }[module.m.name] }
output "broken" { value = [terraform_data.other.id][1] }
-- m/main.tf --
variable "key" {}
locals { name = "one" }
data "local_file" "f" { filename = var.key }
resource "terraform_data" "n" { count = length(data.local_file.f.content) }
resource "terraform_data" "key" {}
resource "terraform_data" "late" { count = length(terraform_data.key.id) }
output "name" { value = local.name }
`+moreFiles)
	describe := func(s *analysis.Snapshot) (lines []string) {
		found, err := CheckOpen(t.Context(), s)
		s.EndRound()
		if err != nil {
			t.Fatal(err)
		}
		for _, d := range found {
			line := fmt.Sprint(d.At.File.Path, d.At.Start, d.At.End, d.Message)
			for _, r := range d.Related {
				line += fmt.Sprint(r.At.File.Path, r.At.Start, r.At.End, r.Message)
			}
			lines = append(lines, line)
		}
		return lines
	}
	opened := func(edited, old, text string) *analysis.Snapshot {
		s := f.Snapshot()
		for name, content := range f.Files {
			if name == edited {
				content = strings.Replace(content, old, text, 1)
			}
			s = s.WithText(f.Join(name), content)
		}
		return s
	}
	for _, edit := range [][3]string{
		{"main.tf", "locals {", "# moved\nlocals {"}, {"m/main.tf", "locals {", "\n\nlocals {"},
		{"main.tf", `"a"`, `"a longer label"`}, {"main.tf", "size  = 0", "size  = 1"}, {"main.tf", `"x"`, "terraform_data.other.id"},
		{"main.tf", "k = 1", "j = 1"}, {"main.tf", `"x"`, `uuid()`}, {"main.tf", "[1]", "[0]"}, {"m/main.tf", `"one"`, `"two"`}, {"m/main.tf", `locals { name = "one" }`, ""},
		{"m/main.tf", `"key" {}` + "\nresource", `"key" { count = 0 }` + "\nresource"}, {"m/main.tf", "locals {", "locals { extra = var.gone }\nlocals {"},
	} {
		s := opened("", "", "")
		describe(s)
		got := describe(s.WithText(f.Join(edit[0]), strings.Replace(f.Files[edit[0]], edit[1], edit[2], 1)))
		if want := describe(opened(edit[0], edit[1], edit[2])); !slices.Equal(got, want) {
			t.Errorf("after %q:\n%s\na fresh check has:\n%s", edit, strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	}
}

// TestDraftOfSharedInclude edits a file that has one fault in all units, and one in a unit that no draft evaluates.
func TestDraftOfSharedInclude(t *testing.T) {
	const root = "inputs = { a = 1 }\nlocals { size = { a = 1, b = 2, c = 3 }[basename(get_terragrunt_dir())] }\ndependencies { paths = local.gone }\n"
	archive := "-- root.hcl --\n" + root
	for _, unit := range []string{"a", "b", "c", "d"} {
		archive += "-- " + unit + "/terragrunt.hcl --\ninclude { path = find_in_parent_folders(\"root.hcl\") }\n"
	}
	f := fixture.New(t, archive)
	path := f.Join("root.hcl")
	before := f.Snapshot().WithText(path, root)
	earlier, _ := CheckOpen(t.Context(), before)
	s := before.WithText(path, strings.Replace(root, "a = 1", "a = local.typed", 1))
	drafted, _ := Draft(t.Context(), s, s.Buffer(path), nil, earlier, DraftInstances)
	checked, _ := CheckOpen(t.Context(), s)
	isSame := func(a, b Diagnostic) bool { return a.At.Same(b.At) && a.Code == b.Code }
	if len(checked) != 3 || !slices.EqualFunc(drafted, checked, isSame) || drafted[2].Message != checked[2].Message {
		t.Errorf("the draft has %v, and the check %v", drafted, checked)
	}
}

// TestDraftWithoutInstances edits a declaration whose error only a plan finds, and drafts it as when the instances take too long.
func TestDraftWithoutInstances(t *testing.T) {
	const text = "variable \"key\" { default = \"b\" }\noutput \"o\" { value = [1, { a = 1 }[var.key]] }\n"
	f := fixture.New(t, "-- main.tf --\n"+text)
	path := f.Join("main.tf")
	before := f.Snapshot().WithText(path, text)
	earlier, _ := CheckOpen(t.Context(), before)
	for _, edit := range []struct {
		from, to string
		want     []string
	}{
		{"[1,", "[1000,", []string{"[var.key]"}},
		{"]] }", "]][0] }", []string{"[var.key]"}},
		{"\"o\" { value = [1, { a = 1 }[var.key]]", "\"p\" { value = var.key", nil},
	} {
		s := before.WithText(path, strings.Replace(text, edit.from, edit.to, 1))
		drafted, _ := Draft(t.Context(), s, s.Buffer(path), before.Module(f.Dir), earlier, 0)
		var marked []string
		for _, d := range drafted {
			marked = append(marked, d.At.Text())
		}
		if !slices.Equal(marked, edit.want) {
			t.Errorf("after %q becomes %q, the draft marks %q", edit.from, edit.to, marked)
		}
	}
}
