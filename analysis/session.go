package analysis

import (
	"context"

	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/vfs"
	"hcl-ls/analysis/workspace"
)

// session is one goroutine's trees of module instances. Sessions share the memo and nothing else.
type session struct {
	ctx      context.Context
	snapshot *Snapshot
	// plans and validations hold the instances at the top of the trees.
	plans       map[planKey]*Instance
	validations map[validationKey]*Instance
	// bases holds the session of each plan of a base that has been needed.
	bases map[planKey]*session
	// reads is all that the results in the trees have learnt of files.
	reads vfs.Reads
	// crashed says that one of the results is that of an internal error.
	crashed bool
	// hurried says that a key waits for the answer, so that no repository may be opened.
	hurried bool
	// findingsUnder holds the findings of declarations in plans that lift an assumption.
	findingsUnder map[findingsKey][]Finding
}

type planKey struct {
	environment workspace.EnvironmentID
	premise
}

// validationKey names a module, and an environment of the root whose program and providers it is validated with.
type validationKey struct {
	dir  string
	root workspace.EnvironmentID
}

func newSession(ctx context.Context, s *Snapshot) *session {
	return &session{
		ctx: ctx, snapshot: s,
		plans: map[planKey]*Instance{}, validations: map[validationKey]*Instance{},
		bases: map[planKey]*session{}, findingsUnder: map[findingsKey][]Finding{},
	}
}

// run calls work. It returns the context's error if that ends first.
func (se *session) run(work func(*session)) (err error) {
	defer func() {
		switch stop := recover().(type) {
		case nil:
		case eval.Cancelled:
			err = stop.Err
		default:
			panic(stop)
		}
	}()
	work(se)
	return nil
}

// inKeptSession runs work in the session that the last request left, if it is free. A hover
// that follows a draft then finds its instances ready.
func (s *Snapshot) inKeptSession(ctx context.Context, work func(*session)) error {
	se := s.idle.Swap(nil)
	if se == nil {
		se = newSession(ctx, s)
	}
	se.ctx = ctx
	se.hurried = false
	err := se.run(work)
	if err == nil {
		s.idle.Store(se)
	}
	return err
}

// plan returns the root instance of an environment.
func (se *session) plan(id workspace.EnvironmentID, p premise) *Instance {
	environment := se.snapshot.Environment(id)
	if p.start == fromState && environment.State == nil {
		p.start = fromEmpty
	}
	key := planKey{id, p}
	if se.plans[key] == nil {
		in := &Instance{Module: environment.Root.Top(), Root: environment.Root, Environment: environment, session: se}
		in.downloaded = in.Root.ModuleDir != id.Dir && se.snapshot.Downloaded(in.Root.ModuleDir)
		in.tree = &tree{top: in, premise: p}
		if p.start == fromBase || p.start == fromApplied {
			in.tree.deployment, in.tree.base = se.deployment(environment, p)
		}
		se.plans[key] = in.init()
	}
	return se.plans[key]
}

// validation returns an instance of a module in which every input is unknown, and no call is entered.
func (se *session) validation(key validationKey) *Instance {
	if se.validations[key] == nil {
		root := se.snapshot.RootOf(key.root)
		in := &Instance{Module: root.Module(key.dir), Root: root, session: se}
		in.tree = &tree{top: in, premise: premise{start: fromEmpty}}
		se.validations[key] = in.init()
	}
	return se.validations[key]
}

// usedState reports whether the session has planned an environment from its state.
func (se *session) usedState(id workspace.EnvironmentID) bool {
	return se.plans[planKey{id, premise{}}] != nil
}

// instances yields the instances of the module in dir, in some environments. It expands no call that does not lead there.
func (se *session) instances(dir string, environments []workspace.EnvironmentID, from start, yield func(*Instance) bool) {
	ancestors := se.snapshot.Ancestors(dir)
	downloaded := se.snapshot.Downloaded(dir)
	var descend func(*Instance) bool
	descend = func(in *Instance) bool {
		if in.hasFilesOf(dir) {
			return !in.Root.Shows(dir) || yield(in)
		}
		for _, call := range in.Module.Calls {
			// The graph of callers has only local sources, so any call may lead to a downloaded module.
			if callee, _ := se.snapshot.LocalDir(call); !downloaded && !ancestors[callee] {
				continue
			}
			for _, child := range in.Children(call) {
				if !descend(child) {
					return false
				}
			}
		}
		return true
	}
	for _, id := range environments {
		if !descend(se.plan(id, premise{start: from})) {
			return
		}
	}
}
