package diagnostics

import (
	"errors"
	"slices"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// The codes that no evaluation gives.
const (
	Unused   eval.Code = "unused"
	Settings eval.Code = "settings"
)

// inModule returns the diagnostics that belong to no single declaration.
func inModule(s *analysis.Snapshot, m *config.Module) []Diagnostic {
	var found []Diagnostic
	for _, file := range m.Files {
		found = append(found, syntaxErrors(file)...)
	}
	for _, clash := range m.Clashes {
		d := Diagnostic{Code: eval.InvalidArgument, Severity: eval.Error, At: clash.At, Message: "There is no " + clash.Title + " to override."}
		if first := clash.First; first != nil {
			at := first.Span(first.NameRange)
			d.Message, d.Related = clash.Title+" is already declared, at "+at.String()+".", []Related{{at, "the first declaration"}}
		} else if m.Incomplete {
			continue
		}
		d.Message = value.Printable(d.Message)
		found = append(found, d)
	}
	if len(m.Files) > 0 && slices.Contains(s.Roots(m.Dir), m.Dir) {
		found = append(found, rootFaults(s.Root(m.Dir), m.Files[0])...)
	}
	return found
}

// rootFaults reports the selected files that can't be used, at the top of the root's first file.
func rootFaults(root *analysis.Root, file *syntax.File) []Diagnostic {
	var found []Diagnostic
	for _, fault := range root.Faults {
		message := "A selected file can't be used: " + fault.Error() + "."
		if errors.As(fault, new(*analysis.StateError)) {
			message = "The state can't be used, so what exists is not known: " + fault.Error() + "."
		}
		found = append(found, Diagnostic{Code: Settings, Severity: eval.Warning, At: file.Line(0), Message: value.Printable(message)})
	}
	return found
}

// maxSyntaxErrors keeps a file that is no HCL at all from filling the list.
const maxSyntaxErrors = 100

func syntaxErrors(file *syntax.File) []Diagnostic {
	var found []Diagnostic
	for _, chunk := range file.Chunks {
		if problem := chunk.Tree().Problem; problem != nil && len(found) < maxSyntaxErrors {
			found = append(found, syntaxError(file, chunk.Offset, problem))
		}
	}
	return found
}

func syntaxError(file *syntax.File, offset int, problem *syntax.Problem) Diagnostic {
	d := Diagnostic{Code: eval.Syntax, Severity: eval.Error, At: file.Span(offset+problem.Start, offset+problem.End), Message: eval.Sentence(value.Printable(problem.Message))}
	if problem.Limit {
		d.Code, d.Severity = eval.Limit, eval.Warning
	}
	// An error at a line's end would otherwise be shown on the next line too.
	if line := file.Line(file.Position(d.At.Start, syntax.Bytes).Line); d.At.End > line.End {
		d.At = file.Span(min(d.At.Start, max(line.Start, line.End-1)), line.End)
	}
	return d
}

// unused fades the variables and locals that nothing refers to.
func unused(m *config.Module) []Diagnostic {
	// Text that can't be read may hold any reference.
	if slices.ContainsFunc(m.Files, (*syntax.File).Broken) {
		return nil
	}
	used := make([]bool, len(m.Nodes))
	for _, n := range m.Nodes {
		for _, dep := range n.Deps {
			if dep != nil && dep != n.Parent {
				used[dep.Index] = true
			}
		}
		for i := 0; n.Kind != config.Local && n.Kind != config.Argument && i < len(n.Refs); i++ {
			if ref := &n.Refs[i]; ref.Role != config.ForValue && m.Lookup(ref.Target) != nil {
				used[m.Lookup(ref.Target).Index] = true
			}
		}
	}
	var found []Diagnostic
	for _, n := range m.Nodes {
		// A variable with rules may be there only to check its caller.
		if !used[n.Index] && (n.Kind == config.Local || n.Kind == config.Variable && len(n.Children) == 0) {
			found = append(found, Diagnostic{Code: Unused, Severity: eval.Hint, At: n.Span(n.NameRange), Message: value.Printable(n.Address) + " is not used."})
		}
	}
	return found
}
