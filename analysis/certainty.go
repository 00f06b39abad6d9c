package analysis

import (
	"cmp"
	"slices"

	"hcl-ls/analysis/assume"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/workspace"
)

// weigh returns the findings of a root with the severity that each has earned. It is the one place where an assumption changes a severity.
// It leaves the list that it is given as it is.
func (se *session) weigh(root *workspace.Root, findings []Finding) []Finding {
	weighed := make([]Finding, 0, len(findings))
	for _, f := range findings {
		// A fragment is checked in each module that it joins.
		if f.isInUnseenText() || f.missesDeclaration() && se.snapshot.IsFragment(f.Node.Module.Dir) {
			continue
		}
		if f.Severity == problem.Error && f.Node.Kind == config.Provider {
			weighInProvider(root, &f)
		}
		f.Assumes = se.assumptionsOf(root, f)
		if f.Undeclared && len(f.Assumes) > 0 && f.Assumes[0].Kind == assume.NothingGenerated {
			// Provider blocks are what most generate blocks are for.
			continue
		}
		f.Switches = se.switchesOf(f)
		if f.InexactSchema {
			provider := root.Provider(f.Node.Module, cmp.Or(f.ProviderName, f.Node.ProviderName))
			f.Assumes = append(f.Assumes, assume.Assumption{Kind: assume.ProviderVersion, Subject: provider.Release()})
		}
		f.lowered = f.Severity == problem.Error && len(f.Assumes) > 0
		f.Severity = earnedSeverity(f)
		if f.Severity == problem.Warning && se.isUnlikely(root, f) {
			f.Severity = problem.Hint
		}
		if f.InDownloaded && root.Unit != nil && se.snapshot.Downloaded(f.At.File.Path) {
			f = f.movedToUnit(root.Unit)
		}
		if f.Severity != problem.Silent {
			weighed = append(weighed, f.written())
		}
	}
	return weighed
}

func earnedSeverity(f Finding) problem.Severity {
	// A default or an empty state is a guess that nothing in the repository backs.
	isBareGuess := func(a assume.Assumption) bool {
		return a.Kind == assume.Default || a.Kind == assume.EmptyState || a.Kind == assume.FirstApply
	}
	switch {
	case len(f.Assumes) == 0:
		return f.Severity
	case f.Severity == problem.Hint:
		return problem.Silent
	case f.Severity == problem.Warning && f.When != "" && slices.ContainsFunc(f.Assumes, isBareGuess):
		// It takes a condition on top of a guess.
		return problem.Hint
	}
	return problem.Warning
}

// isUnlikely reports whether the repository itself suggests that a warning is about a plan that nobody runs.
func (se *session) isUnlikely(root *workspace.Root, f Finding) bool {
	assumes := func(kind assume.Kind) bool {
		return slices.ContainsFunc(f.Assumes, func(a assume.Assumption) bool { return a.Kind == kind })
	}
	switch {
	case f.Code == problem.MissingFile && f.Node.Kind != config.Call && f.Name != "":
		// What git ignores, a build writes: filebase64sha256("lambda.zip").
		return se.snapshot.IsIgnored(root.Dir, f.Name)
	case f.Node.Kind == config.Import:
		// An import block is there because something exists already.
		return assumes(assume.FirstApply)
	}
	// One variable file beside a root that needs none does not show that workspaces are named after files.
	return assumes(assume.Workspace) && se.snapshot.HasOneStrayEnvironment(root.Dir)
}

// assumptionsOf returns what a finding rests on.
func (se *session) assumptionsOf(root *workspace.Root, f Finding) []assume.Assumption {
	if f.missesDeclaration() {
		if a, ok := root.MayGainFiles(f.Node.Module); ok {
			return []assume.Assumption{a}
		}
	}
	// Validation has found what it finds with every input unknown, and loading needs none.
	if f.Environment == nil || f.WhileLoading || f.Code.LeavesUnchecked() {
		return nil
	}
	environment := se.snapshot.Environment(f.Environment.ID)
	if f.Severity == problem.Hint {
		// Once all exists, no read is put off. Hints are too many to ask the base about each.
		if f.Code == problem.DeferredRead && environment.Assumes.EmptyState {
			return []assume.Assumption{{Kind: assume.EmptyState}}
		}
		return nil
	}

	var all []assume.Assumption
	p := premise{start: fromState}
	if f.EmptyOnly {
		p.start = fromEmpty
	}
	// An error may also come of a null that only a new resource has: length(aws_sqs_queue.jobs.tags).
	if environment.Assumes.EmptyState && (f.Code.NeedsKnown() || f.Severity == problem.Error && se.holdsUnder(p, f)) {
		deployed := premise{start: se.deployedStart(environment.ID)}
		switch {
		case se.holdsUnder(deployed, f):
			p = deployed
		case deployed.start == fromBase && se.followsFromEdit(f):
			p = premise{start: fromApplied}
		default:
			all = append(all, assumptionOfState(deployed.start))
		}
	}
	all = append(all, se.keptBehind(f, p)...)
	if environment.AssumesInputs() && !se.holdsUnder(premise{start: p.start, doubt: doubtAssumed}, f) {
		all = append(all, se.assumedInputsBehind(f, p.start, environment)...)
	}
	return append(all, root.Assumes...)
}

// followsFromEdit reports whether a value that planning needs is unknown though the base has its resource, because the edit replaces or changes that.
func (se *session) followsFromEdit(f Finding) bool {
	if !f.Code.NeedsKnown() || f.Severity != problem.Error {
		return false
	}
	// Listing the edited files only saves work, and a key can't wait for that.
	mayBeEdited := se.hurried || se.snapshot.IsTouched(f.Environment.ID)
	return mayBeEdited && se.holdsUnder(premise{start: fromApplied}, f)
}

func assumptionOfState(deployed start) assume.Assumption {
	if deployed == fromBase {
		return assume.Assumption{Kind: assume.FirstApply}
	}
	return assume.Assumption{Kind: assume.EmptyState}
}

// holdsUnder reports whether a plan under another premise has the finding too, and is as sure of it.
func (se *session) holdsUnder(p premise, f Finding) bool {
	in := se.plan(f.Environment.ID, p).find(f.owner)
	if in == nil {
		return false
	}
	// The finding may come from an earlier module with the same text.
	key := findingsKey{in, f.Node.Index}
	if _, known := se.findingsUnder[key]; !known {
		se.findingsUnder[key] = in.findingsIn(in.Module.Nodes[f.Node.Index])
	}
	return slices.ContainsFunc(se.findingsUnder[key], func(other Finding) bool {
		return other.Code == f.Code && other.Severity >= f.Severity && other.At.Overlaps(f.At)
	})
}

type findingsKey struct {
	in   *Instance
	node int
}

// maxSuspects bounds the inputs that are tried one by one for a finding.
const maxSuspects = 24

// assumedInputsBehind returns the assumptions about the inputs without which a finding does not hold.
func (se *session) assumedInputsBehind(f Finding, from start, environment *workspace.Environment) []assume.Assumption {
	in := se.plan(environment.ID, premise{start: from}).find(f.owner)
	var suspects []string
	if in != nil {
		suspects = in.inputsBehind(in.Module.Nodes[f.Node.Index], (*Instance).assumedInputIn)
	}
	suspects = suspects[:min(len(suspects), maxSuspects)]
	culprits := slices.DeleteFunc(slices.Clone(suspects), func(address string) bool { return se.holdsUnder(premise{start: from, doubt: doubt(address)}, f) })
	// It may take several at once to make the finding go away.
	if len(culprits) == 0 {
		culprits = suspects
	}
	return assumptionsAbout(environment, culprits)
}

// missesDeclaration reports whether an error would go away if another file of its module declared something.
func (f *Finding) missesDeclaration() bool {
	undeclared := func(ref config.Ref) bool { return ref.Target == f.Name && f.Node.TargetOf(ref) == nil }
	lacksName := f.Code == problem.UndefinedReference && f.Name != "" && slices.ContainsFunc(f.Node.Refs, undeclared)
	return f.Severity == problem.Error && (lacksName || f.Undeclared)
}
