package workspace

import (
	"path/filepath"
	"slices"
	"strings"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/vfs"
)

// ModuleFor returns the module that a file serves, or nil. A configuration file serves that of its directory,
// and a template the first that renders it. Any other, such as a variable file or a test, serves the nearest at or above it.
func (w *Workspace) ModuleFor(file *syntax.File) *config.Module {
	switch file.Kind {
	case syntax.Config:
		return w.Module(file.Dir())
	case syntax.Plain:
		if renderers := w.Renderers(file.Path); len(renderers) > 0 {
			return renderers[0].Module
		}
	}
	top := w.Folder(file.Dir())
	for dir := file.Dir(); ; dir = filepath.Dir(dir) {
		if m := w.Module(dir); len(m.Files) > 0 {
			return m
		}
		if dir == top {
			return nil
		}
	}
}

// Renderers returns the declarations that may render a template file.
func (w *Workspace) Renderers(path string) []*config.Node {
	g := w.graph()
	mentions := func(file *syntax.File) bool { return strings.Contains(file.Text, filepath.Base(path)) }
	var nodes []*config.Node
	for _, dir := range w.Modules() {
		if _, edited := g.edited[dir]; !edited && !g.index.renderers[dir] {
			continue
		}
		m := w.Module(dir)
		if !vfs.Within(dir, path) && !slices.ContainsFunc(m.Files, mentions) {
			continue
		}
		for _, n := range m.Nodes {
			if slices.Contains(n.Functions, "templatefile") {
				nodes = append(nodes, n)
			}
		}
	}
	return nodes
}
