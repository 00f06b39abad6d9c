package complete

import (
	"path/filepath"
	"strings"

	"hcl-ls/analysis/value"
)

// listing says which entries of a directory are offered.
type listing uint8

const (
	allEntries listing = iota
	onlyDirectories
)

// paths offers files and directories, in the string that is the first argument of a file function.
func (r *request) paths(at frame, wanted listing) {
	from := at.start + 1
	if len(at.before) == 0 {
		if from == r.offset {
			r.offer("${path.module}/", Folder, first, nil)
		}
		r.entries(r.root().Dir, from, wanted)
		return
	}
	// Of paths with an interpolation, only "${path.module}/…" and "${path.root}/…" are known.
	base := at.before[0]
	if len(at.before) > 1 || base.start != from || !strings.HasPrefix(r.text[base.end():r.offset], "/") {
		return
	}
	switch r.source(base.inner) {
	case "path.module":
		r.entries(r.module().Dir, base.end()+1, wanted)
	case "path.root":
		r.entries(r.root().Dir, base.end()+1, wanted)
	}
}

// sources offers local modules, in the source of a module call.
func (r *request) sources(at frame) {
	dir := r.module().Dir
	from := at.start + 1
	if typed := r.text[from:r.offset]; strings.HasPrefix(typed, "./") || strings.HasPrefix(typed, "../") {
		r.entries(dir, from, onlyDirectories)
		return
	}
	r.replace(from, r.offset)
	r.cut = true
	for _, other := range r.snapshot.Modules() {
		relative, err := filepath.Rel(dir, other)
		if err != nil || other == dir {
			continue
		}
		source := filepath.ToSlash(relative)
		rank := usual
		if source == ".." {
			source = "../"
		} else if !strings.HasPrefix(source, "../") {
			source = "./" + source
			rank = first
		}
		r.offerPath(source, Module, rank)
	}
}

// entries offers the last element of the relative path that starts at an offset.
func (r *request) entries(dir string, from int, wanted listing) {
	typed := r.text[from:r.offset]
	if strings.HasPrefix(typed, "/") {
		return
	}
	parent := typed[:strings.LastIndexByte(typed, '/')+1]
	r.replace(from+len(parent), r.offset)
	for _, entry := range r.snapshot.List(filepath.Join(dir, filepath.FromSlash(parent))) {
		isHidden := strings.HasPrefix(entry.Name(), ".") && !strings.HasPrefix(r.typed, ".")
		switch {
		case isHidden, wanted == onlyDirectories && entry.Type().IsRegular():
		case entry.IsDir():
			r.offerPath(entry.Name(), Folder, usual)
		default:
			r.offerPath(entry.Name(), File, usual)
		}
	}
}

// offerPath offers a text inside a string.
func (r *request) offerPath(path string, kind Kind, rank rank) {
	r.offer(path, kind, rank, func(item *Item) {
		item.Label = value.Printable(path)
		item.Text = unquoted(path)
	})
}
