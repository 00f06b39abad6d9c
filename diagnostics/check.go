package diagnostics

import (
	"context"
	"slices"
	"sync/atomic"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/project"
	"hcl-ls/analysis/syntax"
)

// Check returns the diagnostics of the modules and other HCL files in the
// directories of focus, as all of their roots use them. For the directories
// beyond, it adds the errors and warnings that the same roots meet.
func Check(ctx context.Context, s *analysis.Snapshot, focus, beyond []string) ([]Diagnostic, error) {
	var roots []string
	for _, dir := range focus {
		if len(s.Module(dir).Files) > 0 {
			roots = append(roots, s.Roots(dir)...)
		}
	}
	roots = distinct(roots)
	var finished atomic.Int64
	planned := make([][]analysis.Finding, len(roots))
	if err := analysis.Each(roots, func(i int, root string) (err error) {
		planned[i], err = s.CheckRoot(ctx, root)
		if report, ok := ctx.Value(progressKey{}).(func(int, int)); ok {
			report(int(finished.Add(1)), len(roots))
		}
		return err
	}); err != nil {
		return nil, err
	}
	byDir := map[string][]analysis.Finding{}
	for _, f := range slices.Concat(planned...) {
		byDir[f.Node.Module.Dir] = append(byDir[f.Node.Module.Dir], f)
	}

	focus = distinct(focus)
	dirs := distinct(slices.Concat(focus, beyond))
	found := make([][]Diagnostic, len(dirs))
	err := analysis.Each(dirs, func(i int, dir string) error {
		if analysis.IsInstalled(dir) {
			return nil
		}
		validated, err := s.Validate(ctx, dir)
		m, findings := s.Module(dir), slices.Concat(validated, byDir[dir])
		if _, focused := slices.BinarySearch(focus, dir); focused {
			found[i] = slices.Concat(inNodes(s, m.Nodes, findings), inModule(s, m), unused(m))
			found[i] = append(found[i], inOtherFiles(s, dir, found[i])...)
			return err
		}
		found[i] = slices.DeleteFunc(slices.Concat(inNodes(s, nodesOf(m, findings), findings), inModule(s, m)), func(d Diagnostic) bool { return d.Severity < eval.Warning })
		return err
	})
	return finish(s, slices.Concat(found...)), err
}

// CheckOpen returns the diagnostics of all that the files with unsaved text bear on:
// their modules, the roots that reach these, and what those roots call.
func CheckOpen(ctx context.Context, s *analysis.Snapshot) ([]Diagnostic, error) {
	var focus, roots, beyond []string
	for _, file := range s.Buffers() {
		focus = append(focus, file.Dir())
		switch file.Kind {
		case syntax.Variables:
			if m := s.ModuleFor(file); m != nil {
				focus = append(focus, m.Dir)
			}
		case syntax.Plain:
			for _, n := range s.Renderers(file.Path) {
				focus = append(focus, n.Module.Dir)
			}
		}
	}
	for _, dir := range distinct(focus) {
		roots = append(roots, s.Roots(dir)...)
	}
	for _, root := range distinct(roots) {
		if ctx.Err() == nil {
			beyond = append(beyond, s.Reach(root)...)
		}
	}
	return Check(ctx, s, focus, beyond)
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

// finish applies the ignore comments and the project file, and sorts.
func finish(s *analysis.Snapshot, diagnostics []Diagnostic) []Diagnostic {
	Sort(diagnostics)
	var file *syntax.File
	var settings *project.Project
	var ignored []ignore
	kept := diagnostics[:0]
	for _, d := range diagnostics {
		if d.At.File != file {
			file, ignored, settings = d.At.File, ignores(d.At.File), s.Project(d.At.File.Dir())
		}
		if severity, ok := settings.Severity[d.Code]; ok {
			d.Severity = severity
		}
		if d.Severity != eval.Silent && !settings.Skips(file.Path) && !slices.ContainsFunc(ignored, d.silencedBy) {
			kept = append(kept, d)
		}
	}
	return kept
}
