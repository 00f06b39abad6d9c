package wiring

import (
	"path"
	"slices"
	"strings"

	"hcl-ls/analysis/config"
)

// Use is a configuration of a module that a resource needs.
type Use struct {
	Configuration
	// By is the resource, or the call above it. Resource is nil if it is only guessed to be there.
	By, Resource *config.Node
}

// Users finds the configurations that resources use, in a module or in those under it.
type Users struct {
	Callee Callee
	// Guessing says that a module which is not here uses the provider that its registry address ends with: acme/vpc/aws.
	Guessing bool

	found map[*config.Module][]Use
}

// In returns one use for each configuration of a module that has any.
func (u *Users) In(m *config.Module) []Use {
	if uses, known := u.found[m]; known || len(u.found) > maxModules {
		return uses
	}
	if u.found == nil {
		u.found = map[*config.Module][]Use{}
	}
	// The module may call itself.
	u.found[m] = nil
	var uses []Use
	add := func(use Use) {
		if !slices.ContainsFunc(uses, func(other Use) bool { return other.Configuration == use.Configuration }) {
			uses = append(uses, use)
		}
	}
	for _, resource := range m.All(config.Resource) {
		add(Use{Named(m, resource.ProviderName), resource, resource})
	}
	for _, call := range m.Calls {
		for _, use := range u.Under(call) {
			add(use)
		}
	}
	u.found[m] = uses
	return uses
}

// Under returns the uses that the resources under a call make of the caller's configurations.
func (u *Users) Under(call *config.Node) []Use {
	callee := u.Callee(call)
	if callee == nil && u.Guessing {
		return []Use{guessedUse(call)}
	}
	if callee == nil {
		return nil
	}
	var uses []Use
	for _, use := range u.In(callee) {
		if outer, ok := use.InCaller(call, callee); ok {
			uses = append(uses, Use{outer, call, use.Resource})
		}
	}
	return uses
}

func guessedUse(call *config.Node) Use {
	address, _, _ := strings.Cut(call.Source, "//")
	name := path.Base(address)
	for _, pass := range Passes(call) {
		if pass.Inner.Name == name {
			return Use{Configuration: Named(call.Module, pass.Outer.Name), By: call}
		}
	}
	return Use{Configuration: Named(call.Module, name), By: call}
}
