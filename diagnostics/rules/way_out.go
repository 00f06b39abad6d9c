package rules

import (
	"context"
	"slices"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/problem"
	"hcl-ls/diagnostics/form"
)

// maxWaysOut is the number of findings in one check of a module that look for
// ways out, since each trial evaluates the module. An editor asks about one place at a time.
const maxWaysOut = 16

// trialInstances bounds the module instances in which a way out is tried.
const trialInstances = 256

// wayOut returns a rule for a count or a for_each that is known only after apply.
// It tries the candidates in turn, and adds the first that cures the finding to the fixes of the rules before it.
// A trial tells only of today's inputs, so no way out is safe.
func wayOut(candidates func(*Request, *analysis.Finding) []Fix) rule {
	explain := func(l *linter, r *Report, _ form.Path) bool {
		f := r.Finding
		if !slices.Contains(l.seekingWayOut, f) && len(l.seekingWayOut) < maxWaysOut {
			l.seekingWayOut = append(l.seekingWayOut, f)
		}
		isCurable := len(f.Chain) > 0 && f.Node.Repeated() && !f.EmptyOnly
		if !isCurable || !slices.Contains(l.seekingWayOut, f) {
			return false
		}
		earlier := r.Remedy.Propose
		r.Remedy.Propose = func(q *Request) []Fix {
			if q.SafeOnly {
				return nil
			}
			var fixes []Fix
			if earlier != nil {
				fixes = earlier(q)
			}
			for _, fix := range candidates(q, f) {
				if q.cures(f, fix.Edits) {
					return append(fixes, fix)
				}
			}
			return fixes
		}
		return false
	}
	return rule{codes: []problem.Code{problem.UnknownCount, problem.UnknownForEach}, explain: explain}
}

// cures reports whether edits end a finding, and cause no other in the modules that they touch or in their callers.
func (q *Request) cures(f *analysis.Finding, edits []edit.Edit) bool {
	edit.Sort(edits)
	if !form.Applicable(edits) || !form.InOwnCode(q.Snapshot.Workspace, edits) {
		return false
	}
	dir := f.Node.Module.Dir
	edited := q.Snapshot.WithEdits(edits)
	dirs := slices.Concat(q.Snapshot.Callers(dir), []string{dir})
	for _, e := range edits {
		if edited.File(e.At.File.Path).Broken() {
			return false
		}
		dirs = append(dirs, e.At.File.Dir())
	}
	// A module call hands its instances on.
	if f.Node.Kind == config.Call {
		if callee := q.Snapshot.Callee(f.Node); callee != nil {
			dirs = append(dirs, callee.Dir)
		}
	}
	slices.Sort(dirs)
	dirs = slices.Compact(dirs)
	// Most candidates fail here, which takes only the one declaration.
	cured := fault{declaration{dir, f.Node.Address}, f.Code}
	left, err := faultsIn(q.Context, edited, []string{dir}, func(d declaration) bool { return d == cured.declaration })
	if _, isLeft := left[cured]; isLeft || err != nil {
		return false
	}
	after, err := faultsIn(q.Context, edited, dirs, func(declaration) bool { return true })
	if err != nil {
		return false
	}
	faulty := map[declaration]bool{}
	for key := range after {
		faulty[key.declaration] = true
	}
	before, _ := faultsIn(q.Context, q.Snapshot, dirs, func(d declaration) bool { return faulty[d] })
	for key, severity := range after {
		if severity > before[key] {
			return false
		}
	}
	return true
}

// declaration names one, wherever its text moves.
type declaration struct{ dir, address string }

// fault is a kind of error or warning in one declaration.
type fault struct {
	declaration
	code problem.Code
}

// faultsIn returns the worst severity of each fault in the wanted declarations of the modules in dirs.
func faultsIn(ctx context.Context, s *analysis.Snapshot, dirs []string, wanted func(declaration) bool) (map[fault]problem.Severity, error) {
	faults := map[fault]problem.Severity{}
	for _, dir := range dirs {
		nodes := slices.DeleteFunc(slices.Clone(s.Module(dir).Nodes), func(n *config.Node) bool { return !wanted(declaration{dir, n.Address}) })
		findings, err := s.Check(ctx, dir, nodes, trialInstances)
		if err != nil {
			return nil, err
		}
		for _, f := range findings {
			if f.Severity >= problem.Warning {
				key := fault{declaration{dir, f.Node.Address}, f.Code}
				faults[key] = max(faults[key], f.Severity)
			}
		}
	}
	return faults, nil
}
