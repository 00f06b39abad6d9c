package wiring

import (
	"slices"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
)

// RootFaults returns the configurations that a declaration of a root module names in vain. No caller can pass them.
func RootFaults(n *config.Node) []Fault {
	var faults []Fault
	m := n.Module
	for _, need := range needsOf(n) {
		c := Named(m, need.Name)
		isExpected := slices.Contains(m.Requirement(need.Name).Aliases, need.Name)
		if c.Alias == "" {
			// A requirement gives a root an empty default configuration.
			isExpected = isRequired(m, c.Source) || isMeantToBeCalled(m)
		}
		if isExpected || MayHide(m) {
			continue
		}
		f := fault(problem.UndefinedReference, need.Range, "No provider block has the name "+need.Name+".")
		f.Undeclared = true
		f.Name = need.Name
		for _, block := range m.All(config.Provider) {
			f.Candidates = append(f.Candidates, block.ProviderName)
		}
		if c.Alias == "" {
			f.Message += " To pass the default configuration, declare it, or list the provider in required_providers."
		}
		faults = append(faults, f)
	}
	return faults
}

// isMeantToBeCalled reports whether a module has configuration_aliases, and so is no root though nothing here calls it.
func isMeantToBeCalled(m *config.Module) bool { return len(declaredNeeds(m)) > 0 }
