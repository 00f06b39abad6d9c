package vfs

import (
	"path/filepath"
	"slices"

	"hcl-ls/internal/lazy"
)

// cache is what has been read from an FS. Views share one until a file changes.
type cache struct {
	fs FS
	// watch is told each directory whose content matters, with its links resolved.
	watch func(dir string)

	routes      lazy.Map[string, route]
	directories lazy.Map[string, *Directory]
	// peeked holds the listings of directories that are not watched.
	peeked lazy.Map[string, *Directory]
	// contents holds all that has been learnt of single files.
	contents lazy.Map[contentKey, any]
}

// contentKey names one thing that is learnt of a file: its text, its size, a digest, a decoded form.
type contentKey struct {
	path string
	form any
}

// content returns what read gives for a file. It calls read once for each version of the file.
func content[T any](c *cache, path string, form any, read func() (T, error)) (T, error) {
	type outcome struct {
		value T
		err   error
	}
	got := c.contents.Get(contentKey{path, form}, func() any {
		c.watchRoute(path)
		value, err := read()
		return outcome{value, err}
	}).(outcome)
	return got.value, got.err
}

// without returns a cache that has forgotten some paths, all below them, and all that links lead there from.
func (c *cache) without(paths []string) *cache {
	ch := c.changeOf(paths)
	next := &cache{fs: c.fs, watch: c.watch}
	next.routes.Inherit(&c.routes, ch.hitsFile)
	next.contents.Inherit(&c.contents, func(key contentKey) bool { return ch.hitsFile(key.path) })
	next.peeked.Inherit(&c.peeked, func(dir string) bool { return ch.parents[dir] || ch.covers(dir) })
	next.directories.Inherit(&c.directories, func(dir string) bool {
		listed, _ := c.directories.Find(dir)
		return ch.hitsListing(dir) || slices.ContainsFunc(listed.Links, ch.hitsFile)
	})
	return next
}

// change is some paths that have changed, each as it was told and with the links above it resolved.
type change struct {
	before *cache
	paths  map[string]bool
	// parents are the directories whose listing may differ.
	parents map[string]bool
}

func (c *cache) changeOf(paths []string) change {
	ch := change{c, map[string]bool{}, map[string]bool{}}
	for _, path := range paths {
		ch.add(path)
		ch.add(filepath.Join(c.route(filepath.Dir(path)).target, filepath.Base(path)))
		// Writing through a link changes its target.
		ch.add(c.route(path).target)
	}
	return ch
}

func (ch change) add(path string) {
	ch.paths[path] = true
	// A new file may be in new directories, of which nobody has told us.
	for dir := filepath.Dir(path); !ch.parents[dir]; dir = filepath.Dir(dir) {
		ch.parents[dir] = true
		if listed, ok := ch.before.directories.Find(dir); ok && len(listed.Entries) > 0 {
			return
		}
	}
}

// covers reports whether path, or a directory above it, has changed.
func (ch change) covers(path string) bool {
	for ; !ch.paths[path]; path = filepath.Dir(path) {
		if filepath.Dir(path) == path {
			return false
		}
	}
	return true
}

func (ch change) hitsFile(path string) bool {
	r := ch.before.route(path)
	return ch.covers(path) || r.target != path && ch.covers(r.target) || slices.ContainsFunc(r.via, ch.covers)
}

func (ch change) hitsListing(dir string) bool {
	return ch.parents[dir] || ch.parents[ch.before.route(dir).target] || ch.hitsFile(dir)
}
