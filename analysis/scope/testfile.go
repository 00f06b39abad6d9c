package scope

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/syntax"
)

// Tested returns the module whose names are in scope in a top-level block of a test of m.
// It returns nil if a run chooses a module that is not here:
//
//	run "setup" {
//	  module { source = "example/network/aws" }
//	}
func Tested(s *analysis.Snapshot, m *config.Module, top Heading) *config.Module {
	if !top.ChoosesModule {
		return m
	}
	if dir, local := s.LocalDir(m.SketchCall("", top.Source)); local {
		return s.Module(dir)
	}
	return nil
}

// ModuleOf returns the module whose names are in scope, or nil. A test's run may choose another than the file serves.
func (r *Resolver) ModuleOf(at Scope) *config.Module {
	if at.File.Kind != syntax.Test || at.Module == nil {
		return at.Module
	}
	return Tested(r.snapshot, at.Module, headingOf(at.Top))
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
		block := in.Top
		switch {
		case block.Body == nil:
		case kind == "run" && block.Type == "run" && slices.Equal(block.Labels, []string{name}):
			r.run(in, path)
		case kind == "var" && block.Type == "variables" && block.Body.Attributes[name] != nil:
			r.testVariable(in, name, path)
		}
	}
}

// run follows a path from the run block that a scope lies in, to the outputs of its module.
func (r *Resolver) run(in Scope, path hcl.Traversal) {
	if len(path) == 0 {
		target := in.Target(in.Top.Labels[0], in.Top.LabelRanges[0], in.Top.Range())
		r.found = append(r.found, Symbol{Target: target, Private: true})
		return
	}
	if output := lookup(r.ModuleOf(in), "output:"+nameOf(path[0])); output != nil {
		r.enter(output, path[1:])
	}
}

// testVariable follows a path from an argument of the variables block that a scope lies in.
// It prefers the variable of a module that the argument sets.
func (r *Resolver) testVariable(in Scope, name string, path hcl.Traversal) {
	before := len(r.found)
	r.input(in, prepend(hcl.TraverseRoot{Name: name}, path))
	if len(r.found) == before {
		r.body(in, in.Top.Body, prepend(hcl.TraverseAttr{Name: name}, path))
	}
}
