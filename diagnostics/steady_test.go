package diagnostics

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"hcl-ls/internal/fixture"
)

// TestDraftIsSteady types in a module that has more instances than a draft evaluates. The draft must say what the full check then does.
func TestDraftIsSteady(t *testing.T) {
	const lookup = `
variable "k" {}
output "o" { value = { a = 1, z = 2 }[var.k] }
`
	for name, c := range map[string]struct {
		module, keys, old, typed string
		errors                   int
	}{
		"only in the last instance": {lookup, "aaaaaaaaab", "1", "100", 1},
		"in more than it evaluates": {lookup, "bbbbbbbbbb", "1", "100", 1},
		"mended":                    {lookup, "aaaaaaaaab", "z", "b", 0},
		"in a cycle": {`
variable "k" {}
locals {
  a = [1, local.b]
  b = local.a
}`, "a", "1", "100", 1},
		"of the whole plan": {`
terraform { required_version = "< 1.6, > 1.7" }`, "", " }", "  }", 1},
	} {
		t.Run(name, func(t *testing.T) {
			archive := "-- m/main.tf --" + c.module + "\n"
			for i, key := range c.keys {
				archive += fmt.Sprintf("-- r%d/main.tf --\nmodule \"m\" {\n  source = \"../m\"\n  k = \"%c\"\n}\n", i, key)
			}
			f := fixture.New(t, archive)
			path := f.Join("m/main.tf")
			s := f.Snapshot()
			before, _ := CheckFile(t.Context(), s, s.File(path))
			edited := s.WithText(path, strings.Replace(s.File(path).Text, c.old, c.typed, 1))
			drafted, err := Draft(t.Context(), edited, edited.File(path), s.Module(f.Join("m")), before, DraftInstances)
			checked, _ := CheckFile(t.Context(), edited, edited.File(path))
			if got, want := errorsIn(drafted), errorsIn(checked); !slices.Equal(got, want) || len(got) != c.errors || err != nil {
				t.Errorf("drafted %q (%v), and then %q", got, err, want)
			}
		})
	}
}

func errorsIn(found []Diagnostic) (lines []string) {
	for _, d := range found {
		if d.MayFail() {
			lines = append(lines, fmt.Sprint(d.At.Start, d.At.End, d.Severity, d.Message))
		}
	}
	return lines
}
