package diagnostics

import (
	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/workspace"
	"hcl-ls/diagnostics/rules"
)

// inModule returns the diagnostics that belong to no single declaration. It may leave out those below least.
func inModule(s *analysis.Snapshot, m *config.Module, least problem.Severity) []Diagnostic {
	var found []Diagnostic
	for _, file := range m.Files {
		found = append(found, syntaxErrors(file)...)
	}
	for _, r := range rules.InModule(s, m, least) {
		found = append(found, diagnose(r))
	}
	if len(m.Files) > 0 && s.IsRoot(m.Dir) && !s.IsUnit(m.Dir) {
		for _, id := range s.EnvironmentsOf(m.Dir) {
			found = append(found, selectionFaults(s, s.Environment(id), m.Files[0])...)
		}
	}
	return found
}

// selectionFaults reports what is wrong with the settings of an environment: at the setting, or else at the top of a file of the root.
func selectionFaults(s *analysis.Snapshot, environment *workspace.Environment, file *syntax.File) []Diagnostic {
	var found []Diagnostic
	for _, fault := range environment.Faults {
		at := fault.At
		// The setting is read from disk, so its place is no good in unsaved text.
		if at.File == nil || s.File(at.File.Path).Hash != at.File.Hash {
			at = file.Line(0)
		}
		found = append(found, settingsFault(at, fault.Message))
	}
	return found
}

func settingsFault(at syntax.Span, message string) Diagnostic {
	return Diagnostic{Code: problem.Settings, Severity: problem.Warning, At: at, Message: value.Printable(message)}
}
