package scope

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/terragrunt"
)

// scanner makes the index of a tree: its words, and its calls that read files.
type scanner struct {
	index
	text  string
	kind  syntax.Kind
	top   *hclsyntax.Block
	loops *Binding
	// addresses says that traversals are addresses, as in a moved block.
	addresses bool
}

// providerRow spells the addresses of provider configurations.
var providerRow = schema.ConfigFile.Block("provider")

func scanChunk(file *syntax.File, chunk *syntax.Chunk) *index {
	s := &scanner{text: chunk.Text, kind: file.Kind}
	body := chunk.Tree().Body
	for _, attr := range body.Attributes {
		switch {
		case file.Kind == syntax.Variables:
			s.input(attr)
		case file.Kind == syntax.Generic && attr.Name == "inputs":
			// Each key of Terragrunt's inputs sets a variable.
			s.add(attr.NameRange, attr.Name, Property, Defines)
			s.expression(attr.Expr, hcl.Traversal{})
		default:
			s.argument(attr)
		}
	}
	for _, block := range body.Blocks {
		s.top = block
		s.block(block, Language(file.Kind).Block(block.Type))
	}
	return s.finish()
}

func scanTemplate(file *syntax.File) *index {
	s := &scanner{text: file.Text}
	template, _ := file.Template()
	s.expression(template, nil)
	return s.finish()
}

func (s *scanner) finish() *index {
	slices.SortStableFunc(s.words, func(a, b Word) int { return a.Start - b.Start })
	return &index{slices.Clone(s.words), s.fileCalls}
}

// add records a word. The result is valid until the next call.
func (s *scanner) add(r hcl.Range, name string, class Class, role Role) *Word {
	start, end := locate(s.text, r.Start.Byte, r.End.Byte, name)
	s.words = append(s.words, Word{Start: start, End: end, Name: name, Class: class, Role: role, top: s.top, loops: s.loops})
	return &s.words[len(s.words)-1]
}

func (s *scanner) block(block *hclsyntax.Block, core *schema.Core) {
	if block.Type == "dynamic" && len(block.Labels) == 1 {
		s.dynamic(block)
		return
	}
	if core != nil || block == s.top {
		s.add(block.TypeRange, block.Type, Keyword, Inert)
	} else {
		s.add(block.TypeRange, block.Type, Struct, Defines)
	}
	s.labels(block, core)
	if block.Body == nil {
		return
	}
	setsVariables := block.Type == "module" && block == s.top || block.Type == "variables"
	for _, attr := range block.Body.Attributes {
		known := core.Argument(attr.Name)
		switch {
		case known != nil:
			s.add(attr.NameRange, attr.Name, Property, Defines)
			s.coreArgument(block, attr, known)
		case block == s.top && block.Type == "locals":
			w := s.add(attr.NameRange, attr.Name, Variable, Declares)
			w.Address = schema.ConfigFile.Block(block.Type).Address(attr.Name)
			s.expression(attr.Expr, nil)
		case core != nil && setsVariables:
			s.input(attr)
		default:
			s.argument(attr)
		}
	}
	for _, nested := range block.Body.Blocks {
		s.block(nested, core.Block(nested.Type))
	}
}

func (s *scanner) labels(block *hclsyntax.Block, core *schema.Core) {
	var declaring *schema.Core
	if core != nil || block == s.top {
		declaring = declaringRow(block.Type)
	}
	last := len(block.Labels) - 1
	for i, label := range block.Labels[:min(len(block.Labels), len(block.LabelRanges))] {
		w := s.add(block.LabelRanges[i], label, Type, Inert)
		if declaring != nil && i == last {
			w.Class = classOf(declaring)
			w.Role = Declares
			w.Address = declaring.Address(block.Labels...)
		} else if block.Type == providerRow.Name && s.kind == syntax.Config && aliasOf(block) == nil {
			w.Role = Declares
			w.Address = providerRow.Address(label)
		} else if s.kind == syntax.Generic && block == s.top && slices.Contains(terragrunt.Namespaces, block.Type) {
			w.Class = Namespace
			w.Role = Defines
		}
	}
}

// declaringRow returns the row of a block type whose last label is the name that it declares, or nil.
// It serves any kind of file, since a test may have a variable block too.
func declaringRow(blockType string) *schema.Core {
	row := cmp.Or(schema.ConfigFile.Block(blockType), schema.TestFile.Block(blockType))
	if row == nil || len(row.Labels) == 0 || row.Root == "" && row.TestRoot == "" {
		return nil
	}
	return row
}

// classOf returns the class of the name that a block with that row declares.
func classOf(row *schema.Core) Class {
	switch row.Kind {
	case schema.Variable:
		return Parameter
	case schema.Call, schema.Run:
		return Namespace
	}
	return Variable
}

func aliasOf(provider *hclsyntax.Block) hclsyntax.Expression {
	if provider.Body == nil {
		return nil
	}
	return syntax.Argument(provider.Body, "alias")
}

// argument records an argument that is not the language's own.
func (s *scanner) argument(attr *hclsyntax.Attribute) {
	s.add(attr.NameRange, attr.Name, Property, Defines)
	s.expression(attr.Expr, nil)
}

// input records an argument that sets a variable.
func (s *scanner) input(attr *hclsyntax.Attribute) {
	trail := hcl.Traversal{hcl.TraverseRoot{Name: attr.Name}}
	w := s.add(attr.NameRange, attr.Name, Parameter, Sets)
	w.chain = &chain{steps: trail}
	s.expression(attr.Expr, trail)
}

func (s *scanner) coreArgument(block *hclsyntax.Block, attr *hclsyntax.Attribute, known *schema.CoreArgument) {
	switch name := attr.Name; {
	case name == "type":
		s.constraint(attr.Expr)
	case name == "default" && len(block.Labels) == 1:
		s.expression(attr.Expr, hcl.Traversal{hcl.TraverseRoot{Name: block.Labels[0]}})
	case name == "alias" && len(block.Labels) == 1:
		alias, _ := syntax.String(attr.Expr)
		w := s.add(attr.Expr.Range(), alias, Variable, Declares)
		w.Address = providerRow.Address(block.Labels[0], alias)
	case name == "provider":
		s.provider(attr.Expr)
	case name == "providers":
		if object, ok := attr.Expr.(*hclsyntax.ObjectConsExpr); ok {
			for _, item := range object.Items {
				s.provider(item.ValueExpr)
			}
		}
	case known.Names == schema.Dependencies:
		s.dependsOn(attr.Expr)
	case name == "ignore_changes" || name == "events" || name == "experiments":
		// These hold bare words that are no references: ignore_changes = [tags]
	case known.Static && hcl.ExprAsKeyword(attr.Expr) != "":
		s.add(attr.Expr.Range(), "", Keyword, Inert)
	default:
		s.addresses = known.Addressing == schema.DeepAddresses
		s.expression(attr.Expr, nil)
		s.addresses = false
	}
}

// dependsOn also reads the quoted references of Terraform 0.11, which still work.
func (s *scanner) dependsOn(x hclsyntax.Expression) {
	tuple, ok := x.(*hclsyntax.TupleConsExpr)
	if !ok {
		s.expression(x, nil)
		return
	}
	for _, item := range tuple.Exprs {
		if _, quoted := syntax.String(item); quoted {
			if traversal := config.StaticTraversal(item); traversal != nil {
				item = traversal
			}
		}
		s.expression(item, nil)
	}
}

func (s *scanner) provider(x hclsyntax.Expression) {
	if index, ok := x.(*hclsyntax.IndexExpr); ok {
		s.expression(index.Key, nil)
	}
	traversal := config.StaticTraversal(x)
	if traversal == nil {
		return
	}
	for i, step := range traversal.Traversal[:min(2, len(traversal.Traversal))] {
		// In aws.west, the provider is followed by an alias.
		class := Type
		if i > 0 {
			class = Variable
		}
		w := s.add(step.SourceRange(), nameOf(step), class, Selects)
		w.Address = providerRow.Address(config.StaticName(x))
	}
}

func (s *scanner) dynamic(block *hclsyntax.Block) {
	s.add(block.TypeRange, block.Type, Keyword, Inert)
	if block.Body == nil {
		return
	}
	around := s.loops
	iterator := &Binding{name: config.Iterator(block), collection: syntax.Argument(block.Body, "for_each"), around: around, Dynamic: block, outer: around}
	s.expression(iterator.collection, nil)
	s.loops = iterator
	at := block.LabelRanges[0]
	class := Struct
	if named := syntax.Argument(block.Body, "iterator"); named != nil {
		s.add(at, block.Labels[0], Struct, Inert)
		at = named.Range()
		class = Variable
	}
	w := s.add(at, iterator.name, class, Binds)
	iterator.start = w.Start
	iterator.end = w.End
	for _, attr := range block.Body.Attributes {
		s.add(attr.NameRange, attr.Name, Property, Inert)
	}
	s.expression(syntax.Argument(block.Body, "labels"), nil)
	for _, content := range block.Body.Blocks {
		s.block(content, schema.Dynamic.Block(content.Type))
	}
	s.loops = around
}

// constraint records a type constraint.
func (s *scanner) constraint(x hclsyntax.Expression) {
	switch x := x.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		s.add(x.SrcRange, "", Type, Inert)
	case *hclsyntax.FunctionCallExpr:
		s.add(x.NameRange, x.Name, Type, Inert)
		for i, arg := range x.Args {
			if i == 0 {
				s.constraint(arg)
			} else {
				s.expression(arg, nil)
			}
		}
	case *hclsyntax.TupleConsExpr:
		for _, item := range x.Exprs {
			s.constraint(item)
		}
	case *hclsyntax.ObjectConsExpr:
		for _, item := range x.Items {
			if name, ok := syntax.KeyName(item.KeyExpr); ok {
				s.add(item.KeyExpr.Range(), name, Property, Defines)
			}
			s.constraint(item.ValueExpr)
		}
	}
}
