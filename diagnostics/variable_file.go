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
