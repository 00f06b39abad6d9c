// Package wiring knows how providers are required, configured and passed to modules, and finds the mistakes in that.
//
// It reads only text. Terraform wires providers before it evaluates anything, so a mistake holds even under count = 0.
package wiring

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
)

// Configuration identifies a provider configuration in a module. The local name is no part of it, since two may stand for one provider.
type Configuration struct {
	Source string
	// Alias is empty for the default configuration.
	Alias string
}

// Named returns the configuration that a name, such as aws.west, means in a module.
func Named(m *config.Module, name string) Configuration {
	_, alias, _ := strings.Cut(name, ".")
	return Configuration{m.Requirement(name).Source, alias}
}

// BlockIn returns the provider block that a module has for the configuration, or nil.
func (c Configuration) BlockIn(m *config.Module) *config.Node {
	for _, name := range m.UsedProviders() {
		if block := m.ProviderBlock(name); block != nil && Named(m, name) == c {
			return block
		}
	}
	return nil
}

// InCaller returns the caller's configuration that stands behind c in callee, the module of call.
// It returns false if the module has its own, or gets none.
func (c Configuration) InCaller(call *config.Node, callee *config.Module) (Configuration, bool) {
	for _, pass := range Passes(call) {
		if Named(callee, pass.Inner.Name) == c {
			return Named(call.Module, pass.Outer.Name), true
		}
	}
	// A default configuration is inherited even beside a providers argument that leaves it out.
	return c, c.Alias == "" && c.BlockIn(callee) == nil
}

// configures reports whether a provider block sets anything. An empty one gives way to what a caller passes.
func configures(block *config.Node) bool {
	body := block.Block.Body
	for name := range body.Attributes {
		if name != "alias" && name != "for_each" {
			return true
		}
	}
	return len(body.Blocks) > 0
}

// MayHide reports whether text of a module that can't be read may require or configure a provider.
func MayHide(m *config.Module) bool {
	isBrokenWiring := func(n *config.Node) bool {
		return n.Broken && (n.Kind == config.Provider || n.Kind == config.Settings)
	}
	return m.Incomplete || slices.ContainsFunc(m.Nodes, isBrokenWiring)
}

// Fault is a problem of a declaration, whose cause may lie in another.
type Fault struct {
	problem.Problem
	// Cause may be nil. Note describes it, to follow its name: "which uses aws.west".
	Cause *config.Node
	Note  string
}

// Faults returns the mistakes in a declaration that show in its own module.
func Faults(n *config.Node) []Fault {
	switch n.Kind {
	case config.Settings:
		return inSettings(n)
	case config.Provider:
		return inProviderBlock(n)
	case config.Resource:
		return inResource(n)
	case config.Call:
		return inProvidersArgument(n)
	}
	return nil
}

func fault(code problem.Code, r hcl.Range, message string) Fault {
	return Fault{Problem: problem.Problem{Code: code, Severity: problem.Error, Range: r, Message: message}}
}

func (f Fault) because(cause *config.Node, note string) Fault {
	f.Cause = cause
	f.Note = note
	return f
}
