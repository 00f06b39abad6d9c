package analysis

import "hcl-ls/analysis/workspace"

// No edit changes a base. So a comparison borrows the instances that the last one has evaluated there, and then gives them back.

// planOfBase returns the root instance of a plan of files, which are those of a base.
func (se *session) planOfBase(files *workspace.Workspace, key planKey) *Instance {
	old := se.bases[key]
	if old == nil {
		idle, _ := se.snapshot.shared.idleBases.LoadAndDelete(key)
		old, _ = idle.(*session)
	}
	if old == nil || old.snapshot.Workspace != files {
		old = newSession(se.ctx, se.snapshot.with(files))
	}
	se.bases[key] = old
	// It may have been begun under the context of an earlier request.
	old.ctx = se.ctx
	return old.plan(key.environment, key.premise)
}

// returnBases leaves the sessions of bases to the next comparison. It must not follow a cancellation, which leaves
// them half evaluated. A command makes no next comparison, so nothing is kept until a round has ended.
func (se *session) returnBases() {
	shared := se.snapshot.shared
	if shared.last.Load() == nil {
		return
	}
	for key, old := range se.bases {
		shared.idleBases.Store(key, old)
	}
}
