package analysis

import (
	"slices"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/wiring"
	"hcl-ls/analysis/workspace"
)

// planOrder says what each declaration waits for in a plan. It follows outputs through their modules to the arguments and providers behind them.
// It finds none for a module that is not here, so that a cycle is never a guess.
type planOrder struct {
	root  *workspace.Root
	users wiring.Users
	// entered holds the modules that the search is inside.
	entered map[*config.Module]bool
	outputs map[*config.Node]*behindOutput
}

// behindOutput is what an output needs of its module's caller.
type behindOutput struct {
	variables []string
	providers []wiring.Configuration
}

func newPlanOrder(m *config.Module, root *workspace.Root) *planOrder {
	return &planOrder{
		root: root, users: wiring.Users{Callee: root.Callee},
		entered: map[*config.Module]bool{m: true}, outputs: map[*config.Node]*behindOutput{},
	}
}

// edges calls visit for each declaration that n waits for.
func (o *planOrder) edges(n *config.Node, visit func(*config.Node)) { edgesInPlan(n, o.needs, visit) }

// edgesInPlan is [config.Node.Edges], and the edges that carry no value.
func edgesInPlan(n *config.Node, needs config.Needs, visit func(*config.Node)) {
	n.Edges(needs, func(needed *config.Node) {
		visit(needed)
		if needed.Kind == config.Variable && needed != n.Parent {
			for _, validation := range needed.Children {
				visit(validation)
			}
		}
	})
	if n.Kind == config.Resource {
		if block := providerOf(n); block != nil {
			visit(block)
		}
	}
}

// providerOf returns the provider block that a resource has in its own module, or nil.
func providerOf(resource *config.Node) *config.Node {
	return wiring.Named(resource.Module, resource.ProviderName).BlockIn(resource.Module)
}

// needs is a [config.Needs].
func (o *planOrder) needs(call *config.Node, output string) []*config.Node {
	nodes, _ := o.behindCall(call, output)
	return nodes
}

// behindCall returns the arguments and provider blocks that an output of a call needs, or all of the call for "".
// providers also has the configurations for which the caller has no block.
func (o *planOrder) behindCall(call *config.Node, output string) (nodes []*config.Node, providers []wiring.Configuration) {
	callee := o.root.Callee(call)
	switch {
	case output == "":
		nodes = slices.Clone(call.Children)
		for _, use := range o.users.Under(call) {
			providers = append(providers, use.Configuration)
		}
	case callee == nil || callee.Output(output) == nil:
	case !o.entered[callee] && len(o.entered) <= MaxModuleDepth:
		behind := o.behind(callee.Output(output))
		for _, name := range behind.variables {
			if argument := call.Argument(name); argument != nil {
				nodes = append(nodes, argument)
			}
		}
		for _, inner := range behind.providers {
			if outer, ok := inner.InCaller(call, callee); ok {
				providers = append(providers, outer)
			}
		}
	}
	for _, provider := range providers {
		if block := provider.BlockIn(call.Module); block != nil {
			nodes = append(nodes, block)
		}
	}
	return nodes, providers
}

func (o *planOrder) behind(output *config.Node) *behindOutput {
	if known := o.outputs[output]; known != nil {
		return known
	}
	o.entered[output.Module] = true
	defer delete(o.entered, output.Module)
	found := &behindOutput{}
	addProvider := func(provider wiring.Configuration) {
		if !slices.Contains(found.providers, provider) {
			found.providers = append(found.providers, provider)
		}
	}
	needs := func(call *config.Node, output string) []*config.Node {
		nodes, providers := o.behindCall(call, output)
		for _, provider := range providers {
			addProvider(provider)
		}
		return nodes
	}
	seen := make([]bool, len(output.Module.Nodes))
	var visit func(*config.Node)
	visit = func(n *config.Node) {
		if seen[n.Index] {
			return
		}
		seen[n.Index] = true
		switch n.Kind {
		case config.Variable:
			found.variables = append(found.variables, n.Name)
		case config.Resource:
			addProvider(wiring.Named(n.Module, n.ProviderName))
		}
		edgesInPlan(n, needs, visit)
	}
	visit(output)
	o.outputs[output] = found
	return found
}
