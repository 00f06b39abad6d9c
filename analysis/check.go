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

// checked is the latest answer for one root or module.
type checked struct {
	key      digest.Hash
	findings []Finding
}

// cached reuses the latest findings of that name, if they have the same key.
func (s *Snapshot) cached(name string, key digest.Hash, check func() ([]Finding, error)) ([]Finding, error) {
	if last, ok := s.shared.checked.Load(name); ok && last.(*checked).key == key {
		return last.(*checked).findings, nil
	}
	found, err := check()
	if err == nil {
		s.shared.checked.Store(name, &checked{key, found})
	}
	return found, err
}

// Validate returns the findings in a module that hold for all inputs.
func (s *Snapshot) Validate(ctx context.Context, dir string) ([]Finding, error) {
	root := s.Root(s.Roots(dir)[0])
	return s.cached("module "+dir, s.outlook(dir).Mix(root.schemaHash).Int(int(root.Dialect)).Text(root.Dir), func() ([]Finding, error) {
		return s.Check(ctx, dir, s.Module(dir).Nodes, 0)
	})
}

// CheckRoot returns the findings of a plan of a root, in all of its module instances.
func (s *Snapshot) CheckRoot(ctx context.Context, dir string) ([]Finding, error) {
	key := s.filesHash()
	for _, below := range s.Reach(dir) {
		key = key.Mix(s.Module(below).Hash)
	}
	// A source that is no plain path can still lead to one of the user's modules.
	for _, installed := range slices.Sorted(maps.Values(s.Root(dir).installed)) {
		if s.open[installed] != nil {
			key = key.Mix(s.Module(installed).Hash)
		}
	}
	return s.cached("root "+dir, key, func() (found []Finding, err error) {
		err = s.use(ctx, false, func(se *session) {
			found = se.bothStarts([]string{dir}, func(start Start) (found []Finding) {
				se.root(dir, start).Walk(func(in *Instance) bool {
					if !in.foreign {
						found = append(found, in.findings(in.Module.Nodes)...)
					}
					return !in.foreign
				})
				return found
			})
		})
		return found, err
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
