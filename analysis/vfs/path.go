package vfs

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Within reports whether path is dir or lies under it.
func Within(dir, path string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && (rest == "" || os.IsPathSeparator(rest[0]) || os.IsPathSeparator(dir[len(dir)-1]))
}

// HasElement reports whether any part of path is name, which is in lower case. Case is ignored, as some file systems do.
func HasElement(path, name string) bool {
	const separator = string(filepath.Separator)
	return strings.Contains(strings.ToLower(path)+separator, separator+name+separator)
}

// Resolver gives paths without their links. [View] and [Recorder] are both one.
type Resolver interface {
	Resolve(path string) string
}

// Confined reports whether path lies in one of dirs once its links are resolved, and not in .git.
// It is the one rule for what a repository's own content may have read.
func Confined(files Resolver, path string, dirs []string) bool {
	target := files.Resolve(path)
	holds := func(dir string) bool { return Within(files.Resolve(dir), target) }
	return !HasElement(target, ".git") && slices.ContainsFunc(dirs, holds)
}

// FromDir returns what a path means in a directory.
func FromDir(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// Nearest returns the one of some sorted directories that is dir, or else the nearest above it, or "".
func Nearest(sorted []string, dir string) string {
	for ; filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
		if _, ok := slices.BinarySearch(sorted, dir); ok {
			return dir
		}
	}
	return ""
}
