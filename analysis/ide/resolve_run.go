package ide

import (
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/syntax"
)

// moduleOf returns the module whose names are in scope: a test's run may choose another.
func (r *resolver) moduleOf(at scope) *config.Module {
	if at.file.Kind != syntax.Test || at.module == nil || at.top == nil || at.top.Body == nil {
		return at.module
	}
	for _, block := range at.top.Body.Blocks {
		if block.Type != "module" || block.Body == nil {
			continue
		}
		if source, _ := syntax.String(syntax.Argument(block.Body, "source")); strings.HasPrefix(source, ".") {
			return r.snapshot.Module(filepath.Join(at.module.Dir, source))
		}
		return nil
	}
	return at.module
}

// blocksOf returns the scope of each top-level block of a test.
func (r *resolver) blocksOf(at scope) []scope {
	blocks, ok := r.tests[at.file]
	if !ok {
		for _, chunk := range at.file.Chunks {
			for _, block := range chunk.Tree().Body.Blocks {
				blocks = append(blocks, at.in(chunk, block, nil))
			}
		}
		r.tests[at.file] = blocks
	}
	return blocks
}

// testAddress follows the names that a test itself declares: its runs and its variables.
func (r *resolver) testAddress(at scope, address string, path hcl.Traversal) {
	kind, name, _ := strings.Cut(address, ".")
	for _, in := range r.blocksOf(at) {
		switch block := in.top; {
		case block.Body == nil:
		case kind == "run" && block.Type == "run" && len(block.Labels) == 1 && block.Labels[0] == name:
			if len(path) == 0 {
				r.found = append(r.found, symbol{Target: in.target(name, block.LabelRanges[0], block.Range()), private: true})
			} else if output := lookup(r.moduleOf(in), "output:"+nameOf(path[0])); output != nil {
				r.enter(output, path[1:])
			}
		case kind == "var" && block.Type == "variables" && block.Body.Attributes[name] != nil:
			before := len(r.found)
			if r.input(in, prepend(hcl.TraverseRoot{Name: name}, path)); len(r.found) == before {
				r.body(in, block.Body, prepend(hcl.TraverseAttr{Name: name}, path))
			}
		}
	}
}
