package fix

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"golang.org/x/tools/txtar"

	"hcl-ls/analysis"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/workspace"
	"hcl-ls/diagnostics"
	"hcl-ls/diagnostics/rules"
	"hcl-ls/internal/fixture"
)

var updateFixes = flag.Bool("update-fixes", false, "rewrite the wanted sections in testdata/fixes")

const fixesDir = "../../testdata/fixes"

func diagnose(t testing.TB, s *analysis.Snapshot, dir string) []diagnostics.Diagnostic {
	t.Helper()
	found, err := diagnostics.Check(t.Context(), s, s.Dirs(dir), nil)
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(found, func(d diagnostics.Diagnostic) bool { return d.Code == problem.Unused })
}

// lockProviders makes the bundled schemas exact for the root in a fixture's top directory.
func lockProviders(t testing.TB, f *fixture.Fixture) {
	var lock strings.Builder
	for _, source := range []string{"hashicorp/aws", "hashicorp/local", "hashicorp/null", "hashicorp/random"} {
		fmt.Fprintf(&lock, "provider \"registry.terraform.io/%s\" {\n  version = %q\n}\n", source, schema.Bundled(source).Version)
	}
	f.Write(t, schema.LockFile, lock.String())
}

// fixedAll returns the snapshot after all safe fixes.
func fixedAll(t testing.TB, s *analysis.Snapshot, dir string) *analysis.Snapshot {
	t.Helper()
	bulk, err := All(t.Context(), s, s.Dirs(dir), func(string) bool { return true })
	if err != nil {
		t.Fatal(err)
	}
	for _, r := range bulk.Rewrites {
		s = s.WithText(r.Before.Path, r.After)
	}
	return s
}

// changedLines returns the lines that go and come.
func changedLines(f *fixture.Fixture, before, after *analysis.Snapshot) string {
	var out strings.Builder
	for _, name := range slices.Sorted(maps.Keys(f.Files)) {
		old := before.File(f.Join(name)).Text
		for _, e := range udiff.Lines(old, after.File(f.Join(name)).Text) {
			for line := range strings.Lines(old[e.Start:e.End]) {
				out.WriteString("    -" + line)
			}
			for line := range strings.Lines(e.New) {
				out.WriteString("    +" + line)
			}
		}
	}
	return out.String()
}

func isAligned(text string) bool { return string(hclwrite.Format([]byte(text))) == text }

// ownMessage returns the message, if it is worded here and not by the analysis.
func ownMessage(d diagnostics.Diagnostic) string {
	hasChain := d.Code.NeedsKnown() || d.Code == problem.DeferredRead
	if d.Finding != nil && (hasChain || strings.HasPrefix(d.Message, d.Finding.Message)) {
		return "…"
	}
	return d.Message
}

// listFixes describes each diagnostic and what each of its fixes does, and checks what holds for all.
func listFixes(t *testing.T, f *fixture.Fixture) string {
	s := f.Snapshot()
	found := diagnose(t, s, f.Dir)
	var out strings.Builder
	for _, d := range found {
		count := func(all []diagnostics.Diagnostic) int {
			return len(slices.DeleteFunc(slices.Clone(all), func(other diagnostics.Diagnostic) bool {
				return other.Code != d.Code || other.Severity != d.Severity || other.At.File.Path != d.At.File.Path
			}))
		}
		fmt.Fprintf(&out, "%s:%d %s %s `%s`\n  %s\n", f.Name(d.At.File.Path), d.At.File.Position(d.At.Start, syntax.Bytes).Line+1,
			d.Severity, d.Code, strings.Join(strings.Fields(d.At.Text()), " "), ownMessage(d))
		for _, fix := range Answers(t.Context(), s, d) {
			edited := s.WithEdits(edit.Formatted(fix.Edits))
			fmt.Fprintf(&out, "  %s %s\n%s", map[bool]string{true: "safe:", false: "offer:"}[fix.Safe], fix.Title, changedLines(f, s, edited))
			for _, file := range edited.Buffers() {
				if old := s.File(file.Path).Text; file.Broken() || isAligned(old) && !isAligned(file.Text) {
					t.Errorf("%q at %s spoils the syntax or the layout:\n%s", fix.Title, d.At, file.Text)
				}
			}
			if count(diagnose(t, edited, f.Dir)) >= count(found) {
				t.Errorf("%q at %s leaves the diagnostic", fix.Title, d.At)
			}
		}
		if fix, ok := Silence(d); !ok || count(diagnose(t, s.WithEdits(fix.Edits), f.Dir)) >= count(found) {
			t.Errorf("%s at %s can't be ignored", d.Code, d.At)
		}
	}
	return out.String()
}

// setSections rewrites some sections of an archive.
func setSections(t *testing.T, dir string, sections map[string]string) {
	path := filepath.Join(dir, strings.Split(t.Name(), "/")[1]+".txtar")
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	archive.Files = slices.DeleteFunc(archive.Files, func(file txtar.File) bool { return !strings.Contains(file.Name, ".") })
	for _, name := range slices.Sorted(maps.Keys(sections)) {
		archive.Files = append(archive.Files, txtar.File{Name: name, Data: []byte(sections[name])})
	}
	if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestFixes(t *testing.T) {
	fixture.Each(t, fixesDir+"/*.txtar", func(t *testing.T, f *fixture.Fixture) {
		lockProviders(t, f)
		s := f.Snapshot()
		fixed := fixedAll(t, s, f.Dir)
		got := map[string]string{"diagnostics": listFixes(t, f), "in-bulk": changedLines(f, s, fixed)}
		if *updateFixes {
			setSections(t, fixesDir, got)
			return
		}
		for name, text := range got {
			if text != f.Sections[name] {
				t.Error(udiff.Unified("want", name, f.Sections[name], text))
			}
		}
		if again := changedLines(f, fixed, fixedAll(t, fixed, f.Dir)); again != "" {
			t.Errorf("a second run changes\n%s", again)
		}

		asOnWindows := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
		saved := s
		for name, text := range f.Files {
			if strings.HasSuffix(name, ".tf") {
				saved = saved.WithText(f.Join(name), asOnWindows(text))
			}
		}
		for _, file := range fixedAll(t, saved, f.Dir).Buffers() {
			if want := asOnWindows(fixed.File(file.Path).Text); file.Text != want {
				t.Error(udiff.Unified("want", "with CRLF and a BOM", want, file.Text))
			}
		}
	})
}

// fixSeeds returns the first file of each archive.
func fixSeeds(t testing.TB) []string {
	paths, _ := filepath.Glob(fixesDir + "/*.txtar")
	var texts []string
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, string(archive.Files[0].Data))
	}
	return texts
}

// checkFixesParse checks that the result of every fix of a text parses, and that a safe one keeps the comments.
func checkFixesParse(t *testing.T, dir, text string) {
	path := filepath.Join(dir, "main.tf")
	s := analysis.New(workspace.Options{Folders: []string{dir}}).WithText(path, text)
	if s.File(path).Broken() {
		return
	}
	for _, d := range diagnose(t, s, dir) {
		fixes := Answers(t.Context(), s, d)
		if fix, ok := Silence(d); ok {
			fixes = append(fixes, fix)
		}
		for _, fix := range fixes {
			after := s.WithEdits(edit.Formatted(fix.Edits)).File(path)
			if after.Broken() || fix.Safe && edit.CountComments(after.Text) < edit.CountComments(text) {
				t.Fatalf("%q at %s spoils the text:\n%s", fix.Title, d.At, udiff.Unified("before", "after", text, after.Text))
			}
		}
	}
	fixedAll(t, s, dir)
}

func FuzzFixes(f *testing.F) {
	for _, text := range fixSeeds(f) {
		f.Add(text)
	}
	f.Add("output \"o\" {\n  value = var.a\xca\xcab\n}\n")
	f.Add("locals {\n  a = 1\n  a {}\n}\n")
	f.Add("locals {\n  a {}\n  a {}\n}\n")
	f.Add("output \"o\" {\n  value = 1\n  valu = 2\n}\n")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) { checkFixesParse(t, dir, text) })
}

var layouts = flag.Int("layouts", 3, "the number of random layouts of each file in TestFixesInOddLayouts")

// TestFixesInOddLayouts puts line ends, comments, parentheses and heredocs wherever they parse.
func TestFixesInOddLayouts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	dir := t.TempDir()
	gaps := []string{"\n", " ", " # note\n", "/* note */", "\r\n"}
	wraps := [][2]string{{"(", ")"}, {`"${`, `}"`}, {"(\n", "\n)"}, {"true ? ", " : null"}}
	for _, seed := range fixSeeds(t) {
		for range *layouts {
			text := seed
			for range 30 {
				file, _ := hclsyntax.ParseConfig([]byte(text), "", hcl.InitialPos)
				var ranges []hcl.Range
				syntax.Walk(file.Body.(*hclsyntax.Body), func(path []hclsyntax.Node) {
					if x, ok := path[len(path)-1].(hclsyntax.Expression); ok {
						ranges = append(ranges, x.Range())
					}
				})
				slices.SortFunc(ranges, func(a, b hcl.Range) int { return cmp.Or(a.Start.Byte-b.Start.Byte, a.End.Byte-b.End.Byte) })
				r := ranges[random.IntN(len(ranges))]
				gap := gaps[random.IntN(len(gaps))]
				wrap := wraps[random.IntN(len(wraps))]
				part := text[r.Start.Byte:r.End.Byte]
				changes := []string{gap + part, part + gap, gap + part, part + gap, wrap[0] + part + wrap[1], "<<EOT\na\nEOT\n"}
				changed := text[:r.Start.Byte] + changes[random.IntN(len(changes))] + text[r.End.Byte:]
				if _, diags := hclsyntax.ParseConfig([]byte(changed), "", hcl.InitialPos); !diags.HasErrors() {
					text = changed
				}
			}
			t.Run("", func(t *testing.T) { checkFixesParse(t, dir, text) })
		}
	}
}

// oldModule has that many resources, each with a workaround.
func oldModule(n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "resource \"random_pet\" \"r%d\" {\n  count = 1\n}\n\noutput \"o%[1]d\" {\n  value = concat(random_pet.r%[1]d.*.id, [\"\"])[0]\n}\n\n", i)
	}
	return text.String()
}

func BenchmarkLint(b *testing.B) {
	f := fixture.New(b, oldModule(1))
	s := f.Snapshot()
	for _, n := range s.Module(f.Dir).Nodes {
		b.Run(n.Block.Type, func(b *testing.B) {
			for b.Loop() {
				rules.InNodes(s, n.Module.Nodes[n.Index:n.Index+1], nil)
			}
		})
	}
}

func BenchmarkFixAll(b *testing.B) {
	for _, n := range []int{100, 1000} {
		f := fixture.New(b, oldModule(n))
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				fixedAll(b, f.Snapshot(), f.Dir)
			}
		})
	}
}
