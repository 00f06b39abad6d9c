package syntax

import (
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

const sample = `# A comment.
variable "a" { default = "é😀${"}"}" }
locals {
  script = <<-EOT
resource "in" "heredoc" {
  ${join("\n", [for s in ["{"] : s])} $${no} %{if true}x%{endif}
  EOT
}
/*
output "in_comment" {
*/
check "c" {
data "nested" "unindented" {}
}
output "b" { value = 1 <= 2 ? 'a' : 2 }
`

// outline returns the types and labels of a file's blocks.
func outline(bodies ...*hclsyntax.Body) (names []string) {
	for _, body := range bodies {
		for _, block := range body.Blocks {
			names = append(names, strings.Join(append([]string{block.Type}, block.Labels...), " "))
		}
	}
	return names
}

func bodies(f *File) (all []*hclsyntax.Body) {
	for _, chunk := range f.Chunks {
		all = append(all, chunk.Tree().Body)
	}
	return all
}

func TestCutsOnlyAtTheTop(t *testing.T) {
	f := NewFile("main.tf", sample, nil)
	if got := outline(bodies(f)...); !slices.Equal(got, []string{"variable a", "locals", "check c", "output b"}) {
		t.Errorf("the blocks are %q", got)
	}
	moved := NewFile("main.tf", "locals {}\n"+sample, f)
	if last := len(f.Chunks) - 1; moved.Chunks[len(moved.Chunks)-1].Chunk != f.Chunks[last].Chunk {
		t.Error("a chunk that only moved was not reused")
	}
}

func TestHalfTypedLineSpoilsOnlyItself(t *testing.T) {
	for _, typed := range []string{"var.", "", "x ?", "f(", "[1,", "{", `"a`, `"${`, "<<EOT", "/* a", "a b", "1)"} {
		f := NewFile("main.tf", "locals {\n  before = 1\n  typed = "+typed+"\n  after = 2\n}\noutput \"o\" { value = 1 }\n", nil)
		tree := f.Chunks[0].Tree()
		onlyFirstBroken := len(f.Chunks) == 2 && tree.Problem != nil && f.Chunks[1].Tree().Problem == nil
		if !onlyFirstBroken || len(tree.Body.Blocks[0].Body.Attributes) != 3 {
			t.Errorf("%q: %d chunks, %+v", typed, len(f.Chunks), tree)
		}
	}
}

func TestEncodingsNameTheirCause(t *testing.T) {
	for _, row := range [][3]string{
		{"main.tf", "\xff\xfel\x00o\x00", "UTF-16"}, {"main.tf", "l\x00o\x00c\x00a\x00", "UTF-16"},
		{"main.tf", "locals {\r  a = 1\r}\r", "carriage return"}, {"main.tf", "locals {\n  a = \"caf\xe9\"\n}\n", "encoding"},
		{"main.tf", "locals {\n  a =\u00a01\n}\n", "U+00A0"}, {"main.tf.json", "\ufeff{}", "byte order mark"},
	} {
		if problem := NewFile(row[0], row[1], nil).Chunks[0].Tree().Problem; problem == nil || !strings.Contains(problem.Message, row[2]) {
			t.Errorf("%q: %+v", row[1], problem)
		}
	}
}

// FuzzChunks holds that chunks cover the text, and that a file that hcl accepts reads the same in chunks.
func FuzzChunks(f *testing.F) {
	f.Add(sample)
	f.Add(strings.ReplaceAll(strings.ReplaceAll(sample, "'", `"`), "\n", "\r\n"))
	f.Add(`{"resource": {"a": {"b": {"count": "${1}", "lifecycle": [{}]}}}, "variable": {"v": null}}`)
	f.Fuzz(func(t *testing.T, text string) {
		NewFile("main.tf.json", text, nil).Broken()
		NewFile("a.tftpl", text, nil).Template()
		file := NewFile("main.tf", text, nil)
		covered := ""
		for _, chunk := range file.Chunks {
			if problem := chunk.Tree().Problem; problem != nil && problem.Limit {
				return
			}
			covered += chunk.Text
		}
		if covered != text {
			t.Fatalf("the chunks hold %q", covered)
		}
		whole, diags := hclsyntax.ParseConfig([]byte(text), "", hcl.InitialPos)
		if diags.HasErrors() || strings.Contains(text, "\x00") {
			return
		}
		got := outline(bodies(file)...)
		want := outline(whole.Body.(*hclsyntax.Body))
		if file.Broken() || !slices.Equal(got, want) {
			t.Fatalf("chunks give %q (broken: %v), and hcl %q", got, file.Broken(), want)
		}
	})
}

// FuzzPositions holds that a position leads back to its offset.
func FuzzPositions(f *testing.F) {
	f.Add("a😀e\u0301\r\n漢\r\n\rb\xff\n")
	f.Add(strings.Repeat("é😀a", 200))
	f.Fuzz(func(t *testing.T, text string) {
		file := &File{Text: text}
		for offset := range text {
			if offset > 0 && text[offset-1:offset+1] == "\r\n" {
				continue
			}
			for _, unit := range []Unit{UTF16, Bytes, Runes} {
				if at := file.Position(offset, unit); file.Offset(at, unit) != offset {
					t.Fatalf("%d is at %v in unit %d, which leads to %d", offset, at, unit, file.Offset(at, unit))
				}
			}
		}
	})
}

func BenchmarkNewFileAfterEdit(b *testing.B) {
	text := strings.Repeat("resource \"a\" \"b\" {\n  count = var.on ? 1 : 0\n  name  = \"${var.name}-x\"\n}\n\n", 1000)
	previous := NewFile("main.tf", text, nil)
	for b.Loop() {
		NewFile("main.tf", "locals {}\n"+text, previous)
	}
}
