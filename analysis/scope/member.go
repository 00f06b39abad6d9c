package scope

import (
	"cmp"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/schema"
)

// Member is what describes an argument or a block. All of it is nil if nothing does.
type Member struct {
	// Core and CoreBlock are set for the language's own.
	Core      *schema.CoreArgument
	CoreBlock *schema.Core
	// Attribute and Block are set for a provider's. The Block of a dynamic block is the one that it makes.
	Attribute *schema.Attribute
	Block     *schema.Block
	// Variable is set for an argument that gives a variable its value.
	Variable *config.Node
}

// Describe returns what describes the innermost argument or block on a path from the top of a declaration.
func Describe(s *analysis.Snapshot, n *config.Node, path []hclsyntax.Node) Member {
	switch n.Kind {
	case config.Local:
		return Member{}
	case config.Argument:
		return Member{Variable: lookup(s.Callee(n.Parent), "var."+n.Name)}
	}
	body := schema.Body{Core: n.Core(), Provider: SchemaOf(s, n)}
	for _, node := range path {
		switch node := node.(type) {
		case *hclsyntax.Block:
			if node != n.Block {
				body = body.Enter(node.Type, node.Labels...)
			}
		case *hclsyntax.Attribute:
			return Member{Core: body.Core.Argument(node.Name), Attribute: body.Attribute(node.Name)}
		}
	}
	return Member{CoreBlock: body.Core, Block: cmp.Or(body.Provider, body.Generated)}
}

// SchemaOf returns the schema of a resource or a provider block in the environment that is shown, or nil.
func SchemaOf(s *analysis.Snapshot, n *config.Node) *schema.Block {
	if !hasProvider(n) {
		return nil
	}
	return s.Provider(n.Module, n.ProviderName).SchemaOf(n.Decl)
}

func hasProvider(n *config.Node) bool { return n.Kind == config.Resource || n.Kind == config.Provider }
