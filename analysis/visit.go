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
		if !se.visitPinned(dir, s.Environments(dir), visit) {
			visit(se.plan(s.ShownAsRoot(dir), premise{}))
		}
	})
}

// VisitShown is like Visit, for the one environment that [Snapshot.Displayed] gives.
func (s *Snapshot) VisitShown(ctx context.Context, dir string, visit func(*Instance) bool) error {
	return s.inKeptSession(ctx, func(se *session) {
		id, _ := se.displayed(dir)
		if !se.visitPinned(dir, []workspace.EnvironmentID{id}, visit) {
			visit(se.plan(s.ShownAsRoot(dir), premise{}))
		}
	})
}

// VisitIn is like Visit, for one environment. It heeds no pinned instance, and may visit nothing.
func (s *Snapshot) VisitIn(ctx context.Context, id workspace.EnvironmentID, dir string, visit func(*Instance) bool) error {
	return s.inKeptSession(ctx, func(se *session) { se.instances(dir, []workspace.EnvironmentID{id}, fromState, visit) })
}

// visitPinned visits the pinned instance of a module or, if the environments lack it, all instances. It reports whether there is any.
func (se *session) visitPinned(dir string, environments []workspace.EnvironmentID, visit func(*Instance) bool) bool {
	visited := false
	visitIf := func(wanted func(*Instance) bool) {
		se.instances(dir, environments, fromState, func(in *Instance) bool {
			if !wanted(in) {
				return true
			}
			visited = true
			return visit(in)
		})
	}
	if pin := se.snapshot.Options().Pins.Instance; pin != "" {
		visitIf(func(in *Instance) bool { return in.Address.String() == pin })
	}
	if !visited {
		visitIf(func(*Instance) bool { return true })
	}
	return visited
}

// Displayed returns the one environment that hints, previews and the plan follow for the module in dir.
// It is like [workspace.Workspace.Shown], but passes over those that make no instance of the module, as
// under count = 0, if the pins leave another. hasInstance is false if they leave none.
func (s *Snapshot) Displayed(ctx context.Context, dir string) (id workspace.EnvironmentID, hasInstance bool, err error) {
	err = s.inKeptSession(ctx, func(se *session) { id, hasInstance = se.displayed(dir) })
	return id, hasInstance, err
}

func (se *session) displayed(dir string) (id workspace.EnvironmentID, hasInstance bool) {
	id = se.snapshot.Shown(dir)
	candidates := append([]workspace.EnvironmentID{id}, se.snapshot.Environments(dir)...)
	hasInstance = se.visitPinned(dir, candidates, func(in *Instance) bool {
		id = in.Environment.ID
		return false
	})
	return id, hasInstance
}

// VisitRoot calls visit with the root instance of an environment.
func (s *Snapshot) VisitRoot(ctx context.Context, id workspace.EnvironmentID, visit func(*Instance)) error {
	return s.inKeptSession(ctx, func(se *session) { visit(se.plan(id, premise{})) })
}
