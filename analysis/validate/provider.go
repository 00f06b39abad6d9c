package validate

import (
	"slices"
	"strings"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
)

// RootAlias returns the problem of a resource in a root module that uses a provider alias which the module does not configure.
func RootAlias(resource *config.Node) problem.Problem {
	m := resource.Module
	name := resource.ProviderName
	if !strings.Contains(name, ".") || m.Incomplete || m.ProviderBlock(name) != nil {
		return none
	}
	// A module that lists it in configuration_aliases is meant to be called.
	if slices.Contains(m.Requirement(name).Aliases, name) {
		return none
	}
	x := syntax.Argument(resource.Block.Body, "provider")
	p := failure(problem.UndefinedReference, x.Range(), "No provider block has the name "+name+".")
	p.Name = name
	for _, block := range m.All(config.Provider) {
		p.Candidates = append(p.Candidates, block.ProviderName)
	}
	return p
}
