package workspace

import (
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"hcl-ls/analysis/git"
	"hcl-ls/analysis/vfs"
)

// deployed is a revision with what no commit holds: the files outside the repository, those that terraform init has written,
// those that git ignores, and untracked inputs. They are taken to have been as they are now.
type deployed struct {
	revision *git.Revision
	top      string
	here     vfs.FS
	// rules has the .gitignore files.
	rules *vfs.View
	// dataDir is the name of the directories that terraform init writes.
	dataDir string
	// untracked are files that the user has named.
	untracked []string
}

func (d deployed) of(path string) vfs.FS {
	if !vfs.Within(d.top, path) || vfs.HasElement(path[len(d.top):], d.dataDir) || slices.Contains(d.untracked, path) {
		return d.here
	}
	revision := revisionAt(d.revision, path)
	if _, err := revision.Stat(path); err == nil {
		return revision
	}
	if info, err := d.here.Stat(path); err == nil && isIgnored(d.rules, d.top, path, info.IsDir()) {
		return d.here
	}
	return revision
}

// revisionAt returns the revision that holds a path: that of a submodule, or else the outer one.
func revisionAt(outer *git.Revision, path string) *git.Revision {
	for dir, submodule := range outer.Submodules() {
		if submodule != nil && vfs.Within(dir, path) {
			return revisionAt(submodule, path)
		}
	}
	return outer
}

func (d deployed) Stat(path string) (fs.FileInfo, error)    { return d.of(path).Stat(path) }
func (d deployed) Open(path string) (io.ReadCloser, error)  { return d.of(path).Open(path) }
func (d deployed) Readlink(path string) (string, error)     { return d.of(path).Readlink(path) }
func (d deployed) EvalSymlinks(path string) (string, error) { return d.of(path).EvalSymlinks(path) }

func (d deployed) ReadDir(dir string) ([]fs.DirEntry, error) {
	source := d.of(dir)
	entries, err := source.ReadDir(dir)
	if _, isRevision := source.(*git.Revision); err != nil || !isRevision {
		return entries, err
	}
	// A directory that is gone has nothing to add.
	onDisk, _ := d.here.ReadDir(dir)
	for _, other := range onDisk {
		at, isListed := slices.BinarySearchFunc(entries, other.Name(), func(entry fs.DirEntry, name string) int { return strings.Compare(entry.Name(), name) })
		if isListed {
			continue
		}
		if _, err := d.Stat(filepath.Join(dir, other.Name())); err == nil {
			entries = slices.Insert(entries, at, other)
		}
	}
	return entries, nil
}
