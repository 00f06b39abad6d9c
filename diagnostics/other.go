package diagnostics

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/project"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/workspace"
)

// inOtherFiles returns the diagnostics of the files in a directory that are no
// configuration. Planned are those that evaluation has already given.
func inOtherFiles(s *analysis.Snapshot, dir string, planned []Diagnostic) []Diagnostic {
	files := slices.Concat(s.Files(dir, syntax.Variables), s.Files(dir, syntax.Test), s.Files(dir, syntax.Generic))
	for _, file := range s.Buffers() {
		if file.Dir() == dir && file.Kind != syntax.Config && !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	var found []Diagnostic
	for _, file := range files {
		found = append(found, inOtherFile(s, file, planned)...)
	}
	return found
}

// inProjectFiles returns the diagnostics of the project files that apply to some directories, less those that are open.
func inProjectFiles(s *analysis.Snapshot, dirs []string) []Diagnostic {
	var found []Diagnostic
	seen := map[*syntax.File]bool{nil: true}
	for _, dir := range dirs {
		if file := s.Project(dir).File; !seen[file] && s.Buffer(file.Path) == nil {
			seen[file] = true
			found = append(found, inOtherFile(s, file, nil)...)
		}
	}
	return found
}

func inOtherFile(s *analysis.Snapshot, file *syntax.File, planned []Diagnostic) []Diagnostic {
	found := syntaxErrors(file)
	switch {
	case strings.HasSuffix(file.Path, ".tftpl"):
		if _, fault := file.Template(); fault != nil {
			found = append(found, syntaxError(file, 0, fault))
		}
	case filepath.Base(file.Path) == project.FileName:
		for _, fault := range project.Parse(file).Faults {
			found = append(found, Diagnostic{Code: problem.Settings, Severity: problem.Warning, At: fault.At, Message: value.Printable(fault.Message)})
		}
	case file.Kind == syntax.Variables:
		found = append(found, inVariableFile(s, file)...)
	case file.Kind == syntax.Test:
		found = append(found, inTestFile(s, file)...)
	}
	return slices.DeleteFunc(found, func(d Diagnostic) bool {
		return slices.ContainsFunc(planned, func(other Diagnostic) bool { return other.At.Overlaps(d.At) })
	})
}

// problemsIn words the problems of a chunk that no plan is known to read.
func problemsIn(file *syntax.File, chunk syntax.FileChunk, problems []problem.Problem, when string) []Diagnostic {
	var found []Diagnostic
	for _, p := range problems {
		if p.Severity == problem.Error && when != "" {
			p.Severity, p.When = problem.Warning, when
		}
		if file.Kind == syntax.Test {
			p.When = ""
		}
		found = append(found, merge([]*analysis.Finding{{Problem: p, At: chunk.Span(file, p.Range)}}))
	}
	return found
}

func inVariableFile(s *analysis.Snapshot, file *syntax.File) []Diagnostic {
	m := s.ModuleFor(file)
	when := "if it is given this file"
	if m != nil && m.Dir == file.Dir() && workspace.IsAutomatic(file.Path) && s.IsRoot(m.Dir) {
		when = ""
	}
	var found []Diagnostic
	for _, chunk := range file.Chunks {
		e := &eval.Evaluator{}
		if chunk.Tree().Problem != nil {
			continue
		}
		for _, block := range chunk.Tree().Body.Blocks {
			e.Report(problem.Problem{Code: problem.Syntax, Severity: problem.Error, Range: block.TypeRange, Message: "A variable file has only arguments. Write " + block.Type + " = …."})
		}
		for _, attr := range syntax.Attributes(chunk.Tree().Body) {
			if m != nil && !m.Incomplete {
				e.Guard(attr.NameRange, func() { checkValue(e, m, attr, m.Dir == file.Dir()) })
			}
		}
		found = append(found, problemsIn(file, chunk, e.Problems, when)...)
	}
	return found
}

// checkValue compares a value in a variable file with its variable.
func checkValue(e *eval.Evaluator, m *config.Module, attr *hclsyntax.Attribute, sure bool) {
	variable := m.Variable(attr.Name)
	if variable == nil {
		if sure {
			e.Report(problem.Problem{Code: problem.InvalidArgument, Severity: problem.Warning, Range: attr.NameRange, Name: attr.Name, Candidates: m.Names(config.Variable),
				Message: "The module has no variable " + attr.Name + ", so this value is not used."})
		}
		return
	}
	v, fault := eval.Constant(attr.Expr)
	if v = variable.Var.Mark(v); fault != nil {
		if secret.OfVariable(variable.Decl) != secret.Open {
			fault.Message, fault.Name = "This is not a valid constant.", ""
		}
		e.Report(*fault)
	} else if _, err := eval.Convert(eval.WithDefaults(v, variable.Var.Defaults), variable.Var.Type); err != nil {
		e.Mismatch(attr.Expr.Range(), v, variable.Var.Type, variable.Address, err)
	}
}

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
				e.CheckCore(block, core)
				if m := s.ModuleFor(file); m != nil && !m.Incomplete && block.Type == "run" {
					checkAssertions(e, m, block)
				}
			})
		}
		found = append(found, problemsIn(file, chunk, e.Problems, "in this test")...)
	}
	return found
}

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
			root := traversal.RootName()
			if address == "" || root == "var" || root == "run" || config.IsBuiltin(address) {
				continue
			}
			if m.Lookup(strings.Replace(address, "output.", "output:", 1)) == nil && m.Lookup(address) == nil {
				e.Report(problem.Problem{Code: problem.UndefinedReference, Severity: problem.Warning, Range: traversal[:steps].SourceRange(),
					Name: address, Candidates: m.Addresses(), Message: address + " is not declared."})
			}
		}
	}
}
