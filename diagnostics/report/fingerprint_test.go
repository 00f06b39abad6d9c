package report

import (
	"slices"
	"strings"
	"testing"

	"hcl-ls/internal/fixture"
)

func fingerprintsOf(t *testing.T, archive string) []string {
	t.Helper()
	return Fingerprints(check(t, fixture.New(t, archive)))
}

// TestFingerprint has each version in a directory of its own, as another checkout would be.
func TestFingerprint(t *testing.T) {
	const block = "resource \"terraform_data\" \"a\" {\n  input = var.nope\n}\n"
	const original = "-- m/main.tf --\n" + block
	// Code scanning keeps alerts by this text, so it must not change in a new version.
	const want = "98ad5a0cc8f2c27b510235735db77b01:1"
	replaced := func(old, text string) string { return strings.ReplaceAll(original, old, text) }
	for name, archive := range map[string]string{
		"the original":     original,
		"moved lines":      replaced("resource", "# a\n\nresource"),
		"another file":     replaced("main.tf", "other.tf"),
		"another layout":   "-- m/main.tf --\n\ufeff" + strings.NewReplacer("\n", "\r\n", " = ", "=", "  ", "\t").Replace(block),
		"another argument": replaced("  input", "  triggers_replace = var.nope\n  input"),
		"a like block":     replaced("resource", strings.Replace(block, `"a"`, `"b"`, 1)+"resource"),
		"another severity": "-- .hcl-ls.hcl --\nseverity = { undefined-reference = \"warning\" }\n" + original,
	} {
		if got := fingerprintsOf(t, archive); got[len(got)-1] != want {
			t.Errorf("with %s it is %s", name, got)
		}
	}
	for name, archive := range map[string]string{
		"another module":   replaced("m/", "n/"),
		"another block":    replaced(`"a"`, `"b"`),
		"another argument": replaced("input", "triggers_replace"),
		"another mistake":  replaced("nope", "other"),
	} {
		if got := fingerprintsOf(t, archive); len(got) != 1 || got[0] == want {
			t.Errorf("in %s it is %s", name, got)
		}
	}
}

func TestFingerprintsDiffer(t *testing.T) {
	got := fingerprintsOf(t, `
-- main.tf --
output "o" { value = [var.nope, var.nope] }
-- j/main.tf.json --
{"output": {"o": {"value": "${var.nope}"}}}
-- broken/main.tf.json --
{"output":
-- deep/main.tf --
locals { a = `+strings.Repeat("[", 2000)+` }
`)
	slices.Sort(got)
	if len(slices.Compact(got)) != 5 {
		t.Error(got)
	}
}

func TestFingerprintHoldsNoSecret(t *testing.T) {
	const variable = "variable \"pin\" {\n  type = number\n  sensitive = true\n  default = \"abcd\"\n}\n"
	first := fingerprintsOf(t, variable)
	second := fingerprintsOf(t, strings.Replace(variable, "abcd", "wxyz", 1))
	if len(first) != 2 || !slices.Equal(first, second) {
		t.Errorf("got %s and %s", first, second)
	}
}
