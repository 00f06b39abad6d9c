package analysis

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/schema"
)

// Member is what describes an argument or a nested block.
type Member struct {
	// Core and CoreBlock are set for the language's own.
	Core      *schema.CoreArgument
	CoreBlock *schema.Core
	// Attribute and Block are set for a provider's.
	Attribute *schema.Attribute
	Block     *schema.Block
	// Variable is set for an argument of a module call.
	Variable *config.Node
}

// Describe returns the description of the innermost argument or block on a path from the top of a declaration.
func (s *Snapshot) Describe(n *config.Node, path []hclsyntax.Node) Member {
	m := Member{CoreBlock: n.Core()}
	switch n.Kind {
	case config.Argument:
		if callee := s.Callee(n.Parent); callee != nil {
			m.Variable = callee.Variable(n.Name)
		}
		return m
	case config.Resource:
		m.Block = s.Provider(n.Module, n.ProviderName).Resource(n.Mode, n.Type)
	case config.Provider:
		if provider := s.Provider(n.Module, n.ProviderName).Schema; provider != nil {
			m.Block = provider.Config()
		}
	case config.Local:
		return m
	}
	for _, node := range path {
		switch node := node.(type) {
		case *hclsyntax.Block:
			switch {
			case node == n.Block || node.Type == "content" && m.CoreBlock == schema.Dynamic:
				if node != n.Block {
					m.CoreBlock = nil
				}
			case node.Type == "dynamic":
				m.CoreBlock, m.Block = schema.Dynamic, eval.NestedSchema(m.Block, config.BlockType(node))
			case m.CoreBlock.Block(node.Type) != nil:
				m.CoreBlock, m.Block = m.CoreBlock.Block(node.Type), nil
			default:
				m.CoreBlock, m.Block = nil, eval.NestedSchema(m.Block, node.Type)
			}
		case *hclsyntax.Attribute:
			if m.Core = m.CoreBlock.Argument(node.Name); m.Core == nil && m.Block != nil {
				m.Attribute = m.Block.Attribute(node.Name)
			}
			m.CoreBlock, m.Block = nil, nil
		}
	}
	return m
}
