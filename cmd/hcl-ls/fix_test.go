package main

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"hcl-ls/internal/fixture"
)

const (
	oldOutput = "output \"o\" {\n  value = list(1)\n}\n"
	newOutput = "output \"o\" {\n  value = tolist([1])\n}\n"
)

// runFix runs the command in a fixture's directory, where it must succeed.
func runFix(t *testing.T, f *fixture.Fixture, args ...string) (stdout, stderr string) {
	t.Helper()
	t.Chdir(f.Dir)
	stdout, stderr, status := execute(t, append([]string{"fix"}, args...)...)
	if status != 0 {
		t.Fatalf("exit %d: %s", status, stderr)
	}
	return stdout, stderr
}

func wantOnDisk(t *testing.T, f *fixture.Fixture, want map[string]string) {
	t.Helper()
	for name, text := range want {
		if got, err := os.ReadFile(f.Join(name)); err != nil || string(got) != text {
			t.Errorf("%s is %q (%v), want %q", name, got, err, text)
		}
	}
}

func TestFixWritesOnlyUnderItsPaths(t *testing.T) {
	call := "module \"m\" {\n  source = \"../called\"\n}\n"
	f := fixture.New(t, "-- a/main.tf --\n"+call+oldOutput)
	others := map[string]string{"a/broken.tf": "locals {\n  l = list(1)\n}\nx = (\n", "a/.terraform/modules/m/main.tf": oldOutput, "called/main.tf": oldOutput, "b/other.tf": "locals {\n  l = list(1)\n}\n"}
	for name, text := range others {
		f.Write(t, name, text)
	}
	f.Write(t, "b/main.tf", oldOutput)
	out, errs := runFix(t, f, "a", "b/main.tf")
	if out != "a/main.tf: 1 fixed\nb/main.tf: 1 fixed\n2 fixed, in 2 files\n" || errs != "a/broken.tf: skipped, because it has a syntax error\n" {
		t.Errorf("got %q and %q", out, errs)
	}
	wantOnDisk(t, f, others)
	wantOnDisk(t, f, map[string]string{"a/main.tf": call + newOutput, "b/main.tf": newOutput})
	if out, _ := runFix(t, f, "a"); out != "0 fixed, in 0 files\n" {
		t.Errorf("a second run printed %q", out)
	}
}

func TestFixKeepsOtherBytes(t *testing.T) {
	f := fixture.New(t, oldOutput)
	const text = "\ufefflocals {\r\n\ta=1 # größe \r\n\tlonger   = list( 1 )\n}"
	f.Write(t, "main.tf", text)
	runFix(t, f)
	wantOnDisk(t, f, map[string]string{"main.tf": strings.Replace(text, "list( 1 )", "tolist([ 1 ])", 1)})
}

func TestFixKeepsModesAndLinks(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs modes and links")
	}
	// Only where x has count is this a workaround.
	const differs = "output \"d\" {\n  value = concat(random_pet.x.*.id, [\"\"])[0]\n}\n"
	f := fixture.New(t, "-- in/a/shared.tf --\n"+oldOutput+"-- in/a/differs.tf --\n"+differs+"-- out/far.tf --\n"+oldOutput+
		"-- in/a/x.tf --\nresource \"random_pet\" \"x\" {\n  count = 1\n}\n-- in/b/x.tf --\nresource \"random_pet\" \"x\" {}\n-- in/c/empty.tf --\n")
	for link, target := range map[string]string{"in/b/shared.tf": "../a/shared.tf", "in/b/differs.tf": "../a/differs.tf", "in/c/far.tf": "../../out/far.tf"} {
		if err := os.Symlink(target, f.Join(link)); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Chmod(f.Join("in/a/shared.tf"), 0o750); err != nil {
		t.Fatal(err)
	}
	_, errs := runFix(t, f, "in")
	wantOnDisk(t, f, map[string]string{"in/b/shared.tf": newOutput, "in/a/differs.tf": differs, "out/far.tf": oldOutput})
	if !strings.Contains(errs, "in/c/far.tf: skipped, because it is a link") || !strings.Contains(errs, "in/a/differs.tf: skipped, because modules share it") {
		t.Errorf("got %q", errs)
	}
	file, _ := os.Lstat(f.Join("in/a/shared.tf"))
	link, _ := os.Lstat(f.Join("in/b/shared.tf"))
	if file.Mode() != 0o750 || link.Mode()&os.ModeSymlink == 0 {
		t.Errorf("the modes are %v and %v", file.Mode(), link.Mode())
	}
}

func TestFixDiff(t *testing.T) {
	f := fixture.New(t, oldOutput)
	const want = "--- a/main.tf\n+++ b/main.tf\n@@ -1,3 +1,3 @@\n output \"o\" {\n-  value = list(1)\n+  value = tolist([1])\n }\n"
	if out, _ := runFix(t, f, "--diff"); out != want {
		t.Errorf("got\n%s", out)
	}
	wantOnDisk(t, f, map[string]string{"main.tf": oldOutput})
}

func TestFixDiffShowsNoSecretAndNoEscape(t *testing.T) {
	f := fixture.New(t, `variable "key" {
  type      = "list" # `+"\x1b[2J"+`
  default   = ["hunter2"]
  sensitive = true
}

resource "aws_db_instance" "db" {
  name     = "${var.key[0]}" # `+"\x1b[2J"+`
  password = "${trimspace(
    "hunter2"
  )}"
}
`)
	out, _ := runFix(t, f, "--diff")
	if strings.Contains(out, "hunter2") || strings.Contains(out, "\x1b") || !strings.Contains(out, `= var.key[0] # \x1b[2J`) {
		t.Errorf("got\n%s", out)
	}
}
