package git

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"hcl-ls/analysis/vfs"
)

// Changed returns the files of the work tree on disk that differ from the revision's, with those that only one of them has, in order.
// Of the paths that the revision lacks, it leaves out those that pass skip. What a sparse checkout lacks does not count.
func (r *Revision) Changed(skip func(path string, isDir bool) bool) []string {
	c := &comparison{revision: r, skip: skip, index: r.index()}
	c.directory(r.Top, r.root)
	for dir, submodule := range r.Submodules() {
		if submodule == nil {
			c.changed = append(c.changed, dir)
		} else {
			c.changed = append(c.changed, submodule.Changed(skip)...)
		}
	}
	slices.Sort(c.changed)
	return c.changed
}

// A comparison goes through a revision and the work tree together.
type comparison struct {
	revision *Revision
	skip     func(path string, isDir bool) bool
	index    *stagedFiles
	changed  []string
}

// directory compares what the revision has at a path, which may be no directory, with the directory on disk, which may be missing.
func (c *comparison) directory(dir string, committed entry) {
	// What can't be listed counts as empty.
	entries, _ := c.revision.list(committed)
	onDisk, _ := os.ReadDir(dir)
	for _, e := range entries {
		switch path := filepath.Join(dir, e.name); {
		case c.index.byPath[c.revision.realPath(path)].isLeftOut && !exists(path):
		case e.mode.IsDir():
			c.directory(path, e)
		case c.differs(path, e):
			c.changed = append(c.changed, path)
		}
	}
	for _, file := range onDisk {
		path := filepath.Join(dir, file.Name())
		listed, isListed := entryNamed(entries, file.Name())
		isCommitted := isListed && listed.mode.IsDir() == file.IsDir()
		_, isSubmodule := c.revision.Submodules()[path]
		switch {
		case isCommitted || isSubmodule || file.Name() == ".git":
		case !isFileName(file.Name()) || c.skip(path, file.IsDir()):
		case file.IsDir():
			c.directory(path, entry{})
		default:
			c.changed = append(c.changed, path)
		}
	}
}

// differs reports whether the file on disk at a path is not the committed one.
func (c *comparison) differs(path string, committed entry) bool {
	file := c.index.byPath[c.revision.realPath(path)]
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		return true
	case c.index.vouchesFor(file, info):
		return file.id != committed.id
	case info.Mode()&fs.ModeSymlink != 0:
		target, _ := os.Readlink(path)
		return plumbing.ComputeHash(plumbing.BlobObject, []byte(filepath.ToSlash(target))) != committed.id
	case !info.Mode().IsRegular() || info.Size() > vfs.MaxDocument:
		return true
	}
	content, err := os.ReadFile(path)
	if err != nil || plumbing.ComputeHash(plumbing.BlobObject, content) == committed.id {
		return err != nil
	}
	checkedOut, err := c.revision.checkedOut(c.revision.realPath(path), committed.id)
	return err != nil || !bytes.Equal(content, checkedOut)
}
