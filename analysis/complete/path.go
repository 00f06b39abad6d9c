package complete

import (
	"path/filepath"
	"strings"

	"hcl-ls/analysis/value"
)

// paths offers files and directories, in the first argument of a file function.
func (r *request) paths(at frame, files bool) {
	dir, from := r.root().Dir, at.start+1
	if len(at.before) == 0 && from == r.offset {
		r.offer("${path.module}/", Folder, first, nil)
	}
	if len(at.before) > 0 {
		base := r.source(at.before[0].inner)
		if base == "path.module" {
			dir = r.module().Dir
		}
		if len(at.before) > 1 || at.before[0].start != from || base != "path.module" && base != "path.root" {
			return
		}
		if from = at.before[0].end() + 1; from > r.offset || r.text[from-1] != '/' {
			return
		}
	}
	r.entries(dir, from, files)
}

// sources offers local modules, in the source of a module call.
func (r *request) sources(at frame) {
	dir, from := r.module().Dir, at.start+1
	if typed := r.text[from:r.offset]; strings.HasPrefix(typed, "./") || strings.HasPrefix(typed, "../") {
		r.entries(dir, from, false)
		return
	}
	r.replace(from, r.offset)
	r.cut = true
	for _, other := range r.snapshot.Modules() {
		relative, err := filepath.Rel(dir, other)
		if err != nil || other == dir {
			continue
		}
		source, rank := filepath.ToSlash(relative), usual
		if source == ".." {
			source = "../"
		} else if !strings.HasPrefix(source, "../") {
			source, rank = "./"+source, first
		}
		r.offer(source, Module, rank, func(item *Item) { item.Label, item.Text = value.Printable(source), unquoted(source) })
	}
}

// entries offers the last element of the relative path that starts at an offset.
func (r *request) entries(dir string, from int, files bool) {
	typed := r.text[from:r.offset]
	if strings.HasPrefix(typed, "/") {
		return
	}
	parent := typed[:strings.LastIndexByte(typed, '/')+1]
	r.replace(from+len(parent), r.offset)
	for _, entry := range r.snapshot.List(filepath.Join(dir, filepath.FromSlash(parent))) {
		name, kind := entry.Name(), File
		if strings.HasPrefix(name, ".") && !strings.HasPrefix(r.typed, ".") || !files && entry.Type().IsRegular() {
			continue
		}
		if entry.IsDir() {
			kind = Folder
		}
		r.offer(name, kind, usual, func(item *Item) { item.Label, item.Text = value.Printable(name), unquoted(name) })
	}
}
