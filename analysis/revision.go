package analysis

import (
	"slices"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/resource"
	"hcl-ls/analysis/syntax"
)

// revision is how a module differs from that of the last round. Most edits
// change a few declarations, and nothing that other modules see. Then only
// those declarations need to be checked again.
type revision struct {
	before, after *config.Module
	// kept gives, by its old Index, each declaration that is as it was, along with all that it needs.
	kept    []*config.Node
	changed []*config.Node
}

// revisable are the kinds of declaration whose effect on other modules can be compared.
var revisable = []config.Kind{config.Local, config.Output, config.Resource, config.Call, config.Argument, config.Check}

// revise compares two versions of a module. It returns nil if everything has to be checked again.
func (s *Snapshot) revise(last *Snapshot, dir string) *revision {
	r := &revision{before: last.Module(dir), after: s.Module(dir)}
	if r.before.Incomplete != r.after.Incomplete || len(last.cyclesOf(r.before))+len(s.cyclesOf(r.after)) > 0 {
		return nil
	}
	r.kept = make([]*config.Node, len(r.before.Nodes))
	unnamed := slices.DeleteFunc(slices.Clone(r.before.Nodes), func(n *config.Node) bool { return n.Address != "" })
	rewired, exposed := false, false
	for _, n := range r.after.Nodes {
		old := r.before.Lookup(n.Address)
		if n.Address == "" && len(unnamed) > 0 {
			old, unnamed = unnamed[0], unnamed[1:]
		}
		if old != nil && old.Hash == n.Hash && old.Closure() == n.Closure() && old.File.Path == n.File.Path {
			r.kept[old.Index] = n
			continue
		}
		if !slices.Contains(revisable, n.Kind) || n.Kind != config.Local && (old == nil || n.Kind == config.Call && old.Hash != n.Hash) {
			return nil
		}
		r.changed, exposed = append(r.changed, n), exposed || n.Kind != config.Local
		rewired = rewired || old == nil || !slices.Equal(targetsOf(old), targetsOf(n))
	}
	for i, old := range r.before.Nodes {
		if r.kept[i] == nil && r.after.Lookup(old.Address) == nil {
			if rewired = true; old.Kind != config.Local {
				return nil
			}
		}
	}
	// What a read waits for follows the references, whatever their values.
	if rewired && exposed {
		return nil
	}
	return r
}

func targetsOf(n *config.Node) []string {
	var targets []string
	for _, ref := range n.Refs {
		if n.Module.Lookup(ref.Target) != nil {
			targets = append(targets, ref.Target+" "+ref.Output()+" "+string(rune('0'+ref.Role)))
		}
	}
	return targets
}

// revisions are by directory.
type revisions map[string]*revision

// revisionsOf returns the revisions of those modules that differ from the last round's. It returns false if one has none.
func (s *Snapshot) revisionsOf(last *Snapshot, dirs []string) (revisions, bool) {
	all := revisions{}
	for _, dir := range dirs {
		if s.Module(dir).Hash == last.Module(dir).Hash {
			continue
		}
		if all[dir] = s.revisions.get(dir, func() *revision { return s.revise(last, dir) }); all[dir] == nil || all[dir].before != last.Module(dir) {
			return nil, false
		}
	}
	return all, true
}

// move returns a place in a declaration as it is now. It returns false if the declaration has changed.
func (all revisions) move(n *config.Node, at syntax.Span) (*config.Node, syntax.Span, bool) {
	r := all[n.Module.Dir]
	if r == nil {
		return n, at, true
	}
	now := r.kept[n.Index]
	if now == nil || at.File.Kind != syntax.Config {
		return now, at, now != nil
	}
	shift := now.Span(now.Range).Start - n.Span(n.Range).Start
	return now, now.File.Span(at.Start+shift, at.End+shift), at.File.Path == now.File.Path
}

// carry returns the findings of the declarations that have not changed, at their new places.
func (all revisions) carry(findings []Finding) (carried []Finding, ok bool) {
	for _, f := range findings {
		r := all[f.Node.Module.Dir]
		if r != nil && r.kept[f.Node.Index] == nil {
			continue
		}
		// A near miss may now be another, and a limit may fall elsewhere.
		if r != nil && f.Code == eval.UndefinedReference || f.Code == eval.Limit {
			return nil, false
		}
		old := f.Node
		if f.Node, f.At, ok = all.move(old, f.At); !ok {
			return nil, false
		}
		f.Range, f.Chain = f.Node.Rebase(f.Range, old.Range), slices.Clone(f.Chain)
		for i := range f.Chain {
			if step := &f.Chain[i]; ok {
				step.Node, step.At, ok = all.move(step.Node, step.At)
			}
		}
		if carried = append(carried, f); !ok {
			return nil, false
		}
	}
	return carried, true
}

// recheck adds the findings of the changed declarations in an instance and those under
// it. It returns false if other modules would see a difference from old, its earlier self.
func (all revisions) recheck(in, old *Instance, found *[]Finding) bool {
	if r := all[in.Module.Dir]; r != nil {
		for _, n := range r.changed {
			if in.start != validating && n.Kind != config.Local && !sameEffect(in.result(n), old.result(old.Module.Lookup(n.Address))) {
				return false
			}
		}
		*found = append(*found, in.findings(r.changed)...)
	}
	leads := func(dir string) bool { return all[dir] != nil }
	for _, call := range in.Module.Calls {
		callee, local := localDir(in.Module.Dir, call.Source)
		if in.start == validating || !local || !slices.ContainsFunc(in.session.snapshot.Reach(callee), leads) {
			continue
		}
		children, before := in.called(call).children, old.called(old.Module.Lookup(call.Address)).children
		for i, child := range children {
			if len(before) != len(children) || !all.recheck(child, before[i], found) {
				return false
			}
		}
	}
	return true
}

// sameEffect reports whether two results look the same from another module.
func sameEffect(a, b *result) bool {
	if a.hash != b.hash || !slices.EqualFunc(a.each, b.each, func(x, y hashed) bool { return x.hash == y.hash }) {
		return false
	}
	if a.set == nil || b.set == nil {
		return a.set == b.set
	}
	return a.set.Filled == b.set.Filled && slices.EqualFunc(a.set.Objects, b.set.Objects, func(x, y *resource.Object) bool { return x.Action == y.Action })
}
