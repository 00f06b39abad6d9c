package analysis

import (
	"context"
	"slices"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/workspace"
)

// Check returns the findings in some declarations of the module in dir: those that hold
// for all inputs, and those of its first instances, up to maxInstances of them.
// It also looks in the instances of some earlier findings, however late those come.
func (s *Snapshot) Check(ctx context.Context, dir string, nodes []*config.Node, maxInstances int, earlier ...*Finding) ([]Finding, error) {
	var found []Finding
	err := s.inKeptSession(ctx, func(se *session) {
		se.hurried = true
		environments := s.CheckedEnvironments(dir)
		for _, key := range s.validationsOf(dir, environments[:min(len(environments), max(1, maxInstances))]) {
			found = append(found, se.weigh(s.RootOf(key.root), se.validation(key).findings(nodes))...)
		}
		varying := slices.DeleteFunc(slices.Clone(nodes), sameEverywhere)
		if maxInstances == 0 || len(varying) == 0 {
			return
		}
		found = append(found, se.fromBothStarts(environments, func(from start) []Finding {
			var inInstances []Finding
			var checked []*Instance
			check := func(in *Instance) bool {
				inInstances = append(inInstances, se.weigh(in.Root, in.findings(varying))...)
				checked = append(checked, in)
				return len(checked) < maxInstances
			}
			se.instances(dir, environments, from, check)
			for _, f := range earlier {
				in := se.instanceOf(f, environments, from)
				if in != nil && in.hasFilesOf(dir) && !slices.Contains(checked, in) && len(checked) < 2*maxInstances {
					check(in)
				}
			}
			return inInstances
		})...)
	})
	return found, err
}

// instanceOf returns the instance that a finding of an earlier snapshot was made in, if one of some environments still has it. Otherwise it returns nil.
func (se *session) instanceOf(f *Finding, environments []workspace.EnvironmentID, from start) *Instance {
	if f.Environment == nil || !slices.Contains(environments, f.Environment.ID) {
		return nil
	}
	return se.plan(f.Environment.ID, premise{start: from}).find(f.owner)
}

// sameEverywhere reports whether validating a declaration finds all that any instance would.
func sameEverywhere(n *config.Node) bool {
	varies := func(ref config.Ref) bool { return config.IsBuiltin(ref.Target) || n.TargetOf(ref) != nil }
	isConstant := n.Kind == config.Local && len(n.Functions) == 0 && !slices.ContainsFunc(n.Refs, varies)
	return n.Broken || isConstant
}

// validationsOf returns one validation of a module for each program and set of providers that some environments plan it with.
func (s *Snapshot) validationsOf(dir string, environments []workspace.EnvironmentID) []validationKey {
	var keys []validationKey
	var seen []digest.Hash
	for _, id := range environments {
		root := s.RootOf(id)
		if !root.Shows(dir) {
			continue
		}
		if hash := s.validationHash(root, dir); !slices.Contains(seen, hash) {
			seen = append(seen, hash)
			keys = append(keys, validationKey{dir, id})
		}
	}
	return keys
}

// Validate returns the findings in a module that hold for all inputs, in some of the environments that plan it.
func (s *Snapshot) Validate(ctx context.Context, dir string, environments []workspace.EnvironmentID) ([]Finding, error) {
	var all []Finding
	for _, key := range s.validationsOf(dir, environments) {
		if s.RootOf(key.root).Module(dir).Dir != dir {
			// The files of a unit are validated with the module that they join.
			continue
		}
		found, err := s.checkAndWeigh(ctx, key, key.root)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

// CheckEnvironment returns the findings of a plan of an environment, in all of its module instances.
func (s *Snapshot) CheckEnvironment(ctx context.Context, id workspace.EnvironmentID) ([]Finding, error) {
	return s.checkAndWeigh(ctx, planSubject(id), id)
}

// checkAndWeigh weighs each time: the base, or a .gitignore, can change a severity while the findings stay.
func (s *Snapshot) checkAndWeigh(ctx context.Context, what subject, root workspace.EnvironmentID) ([]Finding, error) {
	found, err := s.checkSubject(ctx, what)
	if err != nil || len(found) == 0 {
		return nil, err
	}
	err = newSession(ctx, s).run(func(se *session) { found = se.weigh(s.RootOf(root), found) })
	return found, err
}

// fromBothStarts returns what find gives from state, and as warnings the errors that only a plan from empty state meets.
func (se *session) fromBothStarts(environments []workspace.EnvironmentID, find func(start) []Finding) []Finding {
	found := find(fromState)
	if !slices.ContainsFunc(environments, se.usedState) {
		return found
	}
	type identity struct {
		at          syntax.Span
		code        problem.Code
		environment *workspace.Environment
	}
	seen := map[identity]bool{}
	for _, f := range found {
		seen[identity{f.At, f.Code, f.Environment}] = true
	}
	for _, f := range find(fromEmpty) {
		id := identity{f.At, f.Code, f.Environment}
		if f.Severity != problem.Error || seen[id] {
			continue
		}
		seen[id] = true
		f.Severity = problem.Warning
		f.When = "from empty state"
		f.EmptyOnly = true
		found = append(found, f)
	}
	return found
}
