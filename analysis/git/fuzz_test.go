package git

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-git/go-git/v5/plumbing"
)

// FuzzRepository overwrites a part of one of git's files. That may give an error, but no wrong text.
func FuzzRepository(f *testing.F) {
	r := newRepo(f)
	text := strings.Repeat("# Long enough to be stored as a delta.\n", 20)
	r.commit(text + "first")
	r.commit(text)
	r.git("gc")
	paths, _ := filepath.Glob(r.path(".git/objects/pack/*"))
	for _, name := range []string{"HEAD", "config", "packed-refs", "index"} {
		paths = append(paths, r.path(".git/"+name))
	}
	for i := range paths {
		f.Add(uint(i), uint(12), []byte{0xff}, "main~1")
	}
	f.Fuzz(func(t *testing.T, file, at uint, damage []byte, rev string) {
		r := &testRepo{t, r.dir}
		path := paths[file%uint(len(paths))]
		intact, err := os.ReadFile(path)
		r.must(err)
		damaged := slices.Clone(intact)
		copy(damaged[at%uint(len(damaged)):], damage)
		r.write(path[len(r.dir):], string(damaged))
		defer r.write(path[len(r.dir):], string(intact))

		Stamp(r.dir)
		revision, err := Base(r.dir, rev)
		if err != nil {
			if !errors.Is(err, ErrNoBase) && !errors.Is(err, ErrUnknownRevision) {
				t.Error(err)
			}
			return
		}
		revision.Changed(func(string, bool) bool { return false })
		// A damaged size in the index may pass for CRLF.
		got, err := readFile(revision, r.path("main.tf"))
		if err == nil && !strings.HasPrefix(strings.ReplaceAll(got, "\r", ""), text) {
			t.Errorf("got %q", got)
		}
	})
}

// FuzzObject parses what damage can't reach, since each object is checked against its id.
func FuzzObject(f *testing.F) {
	f.Add([]byte("100644 a.tf\x00" + strings.Repeat("i", 20) + "40000 ..\x00" + strings.Repeat("d", 20)))
	f.Add([]byte("tree 12\nparent 34\nobject 56\ncommitter a <a@example.test> 1700000000 +0100\n\nchange"))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, kind := range []plumbing.ObjectType{plumbing.CommitObject, plumbing.TagObject} {
			id := plumbing.ComputeHash(kind, data)
			objects := newStore(nil)
			objects.recent.add(objectKey{id: id}, object{kind, data})
			if c, err := objects.commit(id); err == nil && c.id != id {
				t.Errorf("got the commit %s", c.id)
			}
			entries, _ := objects.tree(id)
			for _, e := range entries {
				if filepath.Dir(filepath.Join("top", e.name)) != "top" {
					t.Errorf("%q leaves its directory", e.name)
				}
			}
		}
	})
}
