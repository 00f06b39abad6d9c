package vfs

import (
	"bytes"
	"crypto"
	"errors"
	"io"
	"io/fs"
	"reflect"

	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/syntax"
)

// Why a file that exists is not read.
var (
	ErrNotRegular = errors.New("it is not a regular file")
	ErrTooLarge   = errors.New("it is too large")
)

// MaxDocument is the size of the largest state or schema file that is read.
const MaxDocument = 512 << 20

// The sizes of the largest other files that are read.
const (
	maxText     = 16 << 20
	maxDigested = 16 << 30
)

// The forms of [contentKey] that need no type of their own.
const (
	textForm = "text"
	statForm = "stat"
)

// cause returns an error without the path that it may name.
func cause(err error) error {
	if ofPath, ok := errors.AsType[*fs.PathError](err); ok {
		return ofPath.Err
	}
	return err
}

// copyTo writes a regular file of at most limit bytes to out. Opening any other kind, such as a pipe, might never return.
func (c *cache) copyTo(out io.Writer, path string, limit int64) error {
	info, err := c.fs.Stat(path)
	switch {
	case err != nil:
		return cause(err)
	case !info.Mode().IsRegular():
		return ErrNotRegular
	case info.Size() > limit:
		return ErrTooLarge
	}
	file, err := c.fs.Open(path)
	if err != nil {
		return cause(err)
	}
	defer file.Close()
	if buffer, ok := out.(*bytes.Buffer); ok {
		buffer.Grow(int(info.Size()) + bytes.MinRead)
	}
	_, err = io.Copy(out, io.LimitReader(file, limit))
	return cause(err)
}

func (c *cache) load(path string) (*syntax.File, error) {
	var text bytes.Buffer
	if err := c.copyTo(&text, path, maxText); err != nil {
		return nil, err
	}
	return syntax.NewFile(path, text.String(), nil), nil
}

// OnDisk returns a file as it is on disk, whatever the editor holds.
func (v *View) OnDisk(path string) (*syntax.File, error) {
	return content(v.cache, path, textForm, func() (*syntax.File, error) { return v.cache.load(path) })
}

// Skim is like [View.OnDisk], but keeps no text that nobody else has asked for.
func (v *View) Skim(path string) (*syntax.File, error) {
	if _, kept := v.cache.contents.Find(contentKey{path, textForm}); kept {
		return v.OnDisk(path)
	}
	v.cache.watchRoute(path)
	return v.cache.load(path)
}

// Stat describes the file or directory on disk that a path leads to.
func (v *View) Stat(path string) (fs.FileInfo, error) {
	return content(v.cache, path, statForm, func() (fs.FileInfo, error) {
		info, err := v.cache.fs.Stat(path)
		return info, cause(err)
	})
}

// Digest returns the hash of a file, which is streamed and not kept.
func (v *View) Digest(path string, algorithm crypto.Hash) ([]byte, error) {
	if file := v.edited(path); file != nil {
		hash := algorithm.New()
		hash.Write([]byte(file.Text))
		return hash.Sum(nil), nil
	}
	return content(v.cache, path, algorithm, func() ([]byte, error) {
		hash := algorithm.New()
		err := v.cache.copyTo(hash, path, maxDigested)
		return hash.Sum(nil), err
	})
}

// Document is what a file that is not HCL holds, such as a state.
type Document[T any] struct {
	Value T
	// Hash is that of the file's content.
	Hash digest.Hash
}

// Decode reads a document from disk, once for each version of its file. Each type T must have one decode function.
func Decode[T any](v *View, path string, decode func([]byte) (T, error)) (Document[T], error) {
	return content(v.cache, path, reflect.TypeFor[T](), func() (Document[T], error) {
		var data bytes.Buffer
		if err := v.cache.copyTo(&data, path, MaxDocument); err != nil {
			return Document[T]{}, err
		}
		value, err := decode(data.Bytes())
		return Document[T]{value, digest.Of(data.String())}, err
	})
}
