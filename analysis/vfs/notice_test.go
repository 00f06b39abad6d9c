package vfs

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestNoticed(t *testing.T) {
	dir, _ := filepath.EvalSymlinks(t.TempDir())
	at := func(name string) string { return filepath.Join(dir, name) }
	write := func(names ...string) (paths []string) {
		for _, name := range names {
			if err := errors.Join(os.MkdirAll(filepath.Dir(at(name)), 0o755), os.WriteFile(at(name), nil, 0o644)); err != nil {
				t.Fatal(err)
			}
			paths = append(paths, at(name))
		}
		return paths
	}
	unread := write("apply.log", "build/out.js")
	relied := write("main.tf", "policy.json", "target.txt", "gone.txt")
	if err := os.Symlink("target.txt", at("link.txt")); err != nil {
		t.Skip(err)
	}
	v := NewView(Disk, nil)
	v.Directory(dir)
	_, errFile := v.File(at("policy.json"))
	_, errLink := v.File(at("link.txt"))
	if err := errors.Join(errFile, errLink, os.Remove(at("gone.txt"))); err != nil {
		t.Fatal(err)
	}
	relied = append(relied, write("new.txt", "new/inner.txt")...)
	if got := v.Noticed(slices.Concat(unread, relied)); !slices.Equal(got, relied) {
		t.Errorf("noticed %q, and not %q", got, relied)
	}
}
