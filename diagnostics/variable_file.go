package diagnostics

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/workspace"
)

// inVariableFile compares the values in a variable file with the variables of the module that it serves.
func inVariableFile(s *analysis.Snapshot, file *syntax.File) []Diagnostic {
	m := s.ModuleFor(file)
	when := "if it is given this file"
	isBesideModule := m != nil && m.Dir == file.Dir()
	if isBesideModule && workspace.IsAutomatic(file.Path) && s.IsRoot(m.Dir) {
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
			if m == nil || m.Incomplete {
				break
			}
			// A file in another directory may serve several modules, each with some of its names.
			if variable := m.Variable(attr.Name); variable != nil {
				e.Guard(attr.NameRange, func() { checkValue(e, variable, attr) })
			} else if isBesideModule {
				e.Report(unusedValue(m, attr))
			}
		}
		found = append(found, problemsIn(file, chunk, e.Problems, when)...)
	}
	return found
}

func unusedValue(m *config.Module, attr *hclsyntax.Attribute) problem.Problem {
	return problem.Problem{
		Code: problem.InvalidArgument, Severity: problem.Warning, Range: attr.NameRange,
		Name: attr.Name, Candidates: m.Names(config.Variable),
		Message: "The module has no variable " + attr.Name + ", so this value is not used.",
	}
}

// checkValue compares a value in a variable file with its variable.
func checkValue(e *eval.Evaluator, variable *config.Node, attr *hclsyntax.Attribute) {
	v, fault := eval.Constant(attr.Expr)
	if fault != nil {
		if secret.OfVariable(variable.Decl) != secret.Open {
			fault.Message = "This is not a valid constant."
			fault.Name = ""
		}
		e.Report(*fault)
		return
	}
	v = variable.Var.Mark(v)
	if _, err := eval.Convert(eval.WithDefaults(v, variable.Var.Defaults), variable.Var.Type); err != nil {
		e.Mismatch(attr.Expr.Range(), v, variable.Var.Type, variable.Address, err)
	}
}
