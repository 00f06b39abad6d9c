package change

import (
	"cmp"
	"context"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"hcl-ls/analysis"
	"hcl-ls/analysis/advice"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/workspace"
	"hcl-ls/internal/bug"
	"hcl-ls/internal/parallel"
)

// PredictAll returns the plans of those of some environments that may differ from what is deployed, in their order.
// After an internal error it returns the error along with the other plans.
func PredictAll(ctx context.Context, s *analysis.Snapshot, ids []workspace.EnvironmentID) ([]*Plan, error) {
	plans := make([]*Plan, len(ids))
	err := parallel.Each(ids, func(i int, id workspace.EnvironmentID) (err error) {
		if ctx.Err() == nil && MayDiffer(s, id) {
			plans[i], err = Predict(ctx, s, id)
		}
		return cmp.Or(err, ctx.Err())
	})
	return slices.DeleteFunc(plans, func(p *Plan) bool { return p == nil }), err
}

// Unplanned returns a plan for what no environment of the work tree covers, in the repository that holds a directory:
// each environment that only the base has, and the directory of each edited variable file that none loads.
func Unplanned(s *analysis.Snapshot, dir string) []*Plan {
	var plans []*Plan
	unloaded := s.EditedUnloaded(dir)
	for _, id := range s.Gone(dir) {
		path := fileLeftOf(s, id, s.Base(dir))
		if path == "" {
			plans = append(plans, &Plan{ID: id, IsGone: true})
			continue
		}
		reason := filepath.Base(path) + " or the root has an error, or the file no longer fits the root's variables"
		plans = append(plans, &Plan{ID: id, Unseen: []Unseen{{WholeRoot, reason}}})
		unloaded = slices.DeleteFunc(unloaded, func(other string) bool { return other == path })
	}
	for _, path := range unloaded {
		reason := "no environment is known to load " + filepath.Base(path) + "; declare one in .hcl-ls.hcl, or " + advice.SelectVarFile
		plans = append(plans, &Plan{ID: workspace.EnvironmentID{Dir: filepath.Dir(path)}, Unseen: []Unseen{{WholeRoot, reason}}})
	}
	return plans
}

// fileLeftOf returns the variable file that an environment of the base was found by, if that and the root are still there, or "".
func fileLeftOf(s *analysis.Snapshot, id workspace.EnvironmentID, base *workspace.Base) string {
	before := base.Workspace.Environment(id)
	files := before.SelectedVarFiles
	if !s.HasModule(id.Dir) || !before.Assumes.Inputs || len(files) == 0 {
		return ""
	}
	// Those that environments share come first.
	if own := files[len(files)-1].Path; !s.IsDeleted(own) {
		return own
	}
	return ""
}

// maxFailures is the number of errors that a plan names.
const maxFailures = 3

// PredictWithFailures is like [PredictAll], and gives each plan that has changes the first errors that would stop it.
func PredictWithFailures(ctx context.Context, s *analysis.Snapshot, ids []workspace.EnvironmentID) ([]*Plan, error) {
	// Cores that have no environment to compare check one meanwhile. The snapshot keeps the findings, and an error comes again.
	var ahead sync.WaitGroup
	idleCores := max(0, runtime.GOMAXPROCS(0)-len(ids))
	for _, id := range ids[:min(idleCores, len(ids))] {
		ahead.Go(func() {
			_ = bug.Guard("checking an environment", func() error {
				_, err := s.CheckEnvironment(ctx, id)
				return err
			})
		})
	}
	plans, err := PredictAll(ctx, s, ids)
	ahead.Wait()
	return plans, cmp.Or(err, addFailures(ctx, s, plans))
}

func addFailures(ctx context.Context, s *analysis.Snapshot, plans []*Plan) error {
	return parallel.Each(plans, func(_ int, p *Plan) error {
		if p.IsEmpty() || p.IsGone {
			return nil
		}
		found, err := s.CheckEnvironment(ctx, p.ID)
		for _, f := range found {
			isNamed := slices.ContainsFunc(p.Failures, func(other Failure) bool { return other.At.Same(f.At) })
			if f.Severity == problem.Error && !isNamed && len(p.Failures) < maxFailures {
				p.Failures = append(p.Failures, Failure{f.At, f.Code})
			}
		}
		return err
	})
}
