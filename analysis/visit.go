package analysis

import (
	"context"

	"hcl-ls/analysis/workspace"
)

// Visit calls visit for the instances of the module in dir, as its callers use
// it, until visit returns false. Pins narrow the instances. If the callers
// make none, it visits the module as a root of its own.
func (s *Snapshot) Visit(ctx context.Context, dir string, visit func(*Instance) bool) error {
	return s.inKeptSession(ctx, func(se *session) {
		visited := false
		visitIf := func(wanted func(*Instance) bool) {
			se.instances(dir, s.Environments(dir), fromState, func(in *Instance) bool {
				if !wanted(in) {
					return true
				}
				visited = true
				return visit(in)
			})
		}
		if pin := s.Options().Pins.Instance; pin != "" {
			visitIf(func(in *Instance) bool { return in.Address.String() == pin })
		}
		if !visited {
			visitIf(func(*Instance) bool { return true })
		}
		if !visited {
			visit(se.plan(s.ShownAsRoot(dir), premise{}))
		}
	})
}

// VisitAll is like Visit, but heeds no pinned instance, and visits nothing if the callers make no instance.
func (s *Snapshot) VisitAll(ctx context.Context, dir string, visit func(*Instance) bool) error {
	return s.inKeptSession(ctx, func(se *session) { se.instances(dir, s.Environments(dir), fromState, visit) })
}

// VisitRoot calls visit with the root instance of an environment.
func (s *Snapshot) VisitRoot(ctx context.Context, id workspace.EnvironmentID, visit func(*Instance)) error {
	return s.inKeptSession(ctx, func(se *session) { visit(se.plan(id, premise{})) })
}
