package analysis

import (
	"slices"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
)

// findingsInDownloaded returns the failures inside the downloaded module of a call. The user can't
// edit that module, so each is placed at the argument that leads to it, or else at the call.
func (in *Instance) findingsInDownloaded(call *config.Node) []Finding {
	var found []Finding
	for _, child := range in.Children(call) {
		if !child.downloaded || in.downloaded {
			break
		}
		child.Walk(func(inner *Instance) bool {
			for _, f := range inner.findings(inner.Module.Nodes) {
				if concernsCaller(f) {
					f.owner = in.Address
					found = append(found, moveToCall(f, inner, call))
				}
			}
			return true
		})
	}
	return found
}

// concernsCaller reports whether a finding in someone else's module may fail the plan, or leaves a part of it unchecked.
func concernsCaller(f Finding) bool {
	mayFail := f.Severity == problem.Warning && (f.Code.NeedsKnown() || f.OfCopy)
	return f.Severity == problem.Error || mayFail || f.Code.LeavesUnchecked()
}

// moveToCall returns a finding of the instance inner as one of a call above it.
func moveToCall(f Finding, inner *Instance, call *config.Node) Finding {
	inside := Step{At: f.At, Node: f.Node, Subject: inner.AddressOf(f.Node).String(), Note: "where it fails"}
	f.Node = call
	f.Range = call.Block.DefRange()
	f.At = call.Span(f.Range)
	inCall := func(step Step) bool { return step.Node.Parent == call || step.Node == call && step.DependsOn }
	if i := slices.IndexFunc(f.Chain, inCall); i >= 0 {
		f.At = f.Chain[i].At
	}
	f.Chain = append([]Step{inside}, f.Chain...)
	f.InDownloaded = true
	return f
}
