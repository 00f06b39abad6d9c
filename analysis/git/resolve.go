package git

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"hcl-ls/analysis/vfs"
)

// maxLinks bounds the links on one path, which may form a circle. Linux has the same bound.
const maxLinks = 40

// find returns the file or directory that path leads to.
func (r *Revision) find(path string) (entry, error) {
	target, err := r.resolve(path)
	if err != nil {
		return entry{}, err
	}
	return r.entryAt(target)
}

// resolve returns path without links: those of the revision in the work tree, and those of the disk on the way to it.
func (r *Revision) resolve(path string) (string, error) {
	resolved, pending := splitRoot(path)
	for links := 0; len(pending) > 0; {
		next := filepath.Join(resolved, pending[0])
		pending = pending[1:]
		target, err := r.linkTarget(next)
		if err != nil {
			return "", err
		}
		if target == "" {
			resolved = next
			continue
		}
		links++
		if links > maxLinks {
			return "", syscall.ELOOP
		}
		root, names := splitRoot(target)
		if filepath.IsAbs(target) {
			resolved = root
		}
		pending = append(names, pending...)
	}
	return resolved, nil
}

// linkTarget returns what the link at path spells, or "" if path is no link. The directory of path has no links.
func (r *Revision) linkTarget(path string) (string, error) {
	if !vfs.Within(r.realTop, path) {
		return r.diskLinks.Get(path, func() string {
			target, _ := os.Readlink(path)
			return target
		}), nil
	}
	found, err := r.entryAt(path)
	if err != nil || found.mode&fs.ModeSymlink == 0 {
		return "", err
	}
	blob, err := r.objects.read(found.id)
	return filepath.FromSlash(string(blob.data)), err
}

// entryAt returns the entry at path, and follows no link.
func (r *Revision) entryAt(path string) (entry, error) {
	if !vfs.Within(r.realTop, path) {
		return entry{}, fs.ErrNotExist
	}
	found := r.root
	for _, name := range splitNames(path[len(r.realTop):]) {
		entries, err := r.list(found)
		if err != nil {
			return entry{}, err
		}
		next, listed := entryNamed(entries, name)
		if !listed {
			return entry{}, fs.ErrNotExist
		}
		found = next
	}
	return found, nil
}

// realPath returns a path under Top as one under realTop.
func (r *Revision) realPath(path string) string { return r.realTop + path[len(r.Top):] }

// splitRoot returns the root of the volume of path, and the names in path.
func splitRoot(path string) (root string, names []string) {
	volume := filepath.VolumeName(path)
	return volume + string(filepath.Separator), splitNames(path[len(volume):])
}

func splitNames(path string) []string {
	return strings.FieldsFunc(path, func(r rune) bool { return r == filepath.Separator })
}
