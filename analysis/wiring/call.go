package wiring

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// Callee returns the module of a call, or nil if it is not here.
type Callee func(call *config.Node) *config.Module

// CallFaults compares the providers that a call gives with those that its module has and needs.
func CallFaults(call *config.Node, calleeOf Callee) []Fault {
	callee := calleeOf(call)
	if callee == nil || MayHide(callee) {
		return nil
	}
	var faults []Fault
	for _, pass := range Passes(call) {
		faults = append(faults, inPass(call, pass, callee)...)
	}
	// An entry that is refused may be meant for what seems to be missing.
	if len(faults) == 0 && len(inProvidersArgument(call)) == 0 {
		faults = notPassed(call, callee)
	}
	return append(faults, inRepetition(call, calleeOf)...)
}

func inPass(call *config.Node, pass Pass, callee *config.Module) []Fault {
	inner := Named(callee, pass.Inner.Name)
	outer := Named(call.Module, pass.Outer.Name)
	if block := inner.BlockIn(callee); block != nil && configures(block) {
		message := fmt.Sprintf("%s configures %s itself, so it can't be given one. Remove this entry, or the module's provider block.", call.Address, pass.Inner.Name)
		return []Fault{fault(problem.InvalidArgument, pass.Inner.Range, message).because(block, "the module's own")}
	}
	if inner.Source == outer.Source || MayHide(call.Module) {
		return nil
	}
	const format = "%s is %s here, but %s in %s is %s. Pass a configuration of that provider, or give both the same source in required_providers."
	message := fmt.Sprintf(format, pass.Outer.Name, outer.Source, pass.Inner.Name, call.Address, inner.Source)
	f := fault(problem.InvalidArgument, pass.Outer.Range, message)
	f.Undeclared = !isRequired(call.Module, outer.Source)
	return []Fault{f}
}

func isRequired(m *config.Module, source string) bool {
	for name := range m.RequiredProviders() {
		if m.Requirement(name).Source == source {
			return true
		}
	}
	return false
}

// need is a configuration that a module does not inherit, and has no block for.
type need struct {
	Reference
	// by is the declaration that names it.
	by *config.Node
}

// needsOf returns the needs of a resource or a call. A call can't pass on a default configuration that was only inherited.
func needsOf(n *config.Node) []need {
	if n.Broken || n.Kind != config.Resource && n.Kind != config.Call {
		return nil
	}
	var needs []need
	for _, ref := range References(n.Decl) {
		c := Named(n.Module, ref.Name)
		isInherited := n.Kind == config.Resource && c.Alias == ""
		if ref.Name != "" && !isInherited && c.BlockIn(n.Module) == nil && len(inReference(n, ref)) == 0 {
			needs = append(needs, need{ref, n})
		}
	}
	return needs
}

// declaredNeeds returns the configuration_aliases of a module that it does not configure itself.
func declaredNeeds(m *config.Module) []need {
	settings, _ := firstRequirements(m)
	var needs []need
	for _, local := range slices.Sorted(maps.Keys(m.RequiredProviders())) {
		for _, name := range m.Requirement(local).Aliases {
			if block := Named(m, name).BlockIn(m); name != "" && (block == nil || !configures(block)) {
				needs = append(needs, need{Reference{Name: name}, settings})
			}
		}
	}
	return needs
}

// notPassed returns one fault for all that the module of a call needs, and is not given.
func notPassed(call *config.Node, callee *config.Module) []Fault {
	needs := declaredNeeds(callee)
	for _, n := range callee.Nodes {
		needs = append(needs, needsOf(n)...)
	}
	var accounted []Configuration
	for _, pass := range Passes(call) {
		accounted = append(accounted, Named(callee, pass.Inner.Name))
	}
	var missing []need
	var names []string
	for _, need := range needs {
		if c := Named(callee, need.Name); !slices.Contains(accounted, c) {
			accounted = append(accounted, c)
			missing = append(missing, need)
			names = append(names, need.Name)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	first := missing[0]
	reason := "A module inherits no alias."
	if !strings.Contains(first.Name, ".") {
		reason = "Inheriting it is not enough, since the module names it in its own wiring."
	}
	message := fmt.Sprintf("%s is not given the provider configuration %s. %s Add %s = … to its providers.", call.Address, value.List(names, maxNamed), reason, first.Name)
	return []Fault{fault(problem.InvalidArgument, call.Block.DefRange(), message).because(first.by, "which needs "+first.Name)}
}

// maxNamed is the number of things that a message lists.
const maxNamed = 4

// inRepetition refuses the meta-arguments of a call under which a provider is configured. That must happen once, and before all else.
func inRepetition(call *config.Node, calleeOf Callee) []Fault {
	name, x := restrictedArgument(call)
	if x == nil {
		return nil
	}
	block := FindUnder(call, calleeOf, func(n *config.Node) bool { return n.Kind == config.Provider && configures(n) })
	if block == nil {
		return nil
	}
	const format = "%s can't have %s, because %s is configured inside it. Move that provider block to the root, and pass it with providers."
	f := fault(problem.InvalidArgument, x.Range(), fmt.Sprintf(format, call.Address, name, block.ProviderName))
	return []Fault{f.because(block, "which is inside the module")}
}

func restrictedArgument(call *config.Node) (name string, x hclsyntax.Expression) {
	switch {
	case call.Count != nil:
		return "count", call.Count
	case call.ForEach != nil:
		return "for_each", call.ForEach
	case call.Enabled != nil:
		return "enabled", call.Enabled
	}
	if list, ok := syntax.Argument(call.Block.Body, "depends_on").(*hclsyntax.TupleConsExpr); ok && len(list.Exprs) > 0 {
		return "depends_on", list
	}
	return "", nil
}

// FindUnder returns a wanted declaration in the module of a call, or in one under it. It returns nil for none.
func FindUnder(call *config.Node, calleeOf Callee, wanted func(*config.Node) bool) *config.Node {
	seen := map[*config.Module]bool{nil: true}
	for queue := []*config.Node{call}; len(queue) > 0 && len(seen) <= maxModules; queue = queue[1:] {
		m := calleeOf(queue[0])
		if seen[m] {
			continue
		}
		seen[m] = true
		if i := slices.IndexFunc(m.Nodes, wanted); i >= 0 {
			return m.Nodes[i]
		}
		queue = append(queue, m.Calls...)
	}
	return nil
}

// maxModules ends a search among links that give a directory endless names.
const maxModules = 1000
