package change

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"hcl-ls/analysis"
	"hcl-ls/analysis/advice"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/workspace"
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
	for _, id := range s.Gone(dir) {
		plans = append(plans, &Plan{ID: id, IsGone: true})
	}
	for _, path := range s.EditedUnloaded(dir) {
		reason := "no environment is known to load " + filepath.Base(path) + "; declare one in .hcl-ls.hcl, or " + advice.SelectVarFile
		plans = append(plans, &Plan{ID: workspace.EnvironmentID{Dir: filepath.Dir(path)}, Unseen: []Unseen{{WholeRoot, reason}}})
	}
	return plans
}

// maxFailures is the number of errors that a plan names.
const maxFailures = 3

// AddFailures gives each plan that has changes the first errors that would stop it.
func AddFailures(ctx context.Context, s *analysis.Snapshot, plans []*Plan) error {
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
