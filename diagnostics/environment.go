package diagnostics

import (
	"cmp"
	"context"
	"slices"

	"hcl-ls/analysis"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/workspace"
)

// CheckEnvironment returns the errors and warnings of one plan, wherever they lie.
// [Check] can't tell those: where environments share a mistake, it gives only the gravest.
func CheckEnvironment(ctx context.Context, s *analysis.Snapshot, id workspace.EnvironmentID) ([]Diagnostic, error) {
	only := []workspace.EnvironmentID{id}
	planned, err := checkEnvironments(ctx, s, only)
	found, unitErr := inUnits(ctx, s, only, []string{id.Dir})
	if err := cmp.Or(err, unitErr); err != nil {
		return nil, err
	}
	dirs := distinct(slices.Concat(s.Reach(id.Dir), []string{id.Dir, s.RootOf(id).ModuleDir}))
	for _, dir := range slices.DeleteFunc(dirs, s.Downloaded) {
		validated, err := s.Validate(ctx, dir, only)
		if err != nil {
			return nil, err
		}
		found = append(found, beyondFocus(s, s.Module(dir), slices.Concat(validated, planned[dir]))...)
	}
	read := s.Environment(id).VarFiles()
	if unit := s.RootOf(id).Unit; unit != nil {
		read = append(slices.Clip(read), unit.File)
	}
	for _, file := range read {
		found = append(found, inOtherFile(s, file, found)...)
	}
	// The diagnostic in an open template repeats that of its call.
	isLeftOut := func(d Diagnostic) bool { return d.Severity < problem.Warning || d.At.File.Kind == syntax.Plain }
	return slices.DeleteFunc(finish(s, found), isLeftOut), nil
}
