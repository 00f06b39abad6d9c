package diagnostics

import (
	"cmp"
	"slices"

	"hcl-ls/analysis"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/project"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/workspace"
)

// finish sorts diagnostics, drops repeats, and applies the ignore comments and the project file.
func finish(s *analysis.Snapshot, diagnostics []Diagnostic) []Diagnostic {
	Sort(diagnostics)
	var file *syntax.File
	var settings *project.Project
	var ignored []ignore
	kept := diagnostics[:0]
	for _, d := range withoutRepeats(diagnostics) {
		if d.At.File != file {
			file = d.At.File
			ignored = ignores(file)
			settings = s.Project(file.Dir())
		}
		if severity, ok := settings.Severity[d.Code]; ok {
			d.Severity = severity
		}
		if d.Severity != problem.Silent && !settings.Skips(file.Path) && !slices.ContainsFunc(ignored, d.silencedBy) {
			kept = append(kept, d)
		}
	}
	return kept
}

// withoutRepeats takes sorted diagnostics. A file that several roots or units share is checked for each, and a variable file on its own too.
func withoutRepeats(diagnostics []Diagnostic) []Diagnostic {
	kept := diagnostics[:0]
	for _, d := range diagnostics {
		if isOneTooMany(d, kept) {
			continue
		}
		last := len(kept) - 1
		if last < 0 || !repeats(d, kept[last]) {
			kept = append(kept, d)
			continue
		}
		environments := slices.Concat(kept[last].Environments, d.Environments)
		if cmp.Or(int(d.Severity)-int(kept[last].Severity), len(d.Environments)-len(kept[last].Environments)) > 0 {
			kept[last] = d
		}
		slices.SortFunc(environments, workspace.EnvironmentID.Compare)
		kept[last].Environments = slices.Compact(environments)
	}
	return kept
}

// maxFaultsOfSetting bounds the diagnostics of one setting. A misspelt environment has a missing file in every root.
const maxFaultsOfSetting = 3

// isOneTooMany reports whether d is a fault of a setting that enough of the diagnostics before it are about.
func isOneTooMany(d Diagnostic, before []Diagnostic) bool {
	if d.Code != problem.Settings || len(before) < maxFaultsOfSetting {
		return false
	}
	earlier := before[len(before)-maxFaultsOfSetting]
	return earlier.Code == problem.Settings && earlier.At.Same(d.At)
}

func repeats(d, earlier Diagnostic) bool {
	if d.Code != earlier.Code || !d.At.Same(earlier.At) {
		return false
	}
	if d.Code == problem.Settings {
		return d.Message == earlier.Message
	}
	return d.At.File.Kind == syntax.Variables || d.At.File.Kind == syntax.Generic
}
