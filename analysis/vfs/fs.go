// Package vfs is the only way by which the analysis gets at files.
//
// An [FS] is where files come from. A [View] is one unchanging version of an
// FS, with the editor's buffers over it: whatever it has read once, it gives
// again. Paths are absolute and clean. Links are resolved here and nowhere
// else, so a change to a file shows under each of its names.
package vfs

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// FS is a tree of files. Its methods behave as those of the same names in os and path/filepath.
type FS interface {
	Stat(path string) (fs.FileInfo, error)
	ReadDir(path string) ([]fs.DirEntry, error)
	Open(path string) (io.ReadCloser, error)
	Readlink(path string) (string, error)
	EvalSymlinks(path string) (string, error)
}

// Disk is the machine's own files.
var Disk FS = disk{}

type disk struct{}

func (disk) Stat(path string) (fs.FileInfo, error)      { return os.Stat(path) }
func (disk) ReadDir(path string) ([]fs.DirEntry, error) { return os.ReadDir(path) }
func (disk) Open(path string) (io.ReadCloser, error)    { return os.Open(path) }
func (disk) Readlink(path string) (string, error)       { return os.Readlink(path) }
func (disk) EvalSymlinks(path string) (string, error)   { return filepath.EvalSymlinks(path) }

// Switch is an FS made of others. It returns the one that has a path.
type Switch func(path string) FS

// Stat implements [FS].
func (s Switch) Stat(path string) (fs.FileInfo, error) { return s(path).Stat(path) }

// ReadDir implements [FS].
func (s Switch) ReadDir(path string) ([]fs.DirEntry, error) { return s(path).ReadDir(path) }

// Open implements [FS].
func (s Switch) Open(path string) (io.ReadCloser, error) { return s(path).Open(path) }

// Readlink implements [FS].
func (s Switch) Readlink(path string) (string, error) { return s(path).Readlink(path) }

// EvalSymlinks implements [FS].
func (s Switch) EvalSymlinks(path string) (string, error) { return s(path).EvalSymlinks(path) }
