package vfs

import (
	"errors"
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"syscall"

	"hcl-ls/analysis/digest"
)

// Directory is one version of a directory on disk. Views share it until a file in it changes, or one that a link in it leads to.
type Directory struct {
	// Entries are sorted by name. There are none if the directory does not exist.
	Entries []fs.DirEntry
	// Links are the paths of the entries that are symbolic links.
	Links []string
	// Err says why a directory that exists can't be listed.
	Err error

	// derived holds the latest value of each type that [Derive] has made.
	derived sync.Map
}

// Entry returns the entry with that name, or nil.
func (d *Directory) Entry(name string) fs.DirEntry {
	i, found := slices.BinarySearchFunc(d.Entries, name, func(entry fs.DirEntry, name string) int {
		return strings.Compare(entry.Name(), name)
	})
	if !found {
		return nil
	}
	return d.Entries[i]
}

func (c *cache) directory(path string) *Directory {
	return c.directories.Get(path, func() *Directory {
		// The watch comes first, so that no change falls between it and the listing.
		c.watch(c.route(path).target)
		return c.list(path)
	})
}

func (c *cache) list(path string) *Directory {
	entries, err := c.fs.ReadDir(path)
	d := &Directory{Entries: entries}
	if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		d.Err = cause(err)
	}
	for _, entry := range entries {
		if entry.Type()&fs.ModeSymlink != 0 {
			d.Links = append(d.Links, filepath.Join(path, entry.Name()))
		}
	}
	return d
}

type derivation[T any] struct {
	key   digest.Hash
	value T
}

// Derive returns what compute makes of a directory's files, such as their module. key must
// cover all that compute uses apart from those files on disk. Only the latest key is remembered.
func Derive[T any](d *Directory, key digest.Hash, compute func() T) T {
	slot := reflect.TypeFor[T]()
	if last, ok := d.derived.Load(slot); ok && last.(*derivation[T]).key == key {
		return last.(*derivation[T]).value
	}
	made := &derivation[T]{key, compute()}
	d.derived.Store(slot, made)
	return made.value
}
