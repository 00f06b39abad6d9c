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
	before, _ := faultsIn(q.Context, q.Snapshot, dirs)
	after, err := faultsIn(q.Context, edited, dirs)
	if _, isLeft := after[fault{dir, f.Node.Address, f.Code}]; isLeft || err != nil {
		return false
	}
	for key, severity := range after {
		if severity > before[key] {
			return false
		}
	}
	return true
}

// fault is a kind of error or warning in one declaration, wherever its text moves.
type fault struct {
	dir, address string
	code         problem.Code
}

// faultsIn returns the worst severity of each fault in the modules in dirs.
func faultsIn(ctx context.Context, s *analysis.Snapshot, dirs []string) (map[fault]problem.Severity, error) {
	faults := map[fault]problem.Severity{}
	for _, dir := range dirs {
		findings, err := s.Check(ctx, dir, s.Module(dir).Nodes, trialInstances)
		if err != nil {
			return nil, err
		}
		for _, f := range findings {
			if f.Severity >= problem.Warning {
				key := fault{dir, f.Node.Address, f.Code}
				faults[key] = max(faults[key], f.Severity)
			}
		}
	}
	return faults, nil
}
