package analysis

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/syntax"
)

// disk is what has been read from disk. Snapshots share one until a file changes.
type disk struct {
	generation int
	// watch is told each directory whose content matters.
	watch func(dir string)

	listings lazy[[]fs.DirEntry]
	files    lazy[diskFile]
	// resolved holds paths without their symbolic links.
	resolved lazy[string]
	modules  lazy[*config.Module]
	outlines lazy[outline]
	// parsed holds what has been made of files that are not HCL: states, manifests, schemas.
	parsed lazy[any]

	indexOnce sync.Once
	index     *index
}

type diskFile struct {
	file *syntax.File
	err  error
}

var (
	errNotRegular = errors.New("it is not a regular file")
	errTooLarge   = errors.New("it is too large")
)

// without returns a disk that has forgotten these paths and all below them.
func (d *disk) without(paths []string) *disk {
	gone, parents := map[string]bool{}, map[string]bool{}
	for _, path := range paths {
		gone[path] = true
		for dir := filepath.Dir(path); !parents[dir]; dir = filepath.Dir(dir) {
			parents[dir] = true
			// A new file may be in new directories, of which nobody told us.
			if d.listings.has(dir) {
				break
			}
		}
	}
	stale := func(path string) bool {
		for ; !gone[path]; path = filepath.Dir(path) {
			if filepath.Dir(path) == path {
				return false
			}
		}
		return true
	}
	staleDir := func(dir string) bool { return parents[dir] || stale(dir) }
	next := &disk{generation: d.generation + 1, watch: d.watch}
	next.files.inherit(&d.files, stale)
	next.parsed.inherit(&d.parsed, stale)
	next.listings.inherit(&d.listings, staleDir)
	next.modules.inherit(&d.modules, staleDir)
	next.outlines.inherit(&d.outlines, staleDir)
	return next
}

func (d *disk) list(dir string) []fs.DirEntry {
	return d.listings.get(dir, func() []fs.DirEntry {
		d.watch(dir)
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return nil
		}
		entries, _ := os.ReadDir(dir)
		return entries
	})
}

// read returns a regular file of at most limit bytes.
func (d *disk) read(path string, limit int64) ([]byte, error) {
	d.watch(filepath.Dir(path))
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errNotRegular
	case info.Size() > limit:
		return nil, errTooLarge
	}
	return os.ReadFile(path)
}

// maxRead is over [syntax.MaxFileSize], so that a file somewhat too large gets a message.
const maxRead = 64 << 20

func (d *disk) load(path string) diskFile {
	data, err := d.read(path, maxRead)
	if errors.Is(err, errTooLarge) && syntax.KindOf(path) != syntax.Plain {
		return diskFile{file: syntax.NewFile(path, strings.Repeat("\n", syntax.MaxFileSize+1), nil)}
	}
	if err != nil {
		return diskFile{err: err}
	}
	return diskFile{file: syntax.NewFile(path, string(data), nil)}
}

func (d *disk) file(path string) diskFile {
	return d.files.get(path, func() diskFile { return d.load(path) })
}

// resolve returns a path without symbolic links, as far as it exists.
func (d *disk) resolve(path string) string {
	return d.resolved.get(path, func() string {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return resolved
		}
		if parent := filepath.Dir(path); parent != path {
			return filepath.Join(d.resolve(parent), filepath.Base(path))
		}
		return path
	})
}

// Within reports whether path is dir or lies under it.
func Within(dir, path string) bool {
	rest, ok := strings.CutPrefix(path, dir)
	return ok && (rest == "" || os.IsPathSeparator(rest[0]) || os.IsPathSeparator(dir[len(dir)-1]))
}

// IsInstalled reports whether a path lies in a .terraform directory.
func IsInstalled(path string) bool { return hasElement(path, ".terraform") }

func hasElement(path, name string) bool {
	const separator = string(filepath.Separator)
	return strings.Contains(strings.ToLower(path)+separator, separator+name+separator)
}

// Repository returns the top of the git repository that holds a directory, or the directory itself.
func Repository(dir string) string {
	for top := dir; ; top = filepath.Dir(top) {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			return top
		}
		if filepath.Dir(top) == top {
			return dir
		}
	}
}
