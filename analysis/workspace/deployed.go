package workspace

import (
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
	vfs.Switch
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

func (w *Workspace) deployedFiles(top string, revision *git.Revision) vfs.FS {
	d := &deployed{
		revision: revision, top: top, here: w.options.source(), rules: w.saved.workspace.files,
		dataDir: filepath.Base(w.dataDirName()), untracked: w.untrackedInputs(top, revision),
	}
	d.Switch = d.of
	return d
}

// untrackedInputs returns the files in a repository that the options name, and that neither a revision nor HEAD has, such as a pulled state.
// One that only HEAD has is part of the change.
func (w *Workspace) untrackedInputs(top string, revision vfs.FS) []string {
	isIn := func(files vfs.FS, path string) bool {
		_, err := files.Stat(path)
		return err == nil
	}
	named := slices.Concat(w.options.VarFiles, w.options.SchemaFiles, []string{w.options.StateFile})
	named = slices.DeleteFunc(named, func(path string) bool { return !vfs.Within(top, path) || isIn(revision, path) })
	if len(named) == 0 {
		return nil
	}
	head, err := git.Base(top, "HEAD")
	return slices.DeleteFunc(named, func(path string) bool { return err != nil || isIn(head, path) })
}

func (d *deployed) of(path string) vfs.FS {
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

// ReadDir adds what no commit holds to a directory of the revision.
func (d *deployed) ReadDir(dir string) ([]fs.DirEntry, error) {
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
