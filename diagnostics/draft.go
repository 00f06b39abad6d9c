package diagnostics

import (
	"cmp"
	"context"
	"slices"

	"hcl-ls/analysis/workspace"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
)

// DraftInstances is the number of module instances that are evaluated while the user types.
const DraftInstances = 8

// Draft returns the diagnostics of one file right after an edit. It evaluates
// only the declarations that the edit can have changed, in the first instances
// of their module and those that had a finding, and moves the other diagnostics of before along with the
// text. [Check] has the last word. Before is the file's module when those were
// found, or nil.
func Draft(ctx context.Context, s *analysis.Snapshot, file *syntax.File, before *config.Module, diagnostics []Diagnostic, instances int) ([]Diagnostic, error) {
	if file.Kind != syntax.Config || s.Downloaded(file.Path) {
		found, err := draftOfOther(ctx, s, file, diagnostics)
		return finish(s, found), err
	}
	m := s.Module(file.Dir())
	previous := map[digest.Hash][]Diagnostic{}
	for _, d := range diagnostics {
		if d.Node != nil && d.Node.File.Path == file.Path {
			previous[identity(d.Node)] = append(previous[identity(d.Node)], d)
		}
	}
	var carried []Diagnostic
	var changed []*config.Node
	for _, n := range m.Nodes {
		switch {
		case n.File.Path != file.Path:
		case before == nil || !isUnchanged(n, before):
			changed = append(changed, n)
		case len(previous) > 0:
			for _, d := range previous[identity(n)] {
				carried = append(carried, d.movedTo(n, file))
			}
			delete(previous, identity(n))
		}
	}
	// What is left is of the declarations that have changed or gone.
	outdated := slices.DeleteFunc(slices.Clone(diagnostics), func(d Diagnostic) bool {
		return d.Finding == nil || d.Node == nil || d.Node.File.Path != file.Path || previous[identity(d.Node)] == nil
	})
	var earlier []*analysis.Finding
	for _, d := range outdated {
		earlier = append(earlier, d.Finding)
	}
	findings, err := s.Check(ctx, m.Dir, changed, instances, earlier...)
	drafted := steadied(inNodes(s, changed, findings), outdated, m, file, instances)
	found := slices.Concat(carried, drafted, inModule(s, m, problem.Hint))
	return finish(s, slices.DeleteFunc(found, func(d Diagnostic) bool { return d.At.File.Path != file.Path })), err
}

// identity hashes the text of a declaration with all that it needs in its module.
func identity(n *config.Node) digest.Hash { return n.Closure().Mix(n.Hash) }

// isUnchanged reports whether the module before had n, in the same file and with the same needs.
func isUnchanged(n *config.Node, before *config.Module) bool {
	// Most nodes keep their place, or their distance from the end.
	for _, i := range [...]int{n.Index, n.Index + len(before.Nodes) - len(n.Module.Nodes)} {
		if i < 0 || i >= len(before.Nodes) {
			continue
		}
		if old := before.Nodes[i]; old.Decl == n.Decl && old.Closure() == n.Closure() {
			return old.File.Path == n.File.Path
		}
	}
	return false
}

// movedTo returns d at its place in n, which is d's declaration in a later version of the file.
func (d Diagnostic) movedTo(n *config.Node, file *syntax.File) Diagnostic {
	shift := n.Span(n.Range).Start - d.Node.Span(d.Node.Range).Start
	d.At = file.Span(d.At.Start+shift, d.At.End+shift)
	d.Node = n
	return d
}

// draftUnits is the number of units under which a shared Terragrunt file is evaluated while the user types.
const draftUnits = 2

// draftOfOther is [Draft] for a file that is no configuration. Of the earlier diagnostics of a Terragrunt file,
// it keeps those in unchanged blocks that its first units confirm, or that only a plan or another unit can judge.
func draftOfOther(ctx context.Context, s *analysis.Snapshot, file *syntax.File, earlier []Diagnostic) ([]Diagnostic, error) {
	units := s.CheckedUnitsUsing(file.Path)
	units = units[:min(len(units), draftUnits)]
	var findings []analysis.Finding
	for _, id := range units {
		own, ownErr := findingsOfUnit(ctx, s, id)
		refusals, err := s.CheckInputs(ctx, id)
		if err := cmp.Or(ownErr, err); err != nil {
			return nil, err
		}
		findings = slices.Concat(findings, own, refusals)
	}
	found := inNodes(s, nil, slices.DeleteFunc(findings, func(f analysis.Finding) bool { return f.At.File.Path != file.Path }))
	isDrafted := func(id workspace.EnvironmentID) bool { return slices.Contains(units, id) }
	for _, d := range earlier {
		at, isUnchanged := d.At.In(file)
		if !isUnchanged || d.Finding == nil {
			continue
		}
		d.At = at
		isOfOtherUnits := len(d.Environments) > 0 && !slices.ContainsFunc(d.Environments, isDrafted)
		if i := slices.IndexFunc(found, func(other Diagnostic) bool { return other.Code == d.Code && other.At.Same(at) }); i >= 0 {
			// The earlier message names all the units.
			found[i] = d
		} else if d.Node != nil || isOfOtherUnits {
			found = append(found, d)
		}
	}
	return append(found, inOtherFile(s, file, nil)...), nil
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
	if s.Downloaded(at.File.Path) {
		return nil, nil
	}
	if file := at.File; file.Kind == syntax.Config {
		m := s.Module(file.Dir())
		nodes := slices.DeleteFunc(slices.Clone(m.Nodes), func(n *config.Node) bool { return !n.Span(n.Range).Overlaps(at) })
		var findings []analysis.Finding
		findings, err = s.Check(ctx, m.Dir, nodes, instances)
		found = slices.Concat(inNodes(s, nodes, findings), inModule(s, m, problem.Hint))
	} else {
		found, err = draftOfOther(ctx, s, file, nil)
	}
	return finish(s, slices.DeleteFunc(found, func(d Diagnostic) bool { return !d.At.Overlaps(at) })), err
}
