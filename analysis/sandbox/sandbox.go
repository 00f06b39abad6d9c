// Package sandbox gives the file functions of a configuration the files that they may read.
//
// A repository's own content can name any path. Only those that are confined to
// the directories of a [Scope] are read, and every read goes through a recorder.
package sandbox

import (
	"crypto"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/vfs"
)

// Scope says where the expressions of one module instance read.
type Scope struct {
	// Root is the root module's directory, from which Terraform takes relative paths.
	Root string
	// Readable are the directories that may be read.
	Readable []string
	Mounts   []Mount
	// Overlay, unless it is empty, is a directory whose files are copied over those of Root before the plan: that of a Terragrunt unit.
	Overlay string
}

// Mount stands in for a directory that the plan will have, and that is elsewhere now: a module in the cache.
type Mount struct {
	// Place is absolute or from the root. Dir has the files.
	Place, Dir string
}

// mounted returns where the file is that the plan will have at an absolute path.
func (s Scope) mounted(path string) string {
	for _, m := range s.Mounts {
		place := vfs.FromDir(s.Root, m.Place)
		if vfs.Within(place, path) {
			return filepath.Join(m.Dir, path[len(place):])
		}
	}
	return path
}

// Hash returns a digest of the scope.
func (s Scope) Hash() digest.Hash {
	hash := digest.Of(s.Root).Text(s.Overlay)
	for _, dir := range s.Readable {
		hash = hash.Text(dir)
	}
	for _, m := range s.Mounts {
		hash = hash.Text(m.Place).Text(m.Dir)
	}
	return hash
}

// Sandbox implements [eval.Files].
type Sandbox struct {
	Scope
	Files *vfs.Recorder
}

// locate returns the absolute form of a path in a configuration, if it may be read.
func (b Sandbox) locate(path string) (string, error) {
	absolute := b.overlaid(b.absolute(path))
	if strings.HasPrefix(path, "~") || !vfs.Confined(b.Files, absolute, b.Readable) {
		return "", &eval.FileError{Reason: value.Outside, Path: path}
	}
	return absolute, nil
}

// MayHold reports whether the file at an absolute path may lie under a directory in a configuration, readable or not.
func (b Sandbox) MayHold(dir, file string) bool {
	if strings.HasPrefix(dir, "~") || b.Overlay != "" && vfs.Within(b.Overlay, file) {
		return true
	}
	top := b.absolute(dir)
	return vfs.Within(top, file) || vfs.Within(b.Files.Resolve(top), b.Files.Resolve(file))
}

// absolute returns where a path in a configuration leads, the overlay aside.
func (b Sandbox) absolute(path string) string {
	absolute := filepath.Clean(path)
	if !filepath.IsAbs(path) {
		absolute = filepath.Join(b.Root, path)
		// Terraform runs in the root itself, so .. leads from there and not from a link to it.
		if !vfs.Within(b.Root, absolute) {
			if resolved := filepath.Join(b.Files.Resolve(b.Root), path); b.Files.Resolve(resolved) != b.Files.Resolve(absolute) {
				absolute = resolved
			}
		}
	}
	return b.mounted(absolute)
}

// overlaid returns the path in the overlay that replaces an absolute one, if there is such a file.
func (b Sandbox) overlaid(path string) string {
	if b.Overlay == "" || !vfs.Within(b.Root, path) {
		return path
	}
	replacement := filepath.Join(b.Overlay, path[len(b.Root):])
	kind, err := b.Files.Type(replacement)
	if err != nil {
		return path
	}
	if _, err := b.Files.Type(path); err == nil && kind.IsDir() {
		return path
	}
	return replacement
}

// failure returns what it means for the plan that the file at absolute, written as path, could not be read here.
func (b Sandbox) failure(path, absolute string, err error) error {
	kind, _ := b.Files.Type(absolute)
	switch {
	case kind.IsDir():
		return errors.New("the path is a directory")
	case errors.Is(err, vfs.ErrTooLarge):
		return &eval.FileError{Reason: value.Limit, Path: path, Limit: fmt.Sprintf("%d MiB", value.MaxSize>>20)}
	case errors.Is(err, vfs.ErrNotRegular), errors.Is(err, fs.ErrPermission):
		// The plan may well read a pipe or a device.
		return &eval.FileError{Reason: value.Outside, Path: path}
	}
	return &eval.FileError{Reason: value.MissingFile, Path: path}
}

// Template returns a file, with the editor's text if it has any.
func (b Sandbox) Template(path string) (*syntax.File, error) {
	absolute, err := b.locate(path)
	if err != nil {
		return nil, err
	}
	file, err := b.Files.File(absolute)
	if err != nil {
		return nil, b.failure(path, absolute, err)
	}
	return file, nil
}

// Read returns the content of a file.
func (b Sandbox) Read(path string) ([]byte, error) {
	file, err := b.Template(path)
	if err != nil {
		return nil, err
	}
	return []byte(file.Text), nil
}

// Digest returns the hash of a file.
func (b Sandbox) Digest(path string, algorithm crypto.Hash) ([]byte, error) {
	absolute, err := b.locate(path)
	if err != nil {
		return nil, err
	}
	sum, err := b.Files.Digest(absolute, algorithm)
	if err != nil {
		return nil, b.failure(path, absolute, err)
	}
	return sum, nil
}

// Exists reports whether there is a regular file at a path.
func (b Sandbox) Exists(path string) (bool, error) {
	absolute, err := b.locate(path)
	if err != nil {
		return false, err
	}
	kind, err := b.Files.Type(absolute)
	if err == nil && !kind.IsRegular() {
		return false, errors.New("the path is not a regular file")
	}
	return err == nil, nil
}
