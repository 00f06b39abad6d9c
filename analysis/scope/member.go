package scope

import (
	"cmp"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/constraint"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
)

// Member is what describes an argument or a block. All of it is nil if nothing does.
type Member struct {
	// Core and CoreBlock are set for the language's own.
	Core      *schema.CoreArgument
	CoreBlock *schema.Core
	// Attribute and Block are set for a provider's. The Block of a dynamic block is the one that it makes.
	Attribute *schema.Attribute
	Block     *schema.Block
	// Nested is set for a provider's block type, which Block is the inside of.
	Nested *schema.Nested
	// Rules are those of the block that a provider's argument or block type is in. They may be nil.
	Rules *constraint.Block
	// Variable is set for an argument that gives a variable its value, and Output for a step that reads an output.
	Variable, Output *config.Node
}

// Describe returns what describes the innermost argument or block on a path from the top of a declaration.
func Describe(s *analysis.Snapshot, n *config.Node, path []hclsyntax.Node) Member {
	switch n.Kind {
	case config.Local:
		return Member{}
	case config.Argument:
		return Member{Variable: lookup(s.Callee(n.Parent), "var."+n.Name)}
	}
	if len(path) > 0 && path[0] == n.Block {
		path = path[1:]
	}
	return describe(schema.Body{Core: n.Core(), Provider: SchemaOf(s, n)}, RulesOf(s, n), path)
}

// DescribeIn is like [Describe], for a path from the top of a chunk of a variable file, a test or any other HCL.
func DescribeIn(s *analysis.Snapshot, file *syntax.File, chunk syntax.FileChunk, path []hclsyntax.Node) Member {
	member := describe(schema.Body{Core: LanguageOf(s, file)}, nil, path)
	if len(path) == 0 {
		return member
	}
	// An argument starts with its name, and a key of Terragrunt's inputs ends with it.
	last := path[len(path)-1]
	offset := last.Range().End.Byte - 1
	if _, isArgument := last.(*hclsyntax.Attribute); isArgument {
		offset = last.Range().Start.Byte
	}
	r := NewResolver(s)
	if name, ok := r.At(file, chunk.Offset+offset); ok && name.SetsVariable() {
		if symbols := r.Symbols(name); len(symbols) > 0 {
			member.Variable = symbols[0].Node
		}
	}
	return member
}

// describe follows a path from inside a body, which has some rules.
func describe(top schema.Body, rules *constraint.Block, path []hclsyntax.Node) Member {
	body := Body{Body: top, Rules: rules}
	var member Member
	for _, node := range path {
		switch node := node.(type) {
		case *hclsyntax.Block:
			if body.Provider != nil {
				member = Member{Nested: body.Provider.Block(config.BlockType(node)), Rules: body.Rules}
			}
			body = body.enter(node.Type, node.Labels)
		case *hclsyntax.Attribute:
			return Member{Core: body.Core.Argument(node.Name), Attribute: body.Attribute(node.Name), Rules: body.Rules}
		}
	}
	member.CoreBlock = body.Core
	member.Block = cmp.Or(body.Provider, body.Generated)
	return member
}

// DescribeRead returns what describes the attribute or the output that a path from a
// resource or a module call ends at. In aws_vpc.main[0].id, the path is [0].id.
func DescribeRead(s *analysis.Snapshot, n *config.Node, path hcl.Traversal) Member {
	path = PastInstance(n, path)
	if len(path) != 1 {
		return Member{}
	}
	name := nameOf(path[0])
	if n.Kind == config.Call {
		return Member{Output: lookup(s.Callee(n), "output:"+name)}
	}
	return Member{Attribute: schema.Body{Provider: SchemaOf(s, n)}.Attribute(name)}
}

// Language returns the description of the top level of a kind of file, or nil if we don't know its blocks.
func Language(kind syntax.Kind) *schema.Core {
	switch kind {
	case syntax.Config:
		return schema.ConfigFile
	case syntax.Test:
		return schema.TestFile
	}
	return nil
}

// Body is all that a block may hold.
type Body struct {
	schema.Body
	// Inputs is the module whose variables are its arguments, or nil.
	Inputs *config.Module
	// Rules are the provider's, or nil. In a dynamic block they are those of the blocks that it makes.
	Rules *constraint.Block
	// OtherMajor is as [HasOtherMajor].
	OtherMajor bool
}

// enter returns the body of a nested block.
func (b Body) enter(blockType string, labels []string) Body {
	inner := Body{Body: b.Enter(blockType, labels...), OtherMajor: b.OtherMajor}
	switch {
	case b.Core == schema.Dynamic:
		inner.Rules = b.Rules
	case inner.Generated != nil:
		inner.Rules = b.Rules.Enter(labels[0])
	default:
		inner.Rules = b.Rules.Enter(blockType)
	}
	return inner
}

// BodyIn returns what the last of some nested blocks may hold, or with none, the top of the file.
// m is the module that a file of that kind serves.
func BodyIn(s *analysis.Snapshot, m *config.Module, kind syntax.Kind, blocks []Heading) Body {
	body := Body{Body: schema.Body{Core: Language(kind)}}
	if kind == syntax.Variables {
		body.Inputs = m
	}
	for _, h := range blocks {
		body = body.enter(h.Type, h.Labels)
		if body.Core == nil || !body.Core.Open {
			continue
		}
		switch {
		case body.Core.Kind == schema.Resource:
			resource := m.SketchResource(body.Core.Mode, h.firstLabel(), h.Provider)
			body.Provider = SchemaOf(s, resource)
			body.Rules = RulesOf(s, resource)
			body.OtherMajor = HasOtherMajor(s, resource)
		case h.Type == "provider":
			body.Provider = SchemaOf(s, m.SketchProvider(h.firstLabel()))
		case h.Type == "module":
			body.Inputs = s.Callee(m.SketchCall(h.firstLabel(), h.Source))
		case h.Type == "variables":
			body.Inputs = Tested(s, m, blocks[0])
		}
	}
	return body
}

// SchemaOf returns the schema of a resource or a provider block in the environment that is shown, or nil.
func SchemaOf(s *analysis.Snapshot, n *config.Node) *schema.Block {
	if !hasProvider(n) {
		return nil
	}
	return s.Provider(n.Module, n.ProviderName).SchemaOf(n.Decl)
}

// RulesOf returns the provider's rules for a resource in the environment that is shown, or nil.
func RulesOf(s *analysis.Snapshot, n *config.Node) *constraint.Block {
	if n.Kind != config.Resource {
		return nil
	}
	return s.Provider(n.Module, n.ProviderName).Rules(n.Decl).Block
}

// HasOtherMajor reports whether a declaration's schema is of another major version than
// the plan uses. Its names serve, but not its defaults, or what forces replacement.
func HasOtherMajor(s *analysis.Snapshot, n *config.Node) bool {
	return hasProvider(n) && s.Provider(n.Module, n.ProviderName).OtherMajor
}

func hasProvider(n *config.Node) bool { return n.Kind == config.Resource || n.Kind == config.Provider }
