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
// and a template the first that renders it. A variable file serves a root that is planned with it, or else, like any other, the nearest at or above it.
func (w *Workspace) ModuleFor(file *syntax.File) *config.Module {
	switch file.Kind {
	case syntax.Config:
		return w.Module(file.Dir())
	case syntax.Variables:
		if roots := w.RootsGiven(file.Path); len(roots) > 0 {
			return w.Root(roots[0]).Top()
		}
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

// RootsGiven returns the roots that have an environment with the variable file at a path, which Terraform does not load unasked, or which is a unit's.
func (w *Workspace) RootsGiven(path string) []string {
	switch dir := filepath.Dir(path); {
	case IsAutomatic(path) && w.IsUnit(dir):
		return []string{dir}
	case IsAutomatic(path) && w.HasModule(dir):
		return nil
	}
	return w.saved.rootsGiven()[path]
}

// findRootsGiven returns the roots for each variable file that an environment on disk selects.
func (w *Workspace) findRootsGiven() map[string][]string {
	given := map[string][]string{}
	for _, root := range w.saved.index().roots() {
		for _, id := range w.EnvironmentsOf(root) {
			paths := w.varFilePaths(&Environment{ID: id}, w.definitionsOf(root).named(id.Name))
			for _, path := range append(paths, w.filesOfFlags(id)...) {
				if !slices.Contains(given[path], root) {
					given[path] = append(given[path], root)
				}
			}
		}
	}
	return given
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
