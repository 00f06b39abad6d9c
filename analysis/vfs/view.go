package vfs

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/syntax"
	"hcl-ls/internal/lazy"
)

// View is one version of the files, with the editor's buffers over them. It is safe for concurrent use.
type View struct {
	cache   *cache
	buffers map[string]buffer
	// edits counts the texts that buffers have been given.
	edits int

	// byTarget gives the buffer for a path without links. It leaves out those of deleted files.
	byTarget func() map[string]buffer
	// aliases holds the text of buffers under their files' other names.
	aliases lazy.Map[string, *syntax.File]
}

// buffer is the text that an editor holds for a file.
type buffer struct {
	file *syntax.File
	// saved is the hash of the text when it was last known to be that of a file on disk.
	saved digest.Hash
	// edit is the view's count of edits when it got this text.
	edit int
}

// NewView returns a view that has read nothing yet. Unless it is nil, watch is told each
// directory that the view, or a later version of it, relies on.
func NewView(source FS, watch func(dir string)) *View {
	if watch == nil {
		watch = func(string) {}
	}
	return newView(&cache{fs: source, watch: watch}, nil, 0)
}

func newView(c *cache, buffers map[string]buffer, edits int) *View {
	v := &View{cache: c, buffers: buffers, edits: edits}
	v.byTarget = sync.OnceValue(v.indexBuffers)
	return v
}

// WithText returns a view in which the editor holds that text for a file.
func (v *View) WithText(path, text string) *View {
	b := v.buffers[path]
	previous := b.file
	if _, read := v.cache.contents.Find(contentKey{path, textForm}); previous == nil && read {
		previous, _ = v.OnDisk(path)
	}
	b.file = syntax.NewFile(path, text, previous)
	b.edit = v.edits + 1
	return v.withBuffer(path, b)
}

// WithSaved returns a view in which a buffer has no unsaved edit, if its file exists.
// Should the file then be deleted, as by a checkout, the buffer no longer stands in for it.
func (v *View) WithSaved(path string) *View {
	b, open := v.buffers[path]
	if _, err := v.cache.fs.Stat(path); !open || err != nil {
		return v
	}
	b.saved = b.file.Hash
	next := v.withBuffer(path, b)
	if _, listed := v.cache.directories.Find(filepath.Dir(path)); listed && !v.existsOnDisk(path) {
		// The file is newer than the listing, and would seem deleted.
		return next.WithChanges(path)
	}
	return next
}

func (v *View) withBuffer(path string, b buffer) *View {
	buffers := make(map[string]buffer, len(v.buffers)+1)
	maps.Copy(buffers, v.buffers)
	buffers[path] = b
	return newView(v.cache, buffers, v.edits+1)
}

// WithoutText returns a view in which a file is as on disk now.
func (v *View) WithoutText(path string) *View {
	buffers := maps.Clone(v.buffers)
	delete(buffers, path)
	return newView(v.cache.without([]string{path}), buffers, v.edits)
}

// WithChanges returns a view that reads these files or directories anew.
func (v *View) WithChanges(paths ...string) *View {
	return newView(v.cache.without(paths), v.buffers, v.edits)
}

// Afresh returns a view with the same buffers that reads all else anew, and has nothing watched.
func (v *View) Afresh() *View {
	return newView(&cache{fs: v.cache.fs, watch: func(string) {}}, v.buffers, v.edits)
}

// SameDisk reports whether two views share all that they have read from disk.
func (v *View) SameDisk(other *View) bool { return v.cache == other.cache }

// Unedited returns the same version of the files, with only the buffers whose paths pass keep.
func (v *View) Unedited(keep func(path string) bool) *View {
	buffers := maps.Clone(v.buffers)
	maps.DeleteFunc(buffers, func(path string, _ buffer) bool { return !keep(path) })
	return newView(v.cache, buffers, v.edits)
}

// Misses reports whether a change on disk at path would alter the view. Saving a buffer does not: it hides the file.
func (v *View) Misses(path string) bool {
	if _, open := v.buffers[path]; !open {
		return true
	}
	_, err := v.cache.fs.Stat(path)
	existed := v.existsOnDisk(path)
	return existed != (err == nil) || v.Resolve(path) != path
}

func (v *View) existsOnDisk(path string) bool {
	return v.Directory(filepath.Dir(path)).Entry(filepath.Base(path)) != nil
}

func (v *View) indexBuffers() map[string]buffer {
	byTarget := make(map[string]buffer, len(v.buffers))
	for path, b := range v.buffers {
		if v.isDeleted(b) {
			continue
		}
		// If a file is open under two names, the one that was typed in last speaks for the rest.
		if target := v.Resolve(path); b.edit > byTarget[target].edit {
			byTarget[target] = b
		}
	}
	return byTarget
}

// isDeleted reports whether a buffer only shows a file that is gone, with no edit of the user's.
func (v *View) isDeleted(b buffer) bool {
	return b.saved == b.file.Hash && !v.existsOnDisk(b.file.Path)
}

// edited returns the editor's text for a file, under whichever name it is open, or nil.
func (v *View) edited(path string) *syntax.File {
	if b, open := v.buffers[path]; open && !v.isDeleted(b) {
		return b.file
	}
	if len(v.buffers) == 0 {
		return nil
	}
	b, open := v.byTarget()[v.Resolve(path)]
	if !open {
		return nil
	}
	return v.aliases.Get(path, func() *syntax.File { return syntax.NewFile(path, b.file.Text, b.file) })
}

// File returns a file, with the editor's text if it has any.
func (v *View) File(path string) (*syntax.File, error) {
	if file := v.edited(path); file != nil {
		return file, nil
	}
	return v.OnDisk(path)
}

// Buffer returns the text that the editor holds under just that path, or nil.
func (v *View) Buffer(path string) *syntax.File { return v.buffers[path].file }

// Buffers returns all that the editor holds, by path.
func (v *View) Buffers() []*syntax.File {
	files := make([]*syntax.File, 0, len(v.buffers))
	for _, b := range v.buffers {
		files = append(files, b.file)
	}
	slices.SortFunc(files, func(a, b *syntax.File) int { return strings.Compare(a.Path, b.Path) })
	return files
}

// Edited returns the files of a directory whose text comes from the editor, by path. Some may not be on disk yet.
func (v *View) Edited(dir string) []*syntax.File {
	if len(v.buffers) == 0 {
		return nil
	}
	paths := slices.Clone(v.Directory(dir).Links)
	target := v.Resolve(dir)
	for path := range v.byTarget() {
		if filepath.Dir(path) == target {
			paths = append(paths, filepath.Join(dir, filepath.Base(path)))
		}
	}
	slices.Sort(paths)
	var files []*syntax.File
	for _, path := range slices.Compact(paths) {
		if file := v.edited(path); file != nil {
			files = append(files, file)
		}
	}
	return files
}

// Exists reports whether a directory on disk lists the path, or the editor holds a new file there.
func (v *View) Exists(path string) bool { return v.existsOnDisk(path) || v.edited(path) != nil }

// Directory returns a directory on disk.
func (v *View) Directory(path string) *Directory { return v.cache.directory(path) }

// Peek lists a directory without having it watched, so the listing may be out of date.
// It serves to search large trees, most of which are of no use.
func (v *View) Peek(path string) *Directory {
	if listed, ok := v.cache.directories.Find(path); ok {
		return listed
	}
	return v.cache.peeked.Get(path, func() *Directory { return v.cache.list(path) })
}

// Resolve returns a path without symbolic links, as far as it exists.
func (v *View) Resolve(path string) string { return v.cache.route(path).target }

// Follow is like [View.Resolve], and has the links on the way watched.
func (v *View) Follow(path string) string {
	v.cache.watchLinks(path)
	return v.Resolve(path)
}

// mode returns the type of what a path leads to.
func (v *View) mode(path string) (fs.FileMode, error) {
	if v.edited(path) != nil {
		return 0, nil
	}
	info, err := v.Stat(path)
	if err != nil {
		return 0, err
	}
	return info.Mode().Type(), nil
}
