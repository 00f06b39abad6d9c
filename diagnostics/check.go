package diagnostics

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/workspace"
	"hcl-ls/internal/parallel"
)

// Check returns the diagnostics of the modules and other HCL files in the directories of focus, in all the
// environments that plan them. For the directories beyond, it adds the errors and warnings that the same environments meet.
// After an internal error it returns the error along with all that it could find.
func Check(ctx context.Context, s *analysis.Snapshot, focus, beyond []string) ([]Diagnostic, error) {
	focus = slices.DeleteFunc(distinct(focus), func(dir string) bool { return s.OriginOf(dir) == workspace.Cached })
	environments := s.EnvironmentsPlanning(focus)
	planned, planErr := checkEnvironments(ctx, s, environments)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	planning := map[string][]workspace.EnvironmentID{}
	for _, id := range environments {
		for _, dir := range s.Reach(id.Dir) {
			planning[dir] = append(planning[dir], id)
		}
	}

	for _, id := range environments {
		// The module that a unit runs is its root module, wherever it lies.
		if _, focused := slices.BinarySearch(focus, id.Dir); focused {
			beyond = append(slices.Clip(beyond), s.RootOf(id).ModuleDir)
		}
	}
	dirs := slices.DeleteFunc(distinct(slices.Concat(focus, beyond)), s.Downloaded)
	found := make([][]Diagnostic, len(dirs))
	err := parallel.Each(dirs, func(i int, dir string) error {
		validated, err := s.Validate(ctx, dir, planning[dir])
		findings := slices.Concat(validated, planned[dir])
		if _, focused := slices.BinarySearch(focus, dir); focused {
			found[i] = inFocus(s, s.Module(dir), findings)
		} else {
			found[i] = beyondFocus(s, s.Module(dir), findings)
		}
		for j := range found[i] {
			// What no single plan has found holds in all.
			if d := &found[i][j]; d.Environments == nil && d.At.File.Kind == syntax.Config {
				d.Environments = planning[dir]
			}
		}
		return err
	})
	ofUnits, unitErr := inUnits(ctx, s, environments, focus)
	found = append(found, ofUnits, inProjectFiles(s, focus), inSelectedFiles(s, environments, focus))
	return finish(s, slices.Concat(found...)), cmp.Or(planErr, err, unitErr)
}

// checkEnvironments returns the findings of some plans, by the directory of the module that they are in.
func checkEnvironments(ctx context.Context, s *analysis.Snapshot, ids []workspace.EnvironmentID) (map[string][]analysis.Finding, error) {
	var finished atomic.Int64
	planned := make([][]analysis.Finding, len(ids))
	err := parallel.Each(ids, func(i int, id workspace.EnvironmentID) (err error) {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		planned[i], err = s.CheckEnvironment(ctx, id)
		if report, ok := ctx.Value(progressKey{}).(func(int, int)); ok {
			report(int(finished.Add(1)), len(ids))
		}
		return err
	})
	byDir := map[string][]analysis.Finding{}
	for _, f := range slices.Concat(planned...) {
		dir := f.Node.Module.Dir
		if s.Downloaded(dir) {
			// It has been moved to the unit that runs the module.
			dir = f.Environment.ID.Dir
		}
		byDir[dir] = append(byDir[dir], f)
	}
	return byDir, err
}

// inFocus returns all diagnostics of a module and of the other files beside it.
func inFocus(s *analysis.Snapshot, m *config.Module, findings []analysis.Finding) []Diagnostic {
	found := slices.Concat(inNodes(s, m.Nodes, findings), inModule(s, m, problem.Hint))
	return append(found, inOtherFiles(s, m.Dir, found)...)
}

// beyondFocus returns only the errors and warnings of a module.
func beyondFocus(s *analysis.Snapshot, m *config.Module, findings []analysis.Finding) []Diagnostic {
	found := slices.Concat(inNodes(s, nodesOf(m, findings), findings), inModule(s, m, problem.Warning))
	return slices.DeleteFunc(found, func(d Diagnostic) bool { return d.Severity < problem.Warning })
}

// CheckOpen returns the diagnostics of all that the open files bear on:
// their modules, the roots that reach these, and what those roots call.
func CheckOpen(ctx context.Context, s *analysis.Snapshot) ([]Diagnostic, error) {
	focus := focusOfOpen(s)
	var beyond []string
	for _, id := range s.EnvironmentsPlanning(distinct(focus)) {
		if ctx.Err() == nil {
			beyond = append(beyond, s.Reach(id.Dir)...)
		}
	}
	return Check(ctx, s, focus, beyond)
}

// focusOfOpen returns the directories that the open files bear on.
func focusOfOpen(s *analysis.Snapshot) []string {
	focus := s.EditedModules()
	for _, file := range s.Buffers() {
		focus = append(focus, focusOf(s, file)...)
	}
	return focus
}

// CheckFile returns the diagnostics of one file.
func CheckFile(ctx context.Context, s *analysis.Snapshot, file *syntax.File) ([]Diagnostic, error) {
	// A template gets diagnostics only while it is open.
	if file.Kind != syntax.Config {
		s = s.WithText(file.Path, file.Text)
	}
	found, err := Check(ctx, s, focusOf(s, file), nil)
	return slices.DeleteFunc(found, func(d Diagnostic) bool { return d.At.File.Path != file.Path }), err
}

// focusOf returns the directory of a file, and those of the modules whose plans read it.
func focusOf(s *analysis.Snapshot, file *syntax.File) []string {
	focus := []string{file.Dir()}
	switch file.Kind {
	case syntax.Variables:
		if m := s.ModuleFor(file); m != nil {
			focus = append(focus, m.Dir)
		}
		focus = append(focus, s.RootsGiven(file.Path)...)
	case syntax.Generic:
		focus = append(focus, s.RootsDeclaredIn(file.Path)...)
		for _, id := range s.CheckedUnitsUsing(file.Path) {
			focus = append(focus, id.Dir)
		}
	case syntax.Plain:
		for _, n := range s.Renderers(file.Path) {
			focus = append(focus, n.Module.Dir)
		}
	}
	return focus
}

type progressKey struct{}

// WithProgress returns a context in which [Check] reports each root that it has finished, from any goroutine.
func WithProgress(ctx context.Context, report func(finished, total int)) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}

// nodesOf returns the declarations that have a finding, which may be from an earlier module with the same text.
func nodesOf(m *config.Module, findings []analysis.Finding) []*config.Node {
	var nodes []*config.Node
	for _, f := range findings {
		if f.Node.Module.Hash == m.Hash {
			nodes = append(nodes, m.Nodes[f.Node.Index])
		}
	}
	slices.SortFunc(nodes, func(a, b *config.Node) int { return a.Index - b.Index })
	return slices.Compact(nodes)
}

func distinct(dirs []string) []string { return slices.Compact(slices.Sorted(slices.Values(dirs))) }
