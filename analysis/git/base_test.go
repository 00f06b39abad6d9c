package git

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestDefaultBranch(t *testing.T) {
	r := newRepo(t)
	r.wantNoBase("no commit yet")
	base := r.fork()
	r.wantBase(base, "base")
	r.git("branch", "-m", "main", "master")
	r.git("checkout", "--detach")
	r.wantBase(base, "base")
	r.git("branch", "-m", "master", "trunk")
	r.wantBase(r.git("rev-parse", "HEAD"), "feature")

	// The remote's HEAD outranks a local main.
	r.git("checkout", "trunk")
	clone := r.clone()
	clone.git("checkout", "-b", "main", "origin/feature")
	clone.wantBase(base, "base")
	clone.git("remote", "rename", "origin", "upstream")
	clone.wantBase(base, "base")

	clone.git("checkout", "--orphan", "apart")
	clone.wantBase(clone.commit("apart"), "apart")
}

func TestLayouts(t *testing.T) {
	r := newRepo(t)
	base := r.fork()
	r.git("gc")
	r.wantBase(base, "base")

	added := &testRepo{t, withoutLinks(t.TempDir())}
	r.git("worktree", "add", "--detach", added.dir, "main")
	added.wantBase(r.git("rev-parse", "main"), "later")

	// A chain of alternates, which leads back to its start.
	middle := newRepo(t)
	borrower := newRepo(t)
	middle.write(".git/objects/info/alternates", r.path(".git/objects")+"\n"+borrower.path(".git/objects"))
	relative, err := filepath.Rel(borrower.path(".git/objects"), middle.path(".git/objects"))
	r.must(err)
	borrower.write(".git/objects/info/alternates", relative)
	borrower.write(".git/refs/heads/main", base)
	borrower.wantBase(base, "base")

	outer := newRepo(t)
	outer.git("submodule", "add", "-b", "main", r.dir, "sub")
	outer.commit("outer")
	if _, err := outer.base().Stat(outer.path("sub/main.tf")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("in a submodule, got %v", err)
	}
	inner := &testRepo{t, outer.path("sub")}
	inner.wantBase(base, "base")

	r.write(".git/config", "[core]\nrepositoryformatversion = 1\n[extensions]\nnovel = true\n")
	r.wantBase(base, "base")
	r.write(".git/config", "[extensions]\nrefStorage = reftable\n")
	r.wantNoBase("reftable")
	r.write(".git/config", "[extensions]\nobjectFormat = sha256\n")
	r.wantNoBase("sha256")
	r.must(os.RemoveAll(r.path(".git")))
	added.wantNoBase("not there")
	r.wantNoBase("not in a git repository")
}

func TestIncompleteClones(t *testing.T) {
	r := newRepo(t)
	base := r.fork()
	r.git("config", "uploadpack.allowFilter", "true")
	r.git("checkout", "main")

	shallow := r.clone("--depth=1", "--no-single-branch", "--branch=feature")
	shallow.wantNoBase("shallow")
	before, _ := Stamp(shallow.dir)
	shallow.git("fetch", "--deepen=1")
	shallow.wantBase(base, "base")
	if after, _ := Stamp(shallow.dir); after == before {
		t.Error("a deeper fetch left the stamp as it was")
	}
	r.clone("--depth=1", "--branch=feature").wantBase(r.git("rev-parse", "feature"), "feature")
	r.clone("--filter=tree:0", "--branch=feature").wantNoBase("partial")

	partial := r.clone("--filter=blob:none", "--branch=feature")
	_, err := partial.base().Stat(partial.path("main.tf"))
	r.must(err)
	if _, err := readFile(partial.base(), partial.path("main.tf")); err == nil || errors.Is(err, fs.ErrNotExist) {
		t.Errorf("for a blob that was not fetched, got %v", err)
	}
}

func TestNamedRevisions(t *testing.T) {
	r := newRepo(t)
	base := r.fork()
	r.git("merge", "--strategy=ours", "main")
	r.git("tag", "-a", "-m", "release", "v1", base)
	r.git("branch", "config", base)
	r.git("branch", "fix/typo")
	r.git("fetch", ".", "main")
	known := []string{"HEAD", "@~", "HEAD^2", "HEAD^2~2", "HEAD^^", "v1", "v1^0", "v1^{commit}", "config", "refs/heads/main", "FETCH_HEAD", base, base[:7]}
	unknown := []string{"nope", "fix", "config/x", "HEAD~9", "HEAD^3", "../HEAD", "~", "main@{1}", strings.Repeat("1", 40), r.git("rev-parse", "HEAD^{tree}")}
	for range 2 {
		for _, rev := range known {
			revision, err := Base(r.dir, rev)
			if want := r.git("rev-parse", rev+"^0"); err != nil || revision.Commit != want {
				t.Errorf("%s: got %v, want %s", rev, err, want)
			}
		}
		for _, rev := range unknown {
			if _, err := Base(r.dir, rev); !errors.Is(err, ErrUnknownRevision) || errors.Is(err, ErrNoBase) {
				t.Errorf("%s: got %v", rev, err)
			}
		}
		r.git("gc")
	}
}

func TestMergeBaseAgreesWithGit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, time := range map[string]func(int) int{
		"rising": func(commit int) int { return 1e9 + commit*1e6 },
		"equal":  func(int) int { return 1e9 },
		"skewed": func(int) int { return 1e9 + random.IntN(1000) },
	} {
		parents := make([][]int, 40)
		for i := 1; i < len(parents); i++ {
			for range 1 + random.IntN(2) {
				parents[i] = append(parents[i], max(0, i-1-random.IntN(8)))
			}
		}
		r := newRepo(t)
		r.importHistory(parents, time)
		for range 30 {
			left := fmt.Sprint("c", random.IntN(len(parents)))
			right := fmt.Sprint("c", random.IntN(len(parents)))
			r.write(".git/HEAD", "ref: refs/heads/"+left)
			r.write(".git/refs/remotes/origin/HEAD", "ref: refs/heads/"+right)
			if got, want := r.base().Commit, r.git("merge-base", "--all", left, right); !strings.Contains(want, got) {
				t.Errorf("%s times, %s and %s: got %s, want %s", name, left, right, got, want)
			}
		}
	}
}

func TestMergeBaseReadsNoOldHistory(t *testing.T) {
	r := newRepo(t)
	// A line from c0 to c8, c9 forks from c7, and c10 is an orphan.
	parents := [][]int{nil, {0}, {1}, {2}, {3}, {4}, {5}, {6}, {7}, {7}, nil}
	r.importHistory(parents, func(commit int) int { return 1e9 + commit*1e6 })
	r.git("branch", "main", "c8")
	wants := map[string]string{"c9": r.git("rev-parse", "c7"), "c10": r.git("rev-parse", "c10")}
	old := r.git("rev-parse", "c4")
	r.write(".git/objects/"+old[:2]+"/"+old[2:], "reading this is an error")
	for head, want := range wants {
		r.write(".git/HEAD", "ref: refs/heads/"+head)
		if got := r.base().Commit; got != want {
			t.Errorf("%s: got %s, want %s", head, got, want)
		}
	}
}

func TestDamageGivesErrorsAndNoWrongText(t *testing.T) {
	r := newRepo(t)
	text := strings.Repeat("# Long enough to be stored as a delta.\n", 20)
	r.commit(text + "first")
	r.commit(text)
	r.git("gc")
	r.git("checkout", "-b", "feature")
	r.commit(text + "feature")
	random := rand.New(rand.NewPCG(1, 2))
	for _, pattern := range []string{"HEAD", "config", "packed-refs", "refs/heads/*", "objects/pack/*", "objects/??/*"} {
		paths, _ := filepath.Glob(r.path(".git/" + pattern))
		for _, path := range paths {
			name := path[len(r.dir):]
			intact, err := os.ReadFile(path)
			r.must(err)
			for round := range 40 {
				damaged := slices.Clone(intact)
				at := random.IntN(len(damaged))
				damaged[at] = byte(random.Uint32())
				if round%4 == 0 {
					damaged = damaged[:at]
				}
				r.write(name, string(damaged))
				Stamp(r.dir)
				revision, err := Base(r.dir, "")
				if err != nil {
					if !errors.Is(err, ErrNoBase) {
						t.Errorf("%s: %v", name, err)
					}
					continue
				}
				// If main is lost, the base is HEAD.
				got, err := readFile(revision, r.path("main.tf"))
				if errors.Is(err, fs.ErrNotExist) || err == nil && strings.TrimSuffix(got, "feature") != text {
					t.Errorf("%s: got %q, %v", name, got, err)
				}
			}
			r.write(name, string(intact))
		}
	}
	r.write(".git/refs/heads/feature", "ref: HEAD")
	r.wantNoBase("damaged")
}

func TestStamp(t *testing.T) {
	r := newRepo(t)
	last, dirs := Stamp(r.dir)
	// moved checks the stamp after a change to a file in dir.
	moved := func(dir string) {
		t.Helper()
		if !slices.Contains(dirs, r.path(dir)) {
			t.Errorf("%s is not among %v", dir, dirs)
		}
		before := last
		last, dirs = Stamp(r.path("not/there"))
		if last == before {
			t.Error("the stamp did not change")
		}
	}
	first := r.commit("first")
	moved(".git/refs/heads")
	r.git("checkout", "-b", "fix/typo")
	moved(".git")
	second := r.commit("second")
	moved(".git/refs/heads/fix")
	r.git("update-ref", "refs/remotes/origin/main", first)
	moved(".git/refs")
	r.git("update-ref", "refs/remotes/origin/main", second)
	moved(".git/refs/remotes/origin")
	r.git("pack-refs", "--all")
	moved(".git")

	r.write("main.tf", "edited")
	r.git("add", ".")
	r.git("branch", "other")
	if now, _ := Stamp(r.dir); now != last {
		t.Error("the stamp changed, though neither HEAD nor main moved")
	}
}
