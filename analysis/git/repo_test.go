package git

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// testRepo is a work tree that the git program builds.
type testRepo struct {
	t   testing.TB
	dir string
}

func newRepo(t testing.TB) *testRepo {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	r := &testRepo{t, withoutLinks(t.TempDir())}
	r.git("init", "-b", "main")
	return r
}

func (r *testRepo) path(name string) string { return filepath.Join(r.dir, name) }

func (r *testRepo) command(arguments ...string) *exec.Cmd {
	command := exec.Command("git", append([]string{"-c", "protocol.file.allow=always", "-c", "gc.auto=0"}, arguments...)...)
	command.Dir = r.dir
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull,
		"GIT_AUTHOR_NAME=a", "GIT_AUTHOR_EMAIL=a@example.test", "GIT_COMMITTER_NAME=a", "GIT_COMMITTER_EMAIL=a@example.test",
	}
	return command
}

func (r *testRepo) git(arguments ...string) string {
	r.t.Helper()
	output, err := r.command(arguments...).CombinedOutput()
	if err != nil {
		r.t.Fatalf("git %v: %v\n%s", arguments, err, output)
	}
	return strings.TrimSpace(string(output))
}

func (r *testRepo) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *testRepo) write(name, text string) {
	r.t.Helper()
	r.must(os.MkdirAll(filepath.Dir(r.path(name)), 0o755))
	r.must(os.RemoveAll(r.path(name)))
	r.must(os.WriteFile(r.path(name), []byte(text), 0o644))
}

func (r *testRepo) link(name, target string) {
	r.t.Helper()
	if err := os.Symlink(target, r.path(name)); err != nil {
		r.t.Skip("needs symbolic links")
	}
}

// commit commits all files, with text in main.tf, and returns the id.
func (r *testRepo) commit(text string) string {
	r.t.Helper()
	r.write("main.tf", text)
	r.git("add", ".")
	r.git("commit", "-m", "change")
	return r.git("rev-parse", "HEAD")
}

// fork makes the branches main and feature, which part at a commit with "base" in main.tf. It returns that commit, and stays on feature.
func (r *testRepo) fork() string {
	r.commit("first")
	base := r.commit("base")
	r.commit("later")
	r.git("checkout", "-b", "feature", base)
	r.commit("feature")
	return base
}

func (r *testRepo) clone(options ...string) *testRepo {
	clone := &testRepo{r.t, withoutLinks(r.t.TempDir())}
	clone.git(append(append([]string{"clone"}, options...), "file://"+filepath.ToSlash(r.dir), ".")...)
	return clone
}

// importHistory makes a branch cN for each commit N, which has the given parents and time.
func (r *testRepo) importHistory(parents [][]int, time func(commit int) int) {
	var script strings.Builder
	for i := range parents {
		fmt.Fprintf(&script, "commit refs/heads/c%d\nmark :%d\ncommitter a <a@example.test> %d +0000\ndata <<.\n%d\n.\n", i, i+1, time(i), i)
		keyword := "from"
		for _, parent := range parents[i] {
			fmt.Fprintf(&script, "%s :%d\n", keyword, parent+1)
			keyword = "merge"
		}
	}
	command := r.command("fast-import")
	command.Stdin = strings.NewReader(script.String())
	r.must(command.Run())
}

func (r *testRepo) base() *Revision {
	r.t.Helper()
	revision, err := Base(r.dir, "")
	r.must(err)
	return revision
}

func (r *testRepo) wantBase(commit, text string) {
	r.t.Helper()
	revision := r.base()
	got, err := readFile(revision, r.path("main.tf"))
	if revision.Commit != commit || revision.Top != r.dir || got != text {
		r.t.Errorf("got %s in %s with %q, %v; want %s with %q", revision.Commit, revision.Top, got, err, commit, text)
	}
}

func (r *testRepo) wantNoBase(reason string) {
	r.t.Helper()
	if _, err := Base(r.dir, ""); !errors.Is(err, ErrNoBase) || !strings.Contains(err.Error(), reason) {
		r.t.Errorf("got %v, want no base because of %q", err, reason)
	}
}

func readFile(revision *Revision, path string) (string, error) {
	file, err := revision.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(file)
	return string(data), err
}
