package vfs

import (
	"io/fs"
	"path/filepath"
	"slices"
)

// route is where a path leads.
type route struct {
	// target is the path without links, as far as it exists.
	target string
	// via holds each link on the way, and the path that it spells. A change to any of them may change the target.
	via []string
}

func (c *cache) route(path string) route {
	return c.routes.Get(path, func() route {
		parent, name := filepath.Dir(path), filepath.Base(path)
		if parent == path {
			return route{target: path}
		}
		above := c.route(parent)
		here := route{filepath.Join(above.target, name), above.via}
		if c.listedAsNoLink(parent, name) {
			return here
		}
		here.via = append(slices.Clip(here.via), c.linksFrom(here.target)...)
		if target, err := c.fs.EvalSymlinks(here.target); err == nil {
			here.target = target
		}
		return here
	})
}

// listedAsNoLink spares the calls to the system for nearly all files, whose directory has been listed.
func (c *cache) listedAsNoLink(dir, name string) bool {
	listed, ok := c.directories.Find(dir)
	if !ok {
		return false
	}
	entry := listed.Entry(name)
	return entry != nil && entry.Type()&fs.ModeSymlink == 0
}

// maxLinks bounds a chain of links, which may be a circle. Linux has the same bound.
const maxLinks = 40

// linksFrom returns the chain of links that starts at path, with its end. It returns nil if path is no link.
// The end need not exist: a checkout deletes a file before it writes it again.
func (c *cache) linksFrom(path string) []string {
	var chain []string
	for range maxLinks {
		next, err := c.fs.Readlink(path)
		if err != nil {
			break
		}
		next = FromDir(filepath.Dir(path), next)
		chain = append(chain, path, next)
		path = next
	}
	return chain
}

// watchRoute asks for news of all that decides what is in the file at path.
func (c *cache) watchRoute(path string) {
	c.watch(filepath.Dir(c.route(path).target))
	c.watchLinks(path)
}

func (c *cache) watchLinks(path string) {
	for _, link := range c.route(path).via {
		c.watch(c.route(filepath.Dir(link)).target)
	}
}
