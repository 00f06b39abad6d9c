package diagnostics

import (
	"path/filepath"
	"strings"

	"hcl-ls/analysis"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/validate"
	"hcl-ls/analysis/workspace"
)

// inTestFile only warns: a test's faults fail no plan.
func inTestFile(s *analysis.Snapshot, file *syntax.File) []Diagnostic {
	var root *workspace.Root
	program := dialect.Terraform
	if m := s.ModuleFor(file); m != nil {
		// A test plans its module as a root, whoever calls it.
		root = s.Root(m.Dir)
		program = root.Dialect
	}
	// Terraform does not read a file that is named for OpenTofu.
	if strings.Contains(filepath.Base(file.Path), ".tofutest.") {
		program = dialect.OpenTofu
	}
	test := validate.NewTestFile(file, root)
	var found []Diagnostic
	for _, chunk := range file.Chunks {
		e := &eval.Evaluator{Dialect: program}
		for _, block := range chunk.Tree().Body.Blocks {
			e.Guard(block.TypeRange, func() { test.Block(e, block) })
		}
		// A syntax error has its own report. The block is still checked, so that later ones know of it.
		if chunk.Tree().Problem != nil {
			continue
		}
		for i := range e.Problems {
			e.Problems[i].Severity = min(e.Problems[i].Severity, problem.Warning)
			e.Problems[i].When = ""
		}
		found = append(found, problemsIn(file, chunk, e.Problems, "")...)
	}
	return found
}
