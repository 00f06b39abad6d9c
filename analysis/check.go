package analysis

import (
	"context"
	"maps"
	"slices"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/eval"
)

// Check returns the findings in some declarations of a module: those that hold
// for all inputs, and those of its first instances, up to that number.
func (s *Snapshot) Check(ctx context.Context, dir string, nodes []*config.Node, instances int) (found []Finding, err error) {
	err = s.use(ctx, instances > 0, func(se *session) {
		found = se.root(dir, validating).findings(nodes)
		nodes := slices.DeleteFunc(slices.Clone(nodes), sameEverywhere)
		if instances == 0 || len(nodes) == 0 {
			return
		}
		found = append(found, se.bothStarts(s.Roots(dir), func(start Start) (found []Finding) {
			left := instances
			se.instances(dir, start, func(in *Instance) bool {
				found = append(found, in.findings(nodes)...)
				left--
				return left > 0
			})
			return found
		})...)
	})
	return found, err
}

// sameEverywhere reports whether validating a declaration finds all that any instance would.
func sameEverywhere(n *config.Node) bool {
	varies := func(ref config.Ref) bool {
		return config.IsBuiltin(ref.Target) || ref.Use >= 0 && n.Deps[ref.Use] != nil
	}
	return n.Broken || n.Kind == config.Local && len(n.Functions) == 0 && !slices.ContainsFunc(n.Refs, varies)
}

// checked is the latest answer for one root or module.
type checked struct {
	key      digest.Hash
	findings []Finding
}

// Validate returns the findings in a module that hold for all inputs.
func (s *Snapshot) Validate(ctx context.Context, dir string) ([]Finding, error) {
	return s.checkAll(ctx, rootKey{dir, validating})
}

// CheckRoot returns the findings of a plan of a root, in all of its module instances.
func (s *Snapshot) CheckRoot(ctx context.Context, dir string) ([]Finding, error) {
	return s.checkAll(ctx, rootKey{dir, FromState})
}

// inputsOf returns the modules whose text a check depends on, and a hash of all else that it does.
func (s *Snapshot) inputsOf(what rootKey) (dirs []string, rest digest.Hash) {
	if what.start == validating {
		root := s.Root(s.Roots(what.dir)[0])
		return []string{what.dir}, s.outlook(what.dir).Mix(root.schemaHash).Int(int(root.Dialect)).Text(root.Dir)
	}
	rest = s.filesHash()
	// A source that is no plain path can still lead to one of the user's modules.
	for _, installed := range slices.Sorted(maps.Values(s.Root(what.dir).installed)) {
		if s.open[installed] != nil {
			rest = rest.Mix(s.Module(installed).Hash)
		}
	}
	return s.Reach(what.dir), rest
}

func (s *Snapshot) keyOf(dirs []string, key digest.Hash) digest.Hash {
	for _, dir := range dirs {
		key = key.Mix(s.Module(dir).Hash)
	}
	return key
}

// checkAll reuses the latest findings if nothing has changed, and else revises them if it can.
func (s *Snapshot) checkAll(ctx context.Context, what rootKey) (found []Finding, err error) {
	dirs, rest := s.inputsOf(what)
	key, latest := s.keyOf(dirs, rest), &checked{}
	if stored, ok := s.shared.checked.Load(what); ok {
		if latest = stored.(*checked); latest.key == key {
			return latest.findings, nil
		}
	}
	err = s.use(ctx, false, func(se *session) {
		var revised bool
		if last := s.shared.last.Load(); last != nil && last.filesHash() == s.filesHash() && last.keyOf(dirs, rest) == latest.key {
			found, revised = se.revised(last, what, dirs, latest.findings)
		}
		if !revised {
			found = se.walk(what)
		}
	})
	if err == nil {
		s.shared.checked.Store(what, &checked{key, found})
	}
	return found, err
}

// revised brings the findings of the last round up to date. It returns false if it can't.
func (se *session) revised(last *Snapshot, what rootKey, dirs []string, findings []Finding) (found []Finding, ok bool) {
	in := se.root(what.dir, what.start)
	all, ok := se.snapshot.revisionsOf(last, dirs)
	if !ok || in.start == FromState {
		return nil, false
	}
	if found, ok = all.carry(findings); !ok {
		return nil, false
	}
	old := &session{ctx: se.ctx, snapshot: last, roots: map[rootKey]*Instance{}}
	ok = all.recheck(in, old.root(what.dir, what.start), &found)
	return found, ok
}

func (se *session) walk(what rootKey) []Finding {
	if what.start == validating {
		in := se.root(what.dir, validating)
		return in.findings(in.Module.Nodes)
	}
	return se.bothStarts([]string{what.dir}, func(start Start) (found []Finding) {
		se.root(what.dir, start).Walk(func(in *Instance) bool {
			if !in.foreign {
				found = append(found, in.findings(in.Module.Nodes)...)
			}
			return !in.foreign
		})
		return found
	})
}

// bothStarts adds to the findings from state the errors that only a plan from empty state meets.
func (se *session) bothStarts(roots []string, find func(Start) []Finding) []Finding {
	found := find(FromState)
	if !se.anyState(roots) {
		return found
	}
	for _, f := range find(FromEmpty) {
		same := func(other Finding) bool { return other.At == f.At && other.Code == f.Code && other.Root == f.Root }
		if f.Severity == eval.Error && !slices.ContainsFunc(found, same) {
			f.Severity, f.When, f.EmptyOnly = eval.Warning, "from empty state", true
			found = append(found, f)
		}
	}
	return found
}

// anyState reports whether the session has started from the state of one of these roots.
func (se *session) anyState(roots []string) bool {
	for key := range se.roots {
		if key.start == FromState && slices.Contains(roots, key.dir) {
			return true
		}
	}
	return false
}
