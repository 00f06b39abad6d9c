package analysis

import (
	"slices"

	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/compute"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/workspace"
)

// OfBase returns a snapshot of a base that has a workspace.
func (s *Snapshot) OfBase(base *workspace.Base) *Snapshot { return s.with(base.Workspace) }

// deployedStart returns the start that best stands for the real state of an environment whose state is in a backend.
func (se *session) deployedStart(id workspace.EnvironmentID) start {
	s := se.snapshot
	if se.hurried && !s.HasOpenedBase(id.Dir) || s.Base(id.Dir).Err != nil {
		return fromUnseen
	}
	// No revision has a generated file, so its resources would all seem new.
	if slices.ContainsFunc(s.Reach(id.Dir), s.HasIgnoredSource) {
		return fromUnseen
	}
	return fromBase
}

// deployment returns what the base has of an environment.
func (se *session) deployment(environment *workspace.Environment) *compute.Deployment {
	s, id := se.snapshot, environment.ID
	base := s.Base(id.Dir)
	before := workspace.EnvironmentID{Dir: s.PlaceIn(base, id.Dir), Name: id.Name}
	hash := digest.Of(base.Commit).Text(before.Dir).Text(before.Name)
	if before.Dir == "" {
		return &compute.Deployment{Hash: hash, MayHave: func(addrs.Address) bool { return false }}
	}

	old := newSession(se.ctx, s.OfBase(base))
	// Git may ignore a variable file that decides what is deployed, or the environment may have had another name.
	p := premise{start: fromEmpty, doubt: doubtAll}
	if sameInputFiles(old.snapshot.Environment(before), environment) {
		p.doubt = doubtAssumed
	}
	hash = hash.Text(string(p.doubt)).Mix(old.snapshot.Environment(before).Hash())
	return &compute.Deployment{Hash: hash, MayHave: func(address addrs.Address) bool {
		// A kept session goes on under the context of a later request.
		old.ctx = se.ctx
		return old.plan(before, p).mayHave(address)
	}}
}

func sameInputFiles(a, b *workspace.Environment) bool {
	samePath := func(x, y *syntax.File) bool { return x.Path == y.Path }
	return a.Origin == b.Origin && a.Assumes == b.Assumes && slices.EqualFunc(a.VarFiles(), b.VarFiles(), samePath)
}

// mayHave reports whether a plan of the instance may have a resource instance, at an address from it.
func (in *Instance) mayHave(address addrs.Address) bool {
	step, rest := address[0], address[1:]
	n := in.Module.Lookup(step.Name)
	switch {
	case n == nil:
		return in.Module.Incomplete
	case n.Broken || in.cycles.holds(n):
		return true
	case n.Kind != config.Call:
		return slices.ContainsFunc(in.Expansion(n).Instances, func(i eval.Instance) bool { return mayBeSame(addrs.KeyOf(i.Key), step.Key) })
	}
	c := in.called(n)
	if c.gap != 0 || len(rest) == 0 {
		return true
	}
	return slices.ContainsFunc(c.children, func(child *Instance) bool {
		return mayBeSame(child.Address.Last().Key, step.Key) && child.mayHave(rest)
	})
}

func mayBeSame(a, b addrs.Key) bool { return a == b || a == addrs.Unseen || b == addrs.Unseen }
