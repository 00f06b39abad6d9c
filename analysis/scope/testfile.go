package scope

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/syntax"
)

// ModuleOf returns the module whose names are in scope: a test's run may choose another.
func (r *Resolver) ModuleOf(at Scope) *config.Module {
	inBlock := at.Top != nil && at.Top.Body != nil
	if at.File.Kind != syntax.Test || at.Module == nil || !inBlock {
		return at.Module
	}
	for _, block := range at.Top.Body.Blocks {
		if block.Type != "module" || block.Body == nil {
			continue
		}
		if source, _ := syntax.String(syntax.Argument(block.Body, "source")); strings.HasPrefix(source, ".") {
			return r.snapshot.Module(filepath.Join(at.Module.Dir, source))
		}
		return nil
	}
	return at.Module
}

// blocksOf returns the scope of each top-level block of a test.
func (r *Resolver) blocksOf(at Scope) []Scope {
	blocks, ok := r.tests[at.File]
	if !ok {
		blocks = at.Blocks()
		r.tests[at.File] = blocks
	}
	return blocks
}

// testAddress follows the names that a test itself declares: its runs and its variables.
func (r *Resolver) testAddress(at Scope, address string, path hcl.Traversal) {
	kind, name, _ := strings.Cut(address, ".")
	for _, in := range r.blocksOf(at) {
		switch block := in.Top; {
		case block.Body == nil:
		case kind == "run" && block.Type == "run" && slices.Equal(block.Labels, []string{name}):
			if len(path) == 0 {
				r.found = append(r.found, Symbol{Target: in.Target(name, block.LabelRanges[0], block.Range()), Private: true})
			} else if output := lookup(r.ModuleOf(in), "output:"+nameOf(path[0])); output != nil {
				r.enter(output, path[1:])
			}
		case kind == "var" && block.Type == "variables" && block.Body.Attributes[name] != nil:
			before := len(r.found)
			r.input(in, prepend(hcl.TraverseRoot{Name: name}, path))
			if len(r.found) == before {
				r.body(in, block.Body, prepend(hcl.TraverseAttr{Name: name}, path))
			}
		}
	}
}
