package diagnostics

import (
	"errors"
	"io/fs"
	"slices"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/vfs"
	"hcl-ls/analysis/workspace"
)

// inModule returns the diagnostics that belong to no single declaration.
func inModule(s *analysis.Snapshot, m *config.Module) []Diagnostic {
	var found []Diagnostic
	for _, file := range m.Files {
		found = append(found, syntaxErrors(file)...)
	}
	for _, clash := range m.Clashes {
		d := Diagnostic{Code: problem.InvalidArgument, Severity: problem.Error, At: clash.At, Message: "There is no " + clash.Title + " to override."}
		if first := clash.First; first != nil {
			at := first.Span(first.NameRange)
			d.Message, d.Related = clash.Title+" is already declared, at "+at.String()+".", []Related{{at, "the first declaration"}}
		} else if m.Incomplete {
			continue
		}
		d.Message = value.Printable(d.Message)
		found = append(found, d)
	}
	if len(m.Files) > 0 && s.IsRoot(m.Dir) {
		for _, id := range s.EnvironmentsOf(m.Dir) {
			found = append(found, selectionFaults(s, s.Environment(id), m.Files[0])...)
		}
	}
	return found
}

// selectionFaults reports the selected files that can't be used: at the setting that selects one, or else at the top of a file of the root.
func selectionFaults(s *analysis.Snapshot, environment *workspace.Environment, file *syntax.File) []Diagnostic {
	var found []Diagnostic
	for _, fault := range environment.Faults {
		message := "A selected file can't be used: " + fault.Err.Error() + "."
		if fault.OfState {
			message = "The state can't be used, so what exists is not known: " + fault.Err.Error() + "."
		}
		at := fault.At
		// The setting is read from disk, so its place is no good in unsaved text.
		if at.File == nil || s.File(at.File.Path).Hash != at.File.Hash {
			at = file.Line(0)
		}
		found = append(found, Diagnostic{Code: problem.Settings, Severity: problem.Warning, At: at, Message: value.Printable(message)})
	}
	return found
}

// maxSyntaxErrors keeps a file that is no HCL at all from filling the list.
const maxSyntaxErrors = 100

func syntaxErrors(file *syntax.File) []Diagnostic {
	var found []Diagnostic
	for _, chunk := range file.Chunks {
		if fault := chunk.Tree().Problem; fault != nil && len(found) < maxSyntaxErrors {
			found = append(found, syntaxError(file, chunk.Offset, fault))
		}
	}
	return found
}

func syntaxError(file *syntax.File, offset int, fault *syntax.Problem) Diagnostic {
	d := Diagnostic{Code: problem.Syntax, Severity: problem.Error, At: file.Span(offset+fault.Start, offset+fault.End), Message: problem.Sentence(value.Printable(fault.Message))}
	switch {
	case errors.Is(file.Err, fs.ErrPermission):
		d.Code = problem.Unreadable
	case file.Err != nil && !errors.Is(file.Err, vfs.ErrTooLarge):
		d.Code = problem.Unreadable
		d.Severity = problem.Warning
	case fault.Limit:
		d.Code = problem.Limit
		d.Severity = problem.Warning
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
			found = append(found, Diagnostic{Code: problem.Unused, Severity: problem.Hint, At: n.Span(n.NameRange), Message: value.Printable(n.Address) + " is not used."})
		}
	}
	return found
}
