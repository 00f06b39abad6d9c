package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"hcl-ls/internal/fixture"
)

// enter writes an archive, and makes its directory the working one.
func enter(t *testing.T, archive string) *fixture.Fixture {
	t.Helper()
	f := fixture.New(t, archive)
	t.Chdir(f.Dir)
	return f
}

// enterBranch is like enter, for a git repository that has committed the archive on main, and is now on another branch.
func enterBranch(t *testing.T, archive string) *fixture.Fixture {
	t.Helper()
	f := enter(t, archive)
	f.Commit(t)
	git(t, "checkout", "-b", "change")
	return f
}

// git runs git in the working directory, without the user's settings.
func git(t *testing.T, args ...string) {
	t.Helper()
	(&fixture.Fixture{Dir: "."}).Git(t, args...)
}

func commit(t *testing.T) {
	t.Helper()
	(&fixture.Fixture{Dir: "."}).Commit(t)
}

// writeArchive adds or replaces the files of an archive.
func writeArchive(t *testing.T, f *fixture.Fixture, archive string) {
	t.Helper()
	for _, file := range txtar.Parse([]byte(archive)).Files {
		f.Write(t, file.Name, string(file.Data))
	}
}

// wantFindings runs check with some flags, and compares its errors and warnings with want, in any order. Each is spelt as
//
//	FILE:LINE SEVERITY CODE in ENVIRONMENT,... assuming CLAUSE; ...
func wantFindings(t *testing.T, flags string, want ...string) {
	t.Helper()
	type finding struct {
		reported
		Environments, Assumes []string
	}
	var got []string
	for _, d := range executeJSON[struct{ Diagnostics []finding }](t, strings.Fields("check "+flags)...).Diagnostics {
		text := fmt.Sprintf("%s:%d %s %s", filepath.ToSlash(d.File), d.Line, d.Severity, d.Code)
		if len(d.Environments) > 0 {
			text += " in " + strings.Join(d.Environments, ",")
		}
		if len(d.Assumes) > 0 {
			text += " assuming " + withoutCommit(strings.Join(d.Assumes, "; "))
		}
		if d.Severity != "hint" {
			got = append(got, text)
		}
	}
	slices.Sort(got)
	if !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("check %s\ngot:\n%s\nwant:\n%s", flags, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

var shortCommit = regexp.MustCompile(`\b[0-9a-f]{7}(,? is applied)`)

// withoutCommit puts COMMIT in place of the base's id, which differs from run to run.
func withoutCommit(text string) string { return shortCommit.ReplaceAllString(text, "COMMIT$1") }

// wantPrinted runs a command, and looks for some texts in its output and messages. Any run of blanks and line ends counts as one blank.
func wantPrinted(t *testing.T, command string, wantStatus int, texts ...string) {
	t.Helper()
	out, messages, status := execute(t, strings.Fields(command)...)
	if status != wantStatus {
		t.Errorf("%s: exit %d, want %d:\n%s%s", command, status, wantStatus, out, messages)
	}
	printed := strings.Join(strings.Fields(out+messages), " ")
	for _, text := range texts {
		if !strings.Contains(printed, text) {
			t.Errorf("%s does not print %q:\n%s%s", command, text, out, messages)
		}
	}
}

// wantEnvironments compares the list of environments with want. Each is spelt as its id, its variable files, and its state.
func wantEnvironments(t *testing.T, want ...string) {
	t.Helper()
	var got []string
	for _, e := range executeJSON[struct{ Environments []listedEnvironment }](t, "environments").Environments {
		got = append(got, strings.TrimSpace(strings.Join(slices.Concat([]string{e.ID}, e.VarFiles, []string{e.State}), " ")))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// stateOfKey is a state that has terraform_data.key.
const stateOfKey = `{"version": 4, "resources": [{"mode": "managed", "type": "terraform_data", "name": "key", "instances": [{"attributes": {"id": "from-state"}}]}]}
`
