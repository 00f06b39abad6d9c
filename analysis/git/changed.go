package git

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/index"

	"hcl-ls/analysis/vfs"
)

// Changed returns the files of the work tree on disk that differ from the revision's, with those that only one of them has, in order.
// Of the paths that the revision lacks, it leaves out those that pass skip.
func (r *Revision) Changed(skip func(path string, isDir bool) bool) []string {
	c := &comparison{revision: r, skip: skip, staged: map[string]*index.Entry{}}
	c.readIndex()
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
	// staged holds git's own record of the files that it has hashed, by path. It was written at indexed.
	staged  map[string]*index.Entry
	indexed time.Time
	changed []string
}

// readIndex fills in staged. Without an index, each file is read.
func (c *comparison) readIndex() {
	path := filepath.Join(c.revision.gitDir, "index")
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return
	}
	file, err := os.Open(path)
	if err != nil {
		return
	}
	defer file.Close()
	var decoded index.Index
	if index.NewDecoder(file).Decode(&decoded) != nil {
		return
	}
	c.indexed = info.ModTime()
	for _, staged := range decoded.Entries {
		c.staged[filepath.Join(c.revision.Top, filepath.FromSlash(staged.Name))] = staged
	}
}

// directory compares what the revision has at a path, which may be no directory, with the directory on disk, which may be missing.
func (c *comparison) directory(dir string, committed entry) {
	// What can't be listed counts as empty.
	entries, _ := c.revision.list(committed)
	onDisk, _ := os.ReadDir(dir)
	for _, e := range entries {
		switch path := filepath.Join(dir, e.name); {
		case e.mode.IsDir():
			c.directory(path, e)
		case c.differs(path, e):
			c.changed = append(c.changed, path)
		}
	}
	for _, file := range onDisk {
		path := filepath.Join(dir, file.Name())
		at, isListed := slices.BinarySearchFunc(entries, file.Name(), func(e entry, name string) int { return strings.Compare(e.name, name) })
		isCommitted := isListed && entries[at].mode.IsDir() == file.IsDir()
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
	staged := c.staged[path]
	info, err := os.Lstat(path)
	switch {
	case err != nil:
		// A sparse checkout leaves files out.
		return staged == nil || !staged.SkipWorktree || staged.Hash != committed.id
	case staged != nil && c.vouchesFor(staged, info):
		return staged.Hash != committed.id
	case info.Mode()&fs.ModeSymlink != 0:
		target, _ := os.Readlink(path)
		return plumbing.ComputeHash(plumbing.BlobObject, []byte(filepath.ToSlash(target))) != committed.id
	case !info.Mode().IsRegular() || info.Size() > vfs.MaxDocument:
		return true
	}
	content, err := os.ReadFile(path)
	return err != nil || plumbing.ComputeHash(plumbing.BlobObject, content) != committed.id
}

// vouchesFor reports whether a file is still as git has hashed it. One that was written in the same instant as the index may not be.
func (c *comparison) vouchesFor(staged *index.Entry, info fs.FileInfo) bool {
	return int64(staged.Size) == info.Size() && staged.ModifiedAt.Equal(info.ModTime()) && info.ModTime().Before(c.indexed)
}
