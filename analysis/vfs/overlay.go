package vfs

import (
	"bytes"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Overlay is an FS in which some files of another are replaced, added or deleted. It adds no directory.
type Overlay struct {
	Base FS
	// Files gives the content for a path. A nil one deletes the file.
	Files map[string][]byte
}

// Stat implements [FS].
func (o Overlay) Stat(path string) (fs.FileInfo, error) {
	content, replaced := o.Files[path]
	switch {
	case !replaced:
		return o.Base.Stat(path)
	case content == nil:
		return nil, fs.ErrNotExist
	}
	return regularFile{filepath.Base(path), int64(len(content))}, nil
}

// ReadDir implements [FS].
func (o Overlay) ReadDir(dir string) ([]fs.DirEntry, error) {
	entries, err := o.Base.ReadDir(dir)
	for path := range o.Files {
		if filepath.Dir(path) != dir {
			continue
		}
		entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == filepath.Base(path) })
		if info, err := o.Stat(path); err == nil {
			entries = append(entries, fs.FileInfoToDirEntry(info))
		}
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}

// Open implements [FS].
func (o Overlay) Open(path string) (io.ReadCloser, error) {
	content, replaced := o.Files[path]
	switch {
	case !replaced:
		return o.Base.Open(path)
	case content == nil:
		return nil, fs.ErrNotExist
	}
	return io.NopCloser(bytes.NewReader(content)), nil
}

// Readlink implements [FS].
func (o Overlay) Readlink(path string) (string, error) {
	if _, replaced := o.Files[path]; replaced {
		return "", fs.ErrInvalid
	}
	return o.Base.Readlink(path)
}

// EvalSymlinks implements [FS].
func (o Overlay) EvalSymlinks(path string) (string, error) {
	if _, replaced := o.Files[path]; replaced {
		return path, nil
	}
	return o.Base.EvalSymlinks(path)
}

// regularFile describes a file that is not on disk.
type regularFile struct {
	name string
	size int64
}

func (f regularFile) Name() string     { return f.name }
func (f regularFile) Size() int64      { return f.size }
func (regularFile) Mode() fs.FileMode  { return 0o444 }
func (regularFile) ModTime() time.Time { return time.Time{} }
func (regularFile) IsDir() bool        { return false }
func (regularFile) Sys() any           { return nil }
