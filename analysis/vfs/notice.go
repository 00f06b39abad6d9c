package vfs

import (
	"path/filepath"
	"slices"

	"hcl-ls/analysis/syntax"
)

// Noticed returns those of some changed paths that the view may rely on. It leaves out
// a plain file that has only got new content, and that nobody has read, such as a log.
func (v *View) Noticed(paths []string) []string {
	c := v.cache
	// unread gives the path without links of each such file.
	unread := map[string]string{}
	for _, path := range paths {
		if syntax.KindOf(path) == syntax.Plain && c.isRewritten(path) {
			if target, err := c.fs.EvalSymlinks(path); err == nil {
				unread[path] = target
			}
		}
	}
	if len(unread) == 0 {
		return paths
	}
	// Whatever reads a file asks for its route first.
	read := map[string]bool{}
	for _, r := range c.routes.All {
		read[r.target] = true
	}
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		target, isUnread := unread[path]
		_, isRouted := c.routes.Find(path)
		return isUnread && !isRouted && !read[target] && !read[path]
	})
}

// isRewritten reports whether path is a regular file, which the nearest listing above it already accounts for.
func (c *cache) isRewritten(path string) bool {
	if info, err := c.fs.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	for step := path; filepath.Dir(step) != step; step = filepath.Dir(step) {
		listed, isListed := c.directories.Find(filepath.Dir(step))
		if !isListed {
			listed, isListed = c.peeked.Find(filepath.Dir(step))
		}
		if isListed {
			entry := listed.Entry(filepath.Base(step))
			return entry != nil && (step == path && entry.Type().IsRegular() || step != path && entry.IsDir())
		}
	}
	return false
}
