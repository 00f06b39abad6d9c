package diagnostics

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/validate"
)

// inTestFile only warns: a test's faults fail no plan.
func inTestFile(s *analysis.Snapshot, file *syntax.File) []Diagnostic {
	var found []Diagnostic
	for _, chunk := range file.Chunks {
		e := &eval.Evaluator{}
		for _, block := range chunk.Tree().Body.Blocks {
			core := schema.TestFile.Block(block.Type)
			if chunk.Tree().Problem != nil || core == nil {
				continue
			}
			e.Guard(block.TypeRange, func() {
				validate.Core(e, block, core)
				if m := s.ModuleFor(file); m != nil && !m.Incomplete && block.Type == "run" {
					checkAssertions(e, m, block)
				}
			})
		}
		for i := range e.Problems {
			e.Problems[i].Severity = min(e.Problems[i].Severity, problem.Warning)
			e.Problems[i].When = ""
		}
		found = append(found, problemsIn(file, chunk, e.Problems, "")...)
	}
	return found
}

// checkAssertions reports the names in a run's conditions that m lacks. A run that chooses another module is left alone.
func checkAssertions(e *eval.Evaluator, m *config.Module, run *hclsyntax.Block) {
	if slices.ContainsFunc(run.Body.Blocks, func(block *hclsyntax.Block) bool { return block.Type == "module" }) {
		return
	}
	for _, block := range run.Body.Blocks {
		condition := syntax.Argument(block.Body, "condition")
		if block.Type != "assert" || condition == nil {
			continue
		}
		for _, traversal := range condition.Variables() {
			address, steps := config.Target(traversal)
			belongsToTest := traversal.RootName() == "var" || traversal.RootName() == "run"
			if address == "" || belongsToTest || config.IsBuiltin(address) {
				continue
			}
			if m.Lookup(strings.Replace(address, "output.", "output:", 1)) == nil && m.Lookup(address) == nil {
				e.Report(problem.Problem{Code: problem.UndefinedReference, Severity: problem.Warning, Range: traversal[:steps].SourceRange(),
					Name: address, Candidates: m.Addresses(), Message: address + " is not declared."})
			}
		}
	}
}
