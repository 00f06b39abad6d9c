package analysis

import (
	"slices"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/wiring"
	"hcl-ls/analysis/workspace"
)

// weighInProvider makes a warning of an error in a provider block that nothing is known to use. Terraform never evaluates such a block.
func weighInProvider(root *workspace.Root, f *Finding) {
	if f.Code == problem.Syntax || f.WhileLoading {
		return
	}
	configuration := wiring.Named(f.Node.Module, f.Node.ProviderName)
	users := wiring.Users{Callee: root.Callee, Guessing: true}
	if !slices.ContainsFunc(users.In(f.Node.Module), func(use wiring.Use) bool { return use.Configuration == configuration }) {
		f.Severity = problem.Warning
		f.When = "once a resource uses this provider"
	}
}

// passedProviders gives the provider configurations that a call passes, by their names inside its module.
func passedProviders(call *config.Node) map[string]string {
	passed := map[string]string{}
	for _, pass := range wiring.Passes(call) {
		passed[pass.Inner.Name] = pass.Outer.Name
	}
	return passed
}

// wiringFindings returns the mistakes in how a declaration requires, configures, names or passes providers.
func (in *Instance) wiringFindings(n *config.Node) []Finding {
	switch {
	case in.validating():
		found := in.findingsOf(n, wiring.Faults(n))
		for i := range found {
			found[i].WhileLoading = true
		}
		if n.Kind != config.Call {
			return found
		}
		for _, f := range in.findingsOf(n, wiring.CallFaults(n, in.Root.Callee)) {
			f.OfCallee = true
			found = append(found, f)
		}
		return found
	case n.Kind == config.Provider && !in.isPassed(n):
		return in.findingsOf(n, wiring.MissingBlocks(n, in.providers[n.ProviderName]))
	case in.Parent == nil:
		return append(in.findingsOf(n, wiring.RootFaults(n)), in.providerKeyFindings(n)...)
	}
	return in.providerKeyFindings(n)
}

// functionProviders returns the providers whose functions a declaration calls.
func (in *Instance) functionProviders(n *config.Node) []eval.Provider {
	var providers []eval.Provider
	for _, name := range n.FunctionProviders() {
		_, required := in.Module.RequiredProviders()[name]
		provider := in.providers[name]
		providers = append(providers, eval.Provider{
			Name: name, Required: required || wiring.MayHide(in.Module), Schema: provider.Schema, Match: provider.Match, Hash: provider.Hash,
		})
	}
	return providers
}

// isPassed reports whether the caller passes a configuration in place of a provider block.
func (in *Instance) isPassed(block *config.Node) bool {
	if in.Parent == nil {
		return false
	}
	_, passed := wiring.Named(in.Module, block.ProviderName).InCaller(in.Call, in.Module)
	return passed
}

// findingsOf puts the faults of a declaration at their places.
func (in *Instance) findingsOf(n *config.Node, faults []wiring.Fault) []Finding {
	var found []Finding
	for _, fault := range faults {
		if fault.Severity == problem.Silent {
			continue
		}
		f := in.finding(n, fault.Problem)
		if cause := fault.Cause; cause != nil {
			f.Chain = []Step{{At: cause.Span(cause.NameRange), Node: cause, Subject: cause.Title(), Note: fault.Note}}
		}
		found = append(found, f)
	}
	return found
}

// findingsOfTree returns the mistakes in providers that show only in the whole tree of modules under a root instance.
func (in *Instance) findingsOfTree() []Finding {
	var found []Finding
	users := wiring.Users{Callee: in.Root.Callee}
	for _, use := range users.In(in.Module) {
		provider := in.Root.Provider(use.Resource.Module, use.Resource.ProviderName)
		found = append(found, in.findingsOf(use.By, wiring.Unconfigured(use, provider))...)
	}
	if len(in.Module.Nodes) == 0 {
		return nil
	}
	// These have no place of their own.
	first := slices.Concat(in.Module.All(config.Settings), in.Module.All(config.Provider), in.Module.Nodes[:1])[0]
	found = append(found, in.versionConflicts(first)...)
	if in.tree.start == fromState {
		found = append(found, in.findingsOf(first, wiring.Stranded(first, in.Environment.State, in.Root.Callee))...)
	}
	for i := range found {
		found[i].ofWhole = true
		found[i].WhileLoading = true
	}
	return found
}
