package form

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/scope"
)

// Describe returns what the language, a provider or a called module says of the innermost argument or block on the path.
func (p Path) Describe(s *analysis.Snapshot) scope.Member { return scope.Describe(s, p.Owner, p.Nodes) }

// ArgumentType returns the type of an argument that the block may have, or dynamic.
func (p Path) ArgumentType(s *analysis.Snapshot, name string) cty.Type {
	if attr := p.Down(&hclsyntax.Attribute{Name: name}).Describe(s).Attribute; attr != nil {
		return attr.Type
	}
	if p.Owner.Kind == config.Variable && name == "default" {
		return p.Owner.Var.Type
	}
	if p.Owner.Kind == config.Call {
		if callee := s.Callee(p.Owner); callee != nil && callee.Variable(name) != nil {
			return callee.Variable(name).Var.Type
		}
	}
	return cty.DynamicPseudoType
}

// HasSchema reports whether a provider describes the declaration.
func HasSchema(n *config.Node) bool { return n.Kind == config.Resource || n.Kind == config.Provider }

// HasExactSchema reports whether the schema at hand for a resource or a provider block is the one that every root uses.
func HasExactSchema(s *analysis.Snapshot, n *config.Node) bool {
	return s.Provider(n.Module, n.ProviderName).Match == schema.InUse && RootsAgree(s, n)
}

// RootsAgree reports whether all roots of a resource or a provider block plan it with the same schema.
func RootsAgree(s *analysis.Snapshot, n *config.Node) bool {
	shown := s.Provider(n.Module, n.ProviderName)
	differs := func(root string) bool { return s.Root(root).Provider(n.Module, n.ProviderName).Hash != shown.Hash }
	return !slices.ContainsFunc(s.Roots(n.Module.Dir), differs)
}
