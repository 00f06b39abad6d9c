package diagnostics

import (
	"path/filepath"
	"slices"
	"strings"

	"hcl-ls/analysis"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/project"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/workspace"
	"hcl-ls/diagnostics/rules"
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

// inSelectedFiles returns the diagnostics of the variable files that some environments select from outside some directories.
func inSelectedFiles(s *analysis.Snapshot, environments []workspace.EnvironmentID, dirs []string) []Diagnostic {
	var found []Diagnostic
	seen := map[string]bool{}
	for _, id := range environments {
		for _, file := range s.Environment(id).SelectedVarFiles {
			if _, inside := slices.BinarySearch(dirs, file.Dir()); !inside && !seen[file.Path] {
				seen[file.Path] = true
				found = append(found, inVariableFile(s, file)...)
			}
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
		for _, fault := range s.ProjectFaults(file) {
			found = append(found, settingsFault(fault.At, fault.Message))
		}
	case file.Kind == syntax.Variables:
		found = inVariableFile(s, file)
	case file.Kind == syntax.Test:
		found = append(found, inTestFile(s, file)...)
	case s.IsTerragrunt(file):
		found = append(found, inTerragruntFile(s, file)...)
	}
	return slices.DeleteFunc(found, func(d Diagnostic) bool {
		return slices.ContainsFunc(planned, func(other Diagnostic) bool { return other.At.Overlaps(d.At) })
	})
}

// problemsIn words the problems of a chunk. If when is set, it says which plans read the chunk, and errors become warnings.
func problemsIn(file *syntax.File, chunk syntax.FileChunk, problems []problem.Problem, when string) []Diagnostic {
	var found []Diagnostic
	for _, p := range problems {
		if p.Severity == problem.Error && when != "" {
			p.Severity = problem.Warning
			p.When = when
		}
		f := &analysis.Finding{Problem: p, At: chunk.Span(file, p.Range)}
		found = append(found, diagnose(rules.ReportOf(f)))
	}
	return found
}
