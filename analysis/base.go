package analysis

import (
	"slices"

	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/compute"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/resource"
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

// deployment returns what the base has of an environment, for a plan under some premise.
// top returns the root of the base's own plan, or nil if the environment is new.
func (se *session) deployment(environment *workspace.Environment, under premise) (deployment *compute.Deployment, top func() *Instance) {
	s := se.snapshot
	id := environment.ID
	base := s.Base(id.Dir)
	before := workspace.EnvironmentID{Dir: s.PlaceIn(base, id.Dir), Name: id.Name}
	files := base.Workspace
	isThere := before.Dir != ""
	if isThere && under.isCompared() {
		files, isThere = s.Declaring(base, before, environment)
	}
	hash := digest.Of(base.Commit).Text(before.Dir).Text(before.Name)
	if !isThere {
		return &compute.Deployment{Hash: hash, MayHave: func(addrs.Address) bool { return false }}, func() *Instance { return nil }
	}

	p := premise{start: applied, doubt: under.doubt}
	if !under.isCompared() {
		// The environment may have had other variable files, or another name.
		p = premise{start: fromEmpty, doubt: doubtAll}
		if sameInputFiles(files.Environment(before), environment) {
			p.doubt = doubtAssumed
		}
	}
	top = func() *Instance { return se.planOfBase(files, planKey{before, p}) }
	deployment = &compute.Deployment{
		Hash:    hash.Int(int(p.start)).Text(string(p.doubt)).Mix(files.Environment(before).Hash()).Mix(base.Stamp),
		MayHave: func(address addrs.Address) bool { return top().mayHave(address) },
	}
	if under.isCompared() {
		deployment.Resource = func(address addrs.Address) *resource.Set { return top().resourceAt(address) }
	}
	return deployment, top
}

// resourceAt returns the instances of the resource at an address from this module instance, whatever its last key, or nil.
func (in *Instance) resourceAt(address addrs.Address) *resource.Set {
	owner := in.At(address[:len(address)-1])
	if owner == nil {
		return nil
	}
	if n := owner.Module.Lookup(address.Last().Name); isManaged(n) {
		return owner.Resource(n)
	}
	return nil
}

// At returns the module instance at just that address from this one, or nil. The instance may be nil too.
func (in *Instance) At(address addrs.Address) *Instance {
	if in == nil {
		return nil
	}
	if found := in.find(address); found != nil && slices.Equal(found.Address[len(in.Address):], address) {
		return found
	}
	return nil
}

func sameInputFiles(a, b *workspace.Environment) bool {
	samePath := func(x, y *syntax.File) bool { return x.Path == y.Path }
	return a.Origin == b.Origin && a.Assumes == b.Assumes && slices.EqualFunc(a.VarFiles(), b.VarFiles(), samePath)
}

// mayHave reports whether a plan of the instance may have a resource instance, at an address from it.
func (in *Instance) mayHave(address addrs.Address) bool {
	step := address[0]
	rest := address[1:]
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
