package scope

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/syntax"
)

// Rendering is a call of templatefile.
type Rendering struct {
	Scope
	// Paths are the patterns of the files that it may render, for [Resolver.Files].
	Paths     []string
	Variables hclsyntax.Expression
}

// RenderingsIn returns the calls of templatefile in a module.
func (r *Resolver) RenderingsIn(m *config.Module) []Rendering {
	found, ok := r.renderings[m.Dir]
	if ok {
		return found
	}
	budget := r.budget
	for _, file := range m.Files {
		for part := range Parts(file) {
			if !strings.Contains(part.Text(), "templatefile") {
				continue
			}
			for _, c := range part.index().fileCalls {
				if args := c.call.Args; len(args) == 2 {
					at := Scope{File: file, Module: m}.in(part.Start, c.top, c.loops)
					r.budget = maxVisits
					found = append(found, Rendering{at, r.paths(at, args[0]), args[1]})
				}
			}
		}
	}
	r.renderings[m.Dir] = found
	r.budget = budget
	return found
}

// RenderingsOf returns the calls that may render a template.
func (r *Resolver) RenderingsOf(template *syntax.File) []Rendering {
	found, ok := r.renderings[template.Path]
	if ok {
		return found
	}
	dirs := slices.Clone(r.renderers)
	for _, n := range r.snapshot.Renderers(template.Path) {
		dirs = append(dirs, n.Module.Dir)
	}
	slices.Sort(dirs)
	for _, dir := range slices.Compact(dirs) {
		for _, call := range r.RenderingsIn(r.snapshot.Module(dir)) {
			if slices.ContainsFunc(call.Paths, func(pattern string) bool { return matches(pattern, template.Path) }) {
				found = append(found, call)
			}
		}
	}
	r.renderings[template.Path] = found
	return found
}
