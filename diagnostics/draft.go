package diagnostics

import (
	"context"
	"slices"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/workspace"
)

// DraftInstances is the number of module instances that are evaluated while the user types.
const DraftInstances = 8

// Draft returns the diagnostics of one file right after an edit. It evaluates
// only the declarations that the edit can have changed, in the first instances
// of their module, and moves the other diagnostics of before along with the
// text. [Check] has the last word. Before is the file's module when those were
// found, or nil.
func Draft(ctx context.Context, s *analysis.Snapshot, file *syntax.File, before *config.Module, diagnostics []Diagnostic, instances int) ([]Diagnostic, error) {
	if file.Kind != syntax.Config || workspace.Downloaded(file.Path) {
		return finish(s, inOtherFile(s, file, nil)), nil
	}
	m := s.Module(file.Dir())
	identity := func(n *config.Node) digest.Hash { return n.Closure().Mix(n.Hash) }
	unchanged := func(n *config.Node) bool {
		// Most nodes keep their place, or their distance from the end.
		for _, i := range [...]int{n.Index, n.Index + len(before.Nodes) - len(m.Nodes)} {
			if i >= 0 && i < len(before.Nodes) && before.Nodes[i].Decl == n.Decl && before.Nodes[i].Closure() == n.Closure() {
				return before.Nodes[i].File.Path == file.Path
			}
		}
		return false
	}
	carried := map[digest.Hash][]Diagnostic{}
	for _, d := range diagnostics {
		if d.Node != nil && d.Node.File.Path == file.Path {
			carried[identity(d.Node)] = append(carried[identity(d.Node)], d)
		}
	}
	var found []Diagnostic
	var changed []*config.Node
	for _, n := range m.Nodes {
		switch {
		case n.File.Path != file.Path:
		case before == nil || !unchanged(n):
			changed = append(changed, n)
		case len(carried) > 0:
			for _, d := range carried[identity(n)] {
				shift := n.Span(n.Range).Start - d.Node.Span(d.Node.Range).Start
				d.At, d.Node = file.Span(d.At.Start+shift, d.At.End+shift), n
				found = append(found, d)
			}
			delete(carried, identity(n))
		}
	}
	findings, err := s.Check(ctx, m.Dir, changed, instances)
	found = slices.Concat(found, inNodes(s, changed, findings), inModule(s, m, problem.Hint))
	return finish(s, slices.DeleteFunc(found, func(d Diagnostic) bool { return d.At.File.Path != file.Path })), err
}

// Around returns the diagnostics that touch a span, without waiting for the rest of the workspace.
// It looks past the first instances only if those give fewer than the user is shown there.
func Around(ctx context.Context, s *analysis.Snapshot, at syntax.Span, shown int) ([]Diagnostic, error) {
	found, err := touching(ctx, s, at, DraftInstances)
	if err != nil || len(found) >= shown {
		return found, err
	}
	return touching(ctx, s, at, analysis.MaxModuleInstances)
}

func touching(ctx context.Context, s *analysis.Snapshot, at syntax.Span, instances int) ([]Diagnostic, error) {
	var found []Diagnostic
	var err error
	if file := at.File; file.Kind == syntax.Config && !workspace.Downloaded(file.Path) {
		m := s.Module(file.Dir())
		nodes := slices.DeleteFunc(slices.Clone(m.Nodes), func(n *config.Node) bool { return !n.Span(n.Range).Overlaps(at) })
		var findings []analysis.Finding
		findings, err = s.Check(ctx, m.Dir, nodes, instances)
		found = slices.Concat(inNodes(s, nodes, findings), inModule(s, m, problem.Hint))
	} else {
		found = inOtherFile(s, file, nil)
	}
	return finish(s, slices.DeleteFunc(found, func(d Diagnostic) bool { return !d.At.Overlaps(at) })), err
}
