package git

import (
	"bytes"
	"io"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"hcl-ls/analysis/vfs"
	"hcl-ls/internal/lazy"
)

// Revision is the files of one commit, as a checkout would write them into the work tree.
// What is outside the work tree or in a submodule does not exist. It is safe for concurrent use.
//
// A file's size is that of its blob. One that a partial clone lacks is listed, and has size 0. Opening it gives an error other than [fs.ErrNotExist].
type Revision struct {
	// Commit is the commit's full id.
	Commit string
	// Top is the top of the work tree. If the directory given to [Base] has it as an ancestor, it is spelled as there.
	Top string

	// realTop is Top without links.
	realTop string
	// gitDir holds the work tree's index.
	gitDir     string
	submodules func() map[string]*Revision
	root       entry
	objects    *store
	trees      lazy.Map[plumbing.Hash, listing]
	// diskLinks gives the target of each path outside the work tree that was asked for, or "" if it is no link.
	diskLinks lazy.Map[string, string]
	// unread gives the error of each file that could not be opened.
	unread lazy.Map[string, error]

	indexMu   sync.Mutex
	lastIndex *stagedFiles
}

var _ vfs.FS = (*Revision)(nil)

// listing is the result of reading a tree.
type listing struct {
	entries []entry
	err     error
}

func newRevision(repo *repository, objects *store, c *commit) (*Revision, error) {
	r := &Revision{
		Commit:  c.id.String(),
		Top:     repo.spelledTop,
		realTop: repo.top,
		root:    entry{filepath.Base(repo.top), fs.ModeDir | 0o555, c.tree},
		objects: objects,
		gitDir:  repo.gitDir,
	}
	r.submodules = sync.OnceValue(r.openSubmodules)
	// A clone without trees has the commit and nothing of it.
	if _, err := r.list(r.root); err != nil {
		return nil, err
	}
	return r, nil
}

// list leaves out submodules, whose files are in another repository.
func (r *Revision) list(dir entry) ([]entry, error) {
	if !dir.mode.IsDir() {
		return nil, syscall.ENOTDIR
	}
	listed := r.trees.Get(dir.id, func() listing {
		entries, err := r.objects.tree(dir.id)
		return listing{slices.DeleteFunc(entries, entry.isSubmodule), err}
	})
	return listed.entries, listed.err
}

// ListAll returns the error of the first directory that can't be listed. Such a one would seem to be new.
func (r *Revision) ListAll() error { return r.listUnder(r.root, map[plumbing.Hash]bool{}) }

func (r *Revision) listUnder(dir entry, seen map[plumbing.Hash]bool) error {
	if !dir.mode.IsDir() || seen[dir.id] {
		return nil
	}
	seen[dir.id] = true
	entries, err := r.list(dir)
	for _, e := range entries {
		if err := r.listUnder(e, seen); err != nil {
			return err
		}
	}
	return err
}

// Unread returns the files that the revision has and that could not be opened so far, each with its error.
func (r *Revision) Unread() map[string]error { return maps.Collect(r.unread.All) }

// Stat implements [vfs.FS].
func (r *Revision) Stat(path string) (fs.FileInfo, error) {
	found, err := r.find(path)
	if err != nil {
		return nil, pathError("stat", path, err)
	}
	found.name = filepath.Base(path)
	return r.describe(found), nil
}

// ReadDir implements [vfs.FS].
func (r *Revision) ReadDir(path string) ([]fs.DirEntry, error) {
	dir, err := r.find(path)
	if err != nil {
		return nil, pathError("readdir", path, err)
	}
	entries, err := r.list(dir)
	if err != nil {
		return nil, pathError("readdir", path, err)
	}
	described := make([]fs.DirEntry, len(entries))
	for i, e := range entries {
		described[i] = fs.FileInfoToDirEntry(r.describe(e))
	}
	return described, nil
}

// Open implements [vfs.FS].
func (r *Revision) Open(path string) (io.ReadCloser, error) {
	target, err := r.resolve(path)
	if err != nil {
		return nil, pathError("open", path, err)
	}
	file, err := r.entryAt(target)
	if err != nil {
		return nil, pathError("open", path, err)
	}
	if file.mode.IsDir() {
		return nil, pathError("open", path, syscall.EISDIR)
	}
	content, err := r.checkedOut(target, file.id)
	if err != nil {
		return nil, pathError("open", path, r.unread.Get(path, func() error { return err }))
	}
	return io.NopCloser(bytes.NewReader(content)), nil
}

// Readlink implements [vfs.FS].
func (r *Revision) Readlink(path string) (string, error) {
	dir, err := r.resolve(filepath.Dir(path))
	if err != nil {
		return "", pathError("readlink", path, err)
	}
	target, err := r.linkTarget(filepath.Join(dir, filepath.Base(path)))
	if err != nil {
		return "", pathError("readlink", path, err)
	}
	if target == "" {
		return "", pathError("readlink", path, syscall.EINVAL)
	}
	return target, nil
}

// EvalSymlinks implements [vfs.FS]. It also resolves the directories above the work tree,
// so that a path in the revision still lies within them once both are resolved.
func (r *Revision) EvalSymlinks(path string) (string, error) {
	target, err := r.resolve(path)
	if err != nil {
		return "", pathError("lstat", path, err)
	}
	if !vfs.Within(r.realTop, target) && !vfs.Within(target, r.realTop) {
		return "", pathError("lstat", path, fs.ErrNotExist)
	}
	return target, nil
}

func pathError(operation, path string, err error) error {
	return &fs.PathError{Op: operation, Path: path, Err: err}
}

func (r *Revision) describe(e entry) fs.FileInfo {
	return fileInfo{e, sync.OnceValue(func() int64 {
		if e.mode.IsDir() {
			return 0
		}
		blob, _ := r.objects.read(e.id)
		return int64(len(blob.data))
	})}
}

// fileInfo describes an entry. A tree holds no sizes, so the blob is read only if its size is asked for.
type fileInfo struct {
	entry entry
	size  func() int64
}

func (f fileInfo) Name() string      { return f.entry.name }
func (f fileInfo) Size() int64       { return f.size() }
func (f fileInfo) Mode() fs.FileMode { return f.entry.mode }
func (f fileInfo) IsDir() bool       { return f.entry.mode.IsDir() }
func (fileInfo) ModTime() time.Time  { return time.Time{} }
func (fileInfo) Sys() any            { return nil }
