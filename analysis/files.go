package analysis

import (
	"cmp"
	"crypto"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// mayRead reports whether a repository's own content may name a path to be
// read. It must lie, with its links resolved, in the workspace, in one of the
// modules given, or in the user's ReadPaths, and never in .git.
func (s *Snapshot) mayRead(path string, modules ...string) bool {
	target := s.disk.resolve(path)
	allowed := slices.Concat(s.options.Folders, s.options.ReadPaths, modules, []string{s.Folder(modules[0])})
	return !hasElement(target, ".git") && slices.ContainsFunc(allowed, func(dir string) bool { return Within(s.disk.resolve(dir), target) })
}

// sandbox is the files that the expressions of one module instance may read.
type sandbox struct{ in *Instance }

// locate returns the absolute form of a path in a configuration. Terraform
// takes relative ones from the root's directory.
func (b sandbox) locate(path string) (string, error) {
	root := b.in.Root
	absolute := filepath.Clean(path)
	if !filepath.IsAbs(path) {
		absolute = filepath.Join(root.Dir, path)
	}
	modules := []string{root.Dir}
	for in := b.in; in != nil; in = in.Parent {
		modules = append(modules, in.Module.Dir)
	}
	if strings.HasPrefix(path, "~") || !root.snapshot.mayRead(absolute, modules...) {
		return "", &eval.FileError{Reason: value.Outside, Path: path}
	}
	return absolute, nil
}

func (b sandbox) Template(path string) (*syntax.File, error) {
	absolute, err := b.locate(path)
	if err != nil {
		return nil, err
	}
	s := b.in.Root.snapshot
	if file := s.buffers[absolute]; file != nil && file.Kind != syntax.Config {
		return file, nil
	}
	if !s.disk.files.has(absolute) {
		if info, err := os.Stat(absolute); err == nil && info.Size() > value.MaxSize {
			return nil, &eval.FileError{Reason: value.Limit, Path: path}
		}
	}
	switch read := s.disk.file(absolute); {
	case read.err == nil:
		return read.file, nil
	case errors.Is(read.err, errNotRegular) && !isDir(absolute), errors.Is(read.err, fs.ErrPermission):
		// The plan may well read a pipe or a device.
		return nil, &eval.FileError{Reason: value.Outside, Path: path}
	case errors.Is(read.err, errNotRegular):
		return nil, errors.New("the path is a directory")
	}
	return nil, &eval.FileError{Reason: value.MissingFile, Path: path}
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (b sandbox) Read(path string) ([]byte, error) {
	file, err := b.Template(path)
	if err != nil {
		return nil, err
	}
	return []byte(file.Text), nil
}

func (b sandbox) Digest(path string, algorithm crypto.Hash) ([]byte, error) {
	absolute, err := b.locate(path)
	if err != nil {
		return nil, err
	}
	if exists, err := b.Exists(path); !exists {
		return nil, cmp.Or(err, error(&eval.FileError{Reason: value.MissingFile, Path: path}))
	}
	file, err := os.Open(absolute)
	if err != nil {
		return nil, &eval.FileError{Reason: value.Outside, Path: path}
	}
	defer file.Close()
	hash := algorithm.New()
	_, err = io.Copy(hash, file)
	return hash.Sum(nil), err
}

func (b sandbox) Exists(path string) (bool, error) {
	absolute, err := b.locate(path)
	if err != nil {
		return false, err
	}
	b.in.Root.snapshot.disk.watch(filepath.Dir(absolute))
	info, err := os.Stat(absolute)
	if err == nil && !info.Mode().IsRegular() {
		return false, errors.New("the path is not a regular file")
	}
	return err == nil, nil
}

// maxGlobDirs bounds the directories that one fileset walks.
const maxGlobDirs = 10_000

func (b sandbox) Glob(dir, pattern string) ([]string, error) {
	if !doublestar.ValidatePattern(pattern) {
		return nil, doublestar.ErrBadPattern
	}
	base, rest := doublestar.SplitPattern(filepath.ToSlash(filepath.Clean(pattern)))
	top, err := b.locate(filepath.Join(dir, base))
	if err != nil {
		return nil, err
	}
	tree := &globTree{sandbox: b, top: top, FS: os.DirFS(top)}
	matches, err := doublestar.Glob(tree, rest, doublestar.WithFilesOnly(), doublestar.WithFailOnIOErrors())
	if tree.stop != 0 {
		return nil, &eval.FileError{Reason: tree.stop, Path: dir}
	}
	for i, match := range matches {
		matches[i] = filepath.ToSlash(filepath.Join(base, match))
	}
	return matches, err
}

// globTree lets a glob list only the directories that may be read.
type globTree struct {
	fs.FS
	sandbox sandbox
	top     string
	dirs    int
	stop    value.Reason
}

func (t *globTree) Stat(name string) (fs.FileInfo, error) { return fs.Stat(t.FS, name) }

func (t *globTree) ReadDir(name string) ([]fs.DirEntry, error) {
	dir := filepath.Join(t.top, name)
	if _, err := t.sandbox.locate(dir); err != nil {
		t.stop = value.Outside
	} else if t.dirs++; t.dirs > maxGlobDirs {
		t.stop = value.Limit
	}
	if t.stop != 0 {
		return nil, fs.ErrInvalid
	}
	return t.sandbox.in.Root.snapshot.disk.list(dir), nil
}

// Readable reports whether a path exists, and the module in dir may read it.
func (s *Snapshot) Readable(dir, path string) bool {
	return s.mayRead(path, dir) && (s.buffers[path] != nil || s.has(filepath.Dir(path), filepath.Base(path)))
}
