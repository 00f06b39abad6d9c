package diagnostics

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/workspace"
	"hcl-ls/diagnostics/rules"
)

// ifGiven is the condition under which a fault in a variable file fails a plan, unless one is known to load the file.
const ifGiven = "if it is given this file"

// audience is whom a variable file is for.
type audience struct {
	modules []*config.Module
	// known says that the file is for these modules, and does not merely lie below one.
	known bool
	// loaded says that a plan certainly loads the file.
	loaded bool
}

func audienceOf(s *analysis.Snapshot, file *syntax.File) audience {
	var a audience
	isFile := func(other *syntax.File) bool { return other.Path == file.Path }
	for _, root := range s.RootsGiven(file.Path) {
		a.modules = append(a.modules, s.Root(root).Top())
		a.known = true
		for _, id := range s.EnvironmentsOf(root) {
			e := s.Environment(id)
			a.loaded = a.loaded || !e.Assumes.Inputs && slices.ContainsFunc(e.VarFiles(), isFile)
		}
	}
	if m := s.ModuleFor(file); m != nil && !a.known {
		a.modules = []*config.Module{m}
		a.known = m.Dir == file.Dir() && !s.IsFragment(m.Dir)
		a.loaded = a.known && workspace.IsAutomatic(file.Path) && s.IsRoot(m.Dir)
	}
	return a
}

// inVariableFile checks the syntax of a variable file, and compares its values with the variables of the modules that it is for.
func inVariableFile(s *analysis.Snapshot, file *syntax.File) []Diagnostic {
	if suitsItsRoots(s, file) {
		return nil
	}
	a := audienceOf(s, file)
	found := syntaxErrors(file)
	when := ""
	if !a.loaded {
		when = ifGiven
		// Most likely it is a template for one, in which every line would be reported.
		found = found[:min(len(found), 1)]
	}
	for i := range found {
		if d := &found[i]; d.Severity == problem.Error && !a.loaded {
			d.Severity = problem.Warning
			d.Message += " The plan fails " + ifGiven + "."
		}
	}
	for _, chunk := range file.Chunks {
		if tree := chunk.Tree(); tree.Problem == nil {
			found = append(found, problemsIn(file, chunk, a.problemsIn(tree.Body), when)...)
			found = append(found, a.droppedKeys(file, chunk)...)
		}
	}
	return found
}

// suitsItsRoots reports whether some roots are given a variable file, and it has no fault for any.
// A file such as common.tfvars has many roots, and this parses only their variables.
func suitsItsRoots(s *analysis.Snapshot, file *syntax.File) bool {
	a := audience{known: true}
	for _, root := range s.RootsGiven(file.Path) {
		a.modules = append(a.modules, s.VariablesOf(root))
	}
	hasFault := func(chunk syntax.FileChunk) bool {
		return len(a.problemsIn(chunk.Tree().Body)) > 0 || len(a.droppedKeys(file, chunk)) > 0
	}
	return len(a.modules) > 0 && !file.Broken() && !slices.ContainsFunc(file.Chunks, hasFault)
}

func (a audience) problemsIn(body *hclsyntax.Body) []problem.Problem {
	e := &eval.Evaluator{}
	for _, block := range body.Blocks {
		message := "A variable file has only arguments. Write " + block.Type + " = …."
		e.Report(problem.Problem{Code: problem.Syntax, Severity: problem.Error, Range: block.TypeRange, Message: message})
	}
	for _, attr := range syntax.Attributes(body) {
		mayBeDeclared := false
		// Modules share the declarations that have the same text.
		var checked []*config.Decl
		for _, m := range a.modules {
			variable := m.Variable(attr.Name)
			mayBeDeclared = mayBeDeclared || m.Incomplete || variable != nil
			if variable != nil && !m.Incomplete && !slices.Contains(checked, variable.Decl) {
				checked = append(checked, variable.Decl)
				e.Guard(attr.NameRange, func() { checkValue(e, variable, attr.Expr) })
			}
		}
		if a.known && !mayBeDeclared {
			e.Report(problem.Problem{
				Code: problem.InvalidArgument, Severity: problem.Warning, Range: attr.NameRange,
				Message: "The module has no variable " + attr.Name + ", so this value is not used.",
				Name:    attr.Name, Candidates: a.modules[0].VariablesNear(attr.Name),
			})
		}
	}
	return e.Problems
}

// droppedKeys reports the keys in a chunk that their variables drop. Of several modules, one that keeps all of a value is reason enough for them.
func (a audience) droppedKeys(file *syntax.File, chunk syntax.FileChunk) []Diagnostic {
	span := func(r hcl.Range) syntax.Span { return chunk.Span(file, r) }
	var found []Diagnostic
	for _, attr := range syntax.Attributes(chunk.Tree().Body) {
		var reports []rules.Report
		for _, m := range a.modules {
			if variable := m.Variable(attr.Name); variable != nil {
				reports = rules.DroppedKeys(attr.Expr, span, variable)
				if len(reports) == 0 {
					break
				}
			}
		}
		for _, r := range reports {
			found = append(found, diagnose(r))
		}
	}
	return found
}

// checkValue compares a value in a variable file with its variable.
func checkValue(e *eval.Evaluator, variable *config.Node, x hclsyntax.Expression) {
	v, fault := eval.Constant(x)
	secrecy := secret.OfVariable(variable.Decl)
	if fault != nil {
		if secrecy != secret.Open {
			fault.Message = "This is not a valid constant."
			fault.Name = ""
		}
		e.Report(*fault)
		return
	}
	if _, err := eval.Convert(eval.WithDefaults(v, variable.Var.Defaults), variable.Var.Type); err != nil {
		e.Mismatch(x.Range(), secrecy.Hide(v), variable.Var.Type, variable.Address, err)
	}
}
