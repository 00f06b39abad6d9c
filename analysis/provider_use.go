package analysis

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/workspace"
)

// weighInProvider makes a warning of an error in a provider block that nothing is known to use. Terraform never evaluates such a block.
func weighInProvider(root *workspace.Root, f *Finding) {
	if f.Code != problem.Syntax && !usesProvider(root, f.Node.Module, f.Node.ProviderName, 0) {
		f.Severity = problem.Warning
		f.When = "once a resource uses this provider"
	}
}

// usesProvider reports whether a resource in a module, or in one under it, certainly uses the provider configuration of that name.
func usesProvider(root *workspace.Root, m *config.Module, name string, depth int) bool {
	if slices.ContainsFunc(m.Nodes, func(n *config.Node) bool { return n.Kind == config.Resource && n.ProviderName == name }) {
		return true
	}
	return depth < MaxModuleDepth && slices.ContainsFunc(m.Calls, func(call *config.Node) bool {
		callee := root.Callee(call)
		for inner, outer := range passedProviders(call, name) {
			switch {
			case outer != name:
			case callee == nil:
				// A registry address ends with the provider that the module is for: acme/vpc/aws.
				address, _, _ := strings.Cut(call.Source, "//")
				return strings.HasSuffix(address, "/"+inner)
			case callee.ProviderBlock(inner) == nil && callee.Dir != m.Dir && usesProvider(root, callee, inner, depth+1):
				return true
			}
		}
		return false
	})
}

// passedProviders gives the provider configurations that a call passes, by their names inside its module.
// With no providers argument, the module inherits the one named inherited, unless that is an alias.
func passedProviders(call *config.Node, inherited string) map[string]string {
	passed := map[string]string{}
	object, ok := syntax.Argument(call.Block.Body, "providers").(*hclsyntax.ObjectConsExpr)
	if !ok {
		if !strings.Contains(inherited, ".") {
			passed[inherited] = inherited
		}
		return passed
	}
	for _, item := range object.Items {
		passed[config.StaticName(item.KeyExpr)] = config.StaticName(item.ValueExpr)
	}
	return passed
}
