package git

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"hcl-ls/analysis/vfs"
)

// observe returns all that a file system says about path.
func observe(files vfs.FS, path string) string {
	failure := func(err error) string { return fmt.Sprint(err != nil, errors.Is(err, fs.ErrNotExist)) }
	link, linkErr := files.Readlink(path)
	target, targetErr := files.EvalSymlinks(path)
	said := fmt.Sprintln(link, failure(linkErr), target, failure(targetErr))
	info, err := files.Stat(path)
	if err == nil {
		said += fmt.Sprintln(info.Name(), info.Mode().Type())
	}
	entries, listErr := files.ReadDir(path)
	said += fmt.Sprintln(failure(err), entries, failure(listErr))
	if file, err := vfs.NewView(files, nil).File(path); err == nil {
		said += fmt.Sprintln(file.Text, info.Size())
	}
	return said
}

func TestRevisionAgreesWithItsCheckout(t *testing.T) {
	r := newRepo(t)
	for _, name := range []string{"a/b/c.tf", "a/d.tf", "a.tf", "a-b/é f.tf"} {
		r.write(name, "# "+name)
	}
	links := map[string]string{
		"file": "a/d.tf", "dir": "a/b", "chain": "file", "a/up": "../a.tf", "back": "dir/../d.tf",
		"absolute": r.path("a.tf"), "around": "../" + filepath.Base(r.dir) + "/a", "dangling": "gone", "circle": "circle",
	}
	names := []string{"main.tf", "a", "a/b", "a-b/é f.tf", "dir/c.tf", "around/up", "gone", "gone/x", "a.tf/x"}
	for name, target := range links {
		r.link(name, target)
		names = append(names, name)
	}
	r.commit("")
	outside := &testRepo{t, t.TempDir()}
	outside.link("top", r.dir)
	outside.link("inner", r.path("a"))
	paths := []string{outside.path("inner/b/c.tf"), outside.path("inner/up")}
	for _, name := range names {
		paths = append(paths, r.path(name), outside.path("top/"+name))
	}
	for dir, top := range map[string]string{r.dir: r.dir, outside.path("top/a"): outside.path("top"), outside.path("inner/b"): r.dir} {
		revision, err := Base(dir, "")
		r.must(err)
		if revision.Top != top {
			t.Errorf("from %s, the top is %s, want %s", dir, revision.Top, top)
		}
		for _, path := range paths {
			if got, want := observe(revision, path), observe(vfs.Disk, path); got != want {
				t.Errorf("%s:\n%s\nwant:\n%s", path, got, want)
			}
		}
	}
}

func TestOnlyCommittedFilesExist(t *testing.T) {
	r := newRepo(t)
	outside := &testRepo{t, t.TempDir()}
	outside.write("a.tf", "")
	r.link("out.tf", outside.path("a.tf"))
	r.commit("")
	r.write("new.tf", "")
	revision := r.base()
	for _, path := range []string{r.path("new.tf"), r.path("out.tf"), r.path(".git/HEAD"), outside.path("a.tf"), filepath.Dir(r.dir)} {
		if _, err := revision.Stat(path); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: got %v", path, err)
		}
	}
	if !vfs.Confined(vfs.NewView(revision, nil), r.path("main.tf"), []string{filepath.Dir(r.dir)}) {
		t.Error("a file is not within the directory above the work tree")
	}
}

func TestConcurrentReadsAcrossRepacks(t *testing.T) {
	r := newRepo(t)
	text := func(i int) string { return strings.Repeat("# Long enough to be stored as a delta.\n", 20+i) }
	const files = 8
	for i := range files {
		r.write(fmt.Sprint(i, "/main.tf"), text(i))
	}
	r.commit("")
	revision := r.base()
	for _, offsets := range []string{"true", "false"} {
		r.commit(offsets)
		r.git("-c", "repack.useDeltaBaseOffset="+offsets, "repack", "-adf")
		var readers sync.WaitGroup
		for i := range files {
			readers.Go(func() {
				if got, err := readFile(revision, r.path(fmt.Sprint(i, "/main.tf"))); got != text(i) {
					t.Errorf("file %d: got %q, %v", i, got, err)
				}
			})
		}
		readers.Wait()
	}
}

func TestChanged(t *testing.T) {
	r := newRepo(t)
	for _, name := range []string{"same.tf", "edited.tf", "rewritten.tf", "gone/a.tf", "replaced"} {
		r.write(name, "# "+name)
	}
	r.link("link", "same.tf")
	r.commit("")
	r.write("edited.tf", "# EDITED.tf")
	r.write("rewritten.tf", "# rewritten.tf")
	r.write("new/b.tf", "")
	r.write("skipped/c.tf", "")
	for _, name := range []string{"gone", "replaced", "link"} {
		r.must(os.RemoveAll(r.path(name)))
	}
	r.write("replaced/d.tf", "")
	r.link("link", "edited.tf")

	revision, err := Base(r.dir, "")
	r.must(err)
	var want []string
	for _, name := range []string{"edited.tf", "gone/a.tf", "link", "new/b.tf", "replaced", "replaced/d.tf"} {
		want = append(want, r.path(name))
	}
	if got := revision.Changed(func(path string, _ bool) bool { return path == r.path("skipped") }); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
