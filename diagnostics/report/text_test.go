package report

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"hcl-ls/analysis"
	"hcl-ls/diagnostics"
	"hcl-ls/internal/fixture"
)

func check(t *testing.T, f *fixture.Fixture) (*analysis.Snapshot, []diagnostics.Diagnostic) {
	t.Helper()
	s := f.Snapshot()
	found, err := diagnostics.Check(t.Context(), s, s.Dirs(f.Dir), nil)
	if err != nil {
		t.Fatal(err)
	}
	return s, found
}

func link(t *testing.T, f *fixture.Fixture, name, target string) {
	t.Helper()
	if err := os.Symlink(f.Join(target), f.Join(name)); err != nil {
		t.Skip(err)
	}
}

func textOf(t *testing.T, f *fixture.Fixture, options TextOptions) string {
	t.Helper()
	t.Chdir(f.Dir)
	s, found := check(t, f)
	var out strings.Builder
	if err := Text(&out, s, found, options); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func checkText(t *testing.T, f *fixture.Fixture, options TextOptions, want string) {
	t.Helper()
	if got := textOf(t, f, options); got != strings.TrimPrefix(want, "\n") {
		t.Errorf("got\n%s\nwant%s", got, want)
	}
}

func TestHintsAreCounted(t *testing.T) {
	f := fixture.New(t, `
-- main.tf --
output "o" { value = var.nope }
output "p" { value = file("gone.txt") }
variable "a" {}
variable "b" {}
`)
	const graver = `
main.tf:2:27: warning: The plan fails unless a build step writes gone.txt first. [missing-file]
     2 | output "p" { value = file("gone.txt") }
       |                           ^^^^^^^^^^

main.tf:1:22: error: var.nope is not declared. [undefined-reference]
     1 | output "o" { value = var.nope }
       |                      ^^^^^^^^

`
	const counts = "1 error, 1 warning, 2 hints\n"
	checkText(t, f, TextOptions{}, graver+"Add --hints to list 2 unused.\n"+counts)
	checkText(t, f, TextOptions{Hints: true}, `
main.tf:3:10: hint: var.a is not used. [unused]
main.tf:4:10: hint: var.b is not used. [unused]
`+graver+counts)
}

func TestWhatIsNotCheckedIsListed(t *testing.T) {
	f := fixture.New(t, `
-- .hcl-ls.hcl --
severity = { limit = "hint" }
-- main.tf --
output "o" { value = format("%9000000000s", "a") }
`)
	if got := textOf(t, f, TextOptions{}); !strings.Contains(got, ": hint:") || !strings.Contains(got, "[limit]") {
		t.Error(got)
	}
}

// sharedFile is in a, copied to b, and linked from c. It is right in d, and wrong in another way in e.
func sharedFile(t *testing.T) *fixture.Fixture {
	f := fixture.New(t, `
-- a/shared.tf --
output "o" { value = local.m.x }
-- b/copy.tf --
output "o" { value = local.m.x }
-- c/main.tf --
-- d/main.tf --
locals { m = { x = 1 } }
-- e/main.tf --
locals { m = {} }
`)
	for _, dir := range []string{"c", "d", "e"} {
		link(t, f, dir+"/shared.tf", "a/shared.tf")
	}
	return f
}

func TestSharedFileIsReportedOnce(t *testing.T) {
	got := textOf(t, sharedFile(t), TextOptions{})
	const others = "  The same in 2 other files with this text:\n     b/copy.tf:1\n     c/shared.tf:1\n"
	for _, want := range []string{"a/shared.tf:1:22: error:", others, "e/shared.tf:1:29: error:", "2 errors, 0 warnings"} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in\n%s", want, got)
		}
	}
}

func TestSameMistakeAtSeveralPlaces(t *testing.T) {
	checkText(t, fixture.New(t, `
-- main.tf --
output "o" { value = var.nope }
output "p" { value = [var.nope] }
`), TextOptions{}, `
main.tf:1:22: error: var.nope is not declared. [undefined-reference]
     1 | output "o" { value = var.nope }
       |                      ^^^^^^^^
  The same at 1 more place:
     main.tf:2:23

2 errors, 0 warnings, 0 hints
`)
}

func TestManyCallersShareANumber(t *testing.T) {
	archive := "-- m/main.tf --\nvariable \"id\" {}\nresource \"terraform_data\" \"a\" { count = length(var.id) }\n"
	for i := range 6 {
		archive += fmt.Sprintf("-- r%d/main.tf --\nresource \"terraform_data\" \"k\" {}\nmodule \"m\" {\n  source = \"../m\"\n  id = terraform_data.k.id\n}\n", i)
	}
	const want = "  1. var.id, passed by module.m\n     r0/main.tf:4\n     r1/main.tf:4\n     r2/main.tf:4\n     and 3 more"
	if got := textOf(t, fixture.New(t, archive), TextOptions{}); !strings.Contains(got, want) {
		t.Error(got)
	}
}

// TestLinesFit moves a mistake along a long line. The carets must stay under it.
func TestLinesFit(t *testing.T) {
	const name = "var.a_name_that_is_long_enough_to_make_the_message_wrap"
	for _, before := range []int{0, 5, 20, 400} {
		for _, after := range []int{0, 400} {
			padding := func(n int) string { return `"` + strings.Repeat("é", n) + `"` }
			f := fixture.New(t, "output \"o\" {\n\tvalue = ["+padding(before)+", "+name+", "+padding(after)+"]\n}\n")
			lines := strings.Split(textOf(t, f, TextOptions{}), "\n")
			marked := ""
			for i, line := range lines {
				if !fits(line) {
					t.Errorf("too long: %s", line)
				}
				if start := strings.Index(line, "^"); start >= 0 {
					marked = string([]rune(lines[i-1])[start:len(line)])
				}
			}
			if marked != name {
				t.Errorf("the carets mark %q in\n%s", marked, strings.Join(lines, "\n"))
			}
		}
	}
}
