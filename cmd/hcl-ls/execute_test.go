package main

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hcl-ls/internal/fixture"
)

// execute runs a command, and returns its output, its messages and its exit status.
func execute(t *testing.T, args ...string) (stdout, stderr string, status int) {
	t.Helper()
	var out, messages strings.Builder
	status = run(t.Context(), args, &out, &messages)
	return out.String(), messages.String(), status
}

// executeJSON runs a command with --format json, and decodes its output.
func executeJSON[T any](t *testing.T, args ...string) (result T) {
	t.Helper()
	out, messages, status := execute(t, append(args, "--format", "json")...)
	err := json.Unmarshal([]byte(out), &result)
	if err != nil || status > 1 {
		t.Fatalf("%v: exit %d, %v: %s", args, status, err, messages)
	}
	return result
}

// line is a place in a file, which is named as in the archive.
type line struct {
	File string
	Line int
}

// reported is a diagnostic that check printed.
type reported struct {
	line
	Code, Severity, Message string
	Related                 []line
}

// diagnose runs check on the fixture.
func diagnose(t *testing.T, f *fixture.Fixture, flags ...string) []reported {
	t.Helper()
	found := executeJSON[struct{ Diagnostics []reported }](t, append([]string{"check", f.Dir}, flags...)...).Diagnostics
	name := func(at *line) {
		path, _ := filepath.Abs(at.File)
		at.File = f.Name(path)
	}
	for i := range found {
		name(&found[i].line)
		for j := range found[i].Related {
			name(&found[i].Related[j])
		}
	}
	return found
}

// printingCommands are all the ways to print something about a configuration.
var printingCommands = []string{
	"check --format text", "check --format json", "check --format sarif", "values --format text", "values --format json", "fix --diff",
}

// checkHidden fails if any command prints one of the secrets.
func checkHidden(t *testing.T, f *fixture.Fixture, secrets []string, flags ...string) {
	t.Helper()
	if len(secrets) == 0 {
		return
	}
	for _, command := range printingCommands {
		out, messages, status := execute(t, slices.Concat(strings.Fields(command), []string{f.Dir}, flags)...)
		if status > 1 {
			t.Errorf("%s: exit %d: %s", command, status, messages)
		}
		for _, secret := range secrets {
			if strings.Contains(out+messages, secret) {
				t.Errorf("%s shows %q", command, secret)
			}
		}
	}
}
