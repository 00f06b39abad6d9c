package analysis

import (
	"context"
	"slices"

	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/vfs"
	"hcl-ls/analysis/workspace"
)

// subject is something that is checked as a whole, and whose findings are kept: a plan, or the validation of a module.
type subject interface {
	// dependencies returns the modules whose text the findings depend on, and a hash of all else that they do, files aside.
	dependencies(*Snapshot) (dirs []string, rest digest.Hash)
	// top returns the instance that the check starts at.
	top(*session, start) *Instance
	// planned returns the environment that it plans, or none.
	planned() []workspace.EnvironmentID
	// findAll checks everything.
	findAll(*session) []Finding
}

type planSubject workspace.EnvironmentID

func (p planSubject) dependencies(s *Snapshot) ([]string, digest.Hash) {
	return s.Reach(p.Dir), s.Environment(workspace.EnvironmentID(p)).Hash()
}

func (p planSubject) top(se *session, from start) *Instance {
	return se.plan(workspace.EnvironmentID(p), premise{start: from})
}

func (p planSubject) planned() []workspace.EnvironmentID {
	return []workspace.EnvironmentID{workspace.EnvironmentID(p)}
}

func (p planSubject) findAll(se *session) []Finding {
	return se.fromBothStarts(p.planned(), func(from start) []Finding {
		top := p.top(se, from)
		if top.downloaded {
			return top.findingsInDownloadedTop()
		}
		found := top.findingsOfTree()
		top.Walk(func(in *Instance) bool {
			// What fails in a downloaded module is found at its call.
			if !in.downloaded {
				found = append(found, in.findings(in.Module.Nodes)...)
			}
			return !in.downloaded
		})
		return found
	})
}

func (k validationKey) dependencies(s *Snapshot) ([]string, digest.Hash) {
	return []string{k.dir}, s.validationHash(s.RootOf(k.root), k.dir)
}

// validationHash is [workspace.Root.ValidationHash] for the module in dir, and covers the releases that the root allows too.
func (s *Snapshot) validationHash(root *workspace.Root, dir string) digest.Hash {
	return root.ValidationHash(root.Module(dir)).Int(int(s.versionsOf(root).newest))
}

func (k validationKey) top(se *session, _ start) *Instance { return se.validation(k) }

func (validationKey) planned() []workspace.EnvironmentID { return nil }

func (k validationKey) findAll(se *session) []Finding {
	in := se.validation(k)
	in.cycles = se.snapshot.allCyclesOf(in.Module, in.Root)
	return in.findings(in.Module.Nodes)
}

// checked is the latest answer for a subject.
type checked struct {
	// texts and rest are the hashes of what [subject.dependencies] gave.
	texts, rest digest.Hash
	reads       vfs.Reads
	findings    []Finding
}

// hashOfModules returns a digest of the text of some modules.
func (s *Snapshot) hashOfModules(dirs []string) (hash digest.Hash) {
	for _, dir := range dirs {
		hash = hash.Mix(s.Module(dir).Hash)
	}
	return hash
}

// pointsIntoCallee reports whether a finding of a validation has a cause in another module, whose text may move unnoticed.
func pointsIntoCallee(f Finding) bool {
	return f.Environment == nil && slices.ContainsFunc(f.Chain, func(step Step) bool { return step.Node.Module != f.Node.Module })
}

// checkSubject reuses the latest findings if nothing has changed, and else brings them up to date if it can.
func (s *Snapshot) checkSubject(ctx context.Context, what subject) ([]Finding, error) {
	dirs, rest := what.dependencies(s)
	next := &checked{texts: s.hashOfModules(dirs), rest: rest}
	stored, _ := s.shared.checked.Load(what)
	latest, _ := stored.(*checked)
	onlyTextChanged := latest != nil && latest.rest == rest && latest.reads.HoldIn(s.View())
	if onlyTextChanged && latest.texts == next.texts {
		return latest.findings, nil
	}

	se := newSession(ctx, s)
	err := se.run(func(se *session) {
		updated := false
		if onlyTextChanged {
			next.findings, updated = se.update(what, latest)
		}
		if updated {
			se.reads.Add(latest.reads)
		} else {
			next.findings = what.findAll(se)
		}
	})
	if err == nil && !se.crashed && !slices.ContainsFunc(next.findings, pointsIntoCallee) {
		next.reads = se.reads
		s.shared.checked.Store(what, next)
	}
	return next.findings, err
}
