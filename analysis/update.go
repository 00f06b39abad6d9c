package analysis

import (
	"slices"

	"hcl-ls/analysis/compute"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/resource"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/workspace"
)

// update brings the latest findings of a subject up to date, where only the text of modules has changed since.
// It checks the changed declarations, and moves the other findings with their text. It returns false if that would not be right.
func (se *session) update(what subject, latest *checked) ([]Finding, bool) {
	s := se.snapshot
	last := s.shared.last.Load()
	if last == nil {
		return nil, false
	}
	dirs, rest := what.dependencies(last)
	foundInLast := rest == latest.rest && last.hashOfModules(dirs) == latest.texts && latest.reads.HoldIn(last.View())
	if !foundInLast {
		return nil, false
	}
	all, ok := s.deltasSince(last, dirs, what.top(se, fromState).Root)
	if !ok {
		return nil, false
	}
	carried, ok := all.carry(latest.findings)
	if !ok {
		return nil, false
	}
	earlier := newSession(se.ctx, last)
	rechecked := se.fromBothStarts(what.planned(), func(from start) (found []Finding) {
		ok = ok && all.recheck(what.top(se, from), what.top(earlier, from), &found)
		return found
	})
	return append(carried, rechecked...), ok
}

// deltas are by directory.
type deltas map[string]*delta

// deltasSince returns the deltas of those modules that differ from the last round's. It returns false if one has none.
func (s *Snapshot) deltasSince(last *Snapshot, dirs []string, root *workspace.Root) (deltas, bool) {
	all := deltas{}
	for _, dir := range dirs {
		before := last.Module(dir)
		after := s.Module(dir)
		if before.Hash == after.Hash {
			continue
		}
		if len(last.cyclesOf(before, last.Root(root.Dir))) > 0 || len(s.cyclesOf(after, root)) > 0 {
			return nil, false
		}
		d := s.deltas.Get(dir, func() *delta { return deltaOf(before, after) })
		if d == nil || d.before != before {
			return nil, false
		}
		all[dir] = d
	}
	return all, true
}

// carry returns the findings of the declarations that have not changed, at their new places. It returns false if one can't be moved.
func (all deltas) carry(findings []Finding) ([]Finding, bool) {
	var carried []Finding
	for _, f := range findings {
		d := all[f.Node.Module.Dir]
		if f.ofWhole {
			return nil, false
		}
		if d != nil && d.kept[f.Node.Index] == nil {
			continue
		}
		// A near miss may now be another, and a limit may fall elsewhere.
		if d != nil && f.Code == problem.UndefinedReference || f.Code == problem.Limit {
			return nil, false
		}
		old := f.Node
		if !all.move(&f.Node, &f.At) {
			return nil, false
		}
		f.Range = f.Node.Rebase(f.Range, old.Range)
		f.Chain = slices.Clone(f.Chain)
		for i := range f.Chain {
			if !all.move(&f.Chain[i].Node, &f.Chain[i].At) {
				return nil, false
			}
		}
		carried = append(carried, f)
	}
	return carried, true
}

// move sets a declaration, and a place that belongs to it, to what they are now. It returns false if the declaration has changed.
func (all deltas) move(n **config.Node, at *syntax.Span) bool {
	old := *n
	d := all[old.Module.Dir]
	if d == nil {
		return true
	}
	now := d.kept[old.Index]
	if now == nil {
		return false
	}
	*n = now
	if at.File.Kind != syntax.Config {
		// It is in a variable file, which has not changed.
		return true
	}
	// An overridden block has parts in other files, which move by other amounts.
	if at.File.Path != now.File.Path {
		return false
	}
	shift := now.Span(now.Range).Start - old.Span(old.Range).Start
	*at = now.File.Span(at.Start+shift, at.End+shift)
	return true
}

// recheck adds the findings of the changed declarations in an instance and those under
// it. It returns false if other modules would see a difference from old, its earlier self.
func (all deltas) recheck(in, old *Instance, found *[]Finding) bool {
	if d := all[in.Module.Dir]; d != nil {
		differs := func(n *config.Node) bool {
			return n.Kind != config.Local && !sameEffect(in.result(n), old.result(old.Module.Lookup(n.Address)))
		}
		if !in.validating() && slices.ContainsFunc(d.changed, differs) {
			return false
		}
		*found = append(*found, in.findings(d.changed)...)
	}
	if in.validating() {
		return true
	}
	s := in.session.snapshot
	changed := func(dir string) bool { return all[dir] != nil }
	for _, call := range in.Module.Calls {
		if callee, local := s.LocalDir(call); !local || !slices.ContainsFunc(s.Reach(callee), changed) {
			continue
		}
		children := in.Children(call)
		if len(children) > 0 && children[0].downloaded {
			// Its findings are at the call.
			return false
		}
		before := old.Children(old.Module.Lookup(call.Address))
		if len(before) != len(children) {
			return false
		}
		for i, child := range children {
			if !all.recheck(child, before[i], found) {
				return false
			}
		}
	}
	return true
}

// sameEffect reports whether two results look the same from another module.
func sameEffect(a, b *result) bool {
	sameHash := func(x, y compute.Hashed) bool { return x.Hash == y.Hash }
	if a.Hash != b.Hash || !slices.EqualFunc(a.Passed, b.Passed, sameHash) {
		return false
	}
	if a.Set == nil || b.Set == nil {
		return a.Set == b.Set
	}
	// A read in another module waits for the resource only if that has a change.
	// Moves, imports and triggers name its keys.
	sameAction := func(x, y *resource.Object) bool { return x.Action == y.Action && x.Address == y.Address }
	sameShape := a.Set.NonEmpty == b.Set.NonEmpty && a.Set.Repetition == b.Set.Repetition && a.Set.Shrinks == b.Set.Shrinks
	return sameShape && slices.EqualFunc(a.Set.Objects, b.Set.Objects, sameAction)
}
