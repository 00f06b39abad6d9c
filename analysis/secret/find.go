package secret

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
)

// finder collects places.
type finder struct {
	places Places
	// trustsNames lets a name overrule the schema. Providers seldom mark their own settings, which no plan shows.
	trustsNames bool
}

// enclosure is what a body inherits from its block.
type enclosure struct {
	// schema is nil if there is none.
	schema *schema.Block
	// all is the level of every argument, and content that of those such as value and default.
	all, content Level
}

// inputs searches a body whose arguments set the variables of m, which may be nil.
func (f *finder) inputs(body *hclsyntax.Body, m *config.Module) {
	for name, attr := range body.Attributes {
		// A variable that we can't find may be a sensitive one.
		level := Declared
		if m != nil && m.Variable(name) != nil {
			level = OfVariable(m.Variable(name).Decl)
		}
		f.expression(attr.Expr, level)
	}
}

// test searches the top of a test of m, or one of its runs.
func (f *finder) test(body *hclsyntax.Body, m *config.Module) {
	if slices.ContainsFunc(body.Blocks, func(block *hclsyntax.Block) bool { return block.Type == "module" }) {
		// This run sets the variables of another module.
		m = nil
	}
	f.arguments(body, enclosure{})
	for _, block := range body.Blocks {
		switch block.Type {
		case "variables":
			f.inputs(block.Body, m)
		case "run":
			f.test(block.Body, m)
		default:
			f.block(block, enclosure{})
		}
	}
}

// variable searches the body of a variable or an output whose value has the given level.
func (f *finder) variable(body *hclsyntax.Body, level Level) {
	f.expression(syntax.Argument(body, "default"), level)
	f.expression(syntax.Argument(body, "value"), level)
	f.typeDefaults(syntax.Argument(body, "type"), level)
	for _, rule := range body.Blocks {
		f.arguments(rule.Body, enclosure{})
		if condition := syntax.Argument(rule.Body, "condition"); condition != nil && level == Declared {
			// condition = var.password != "hunter2"
			f.places = append(f.places, Place{condition, level})
		}
	}
}

// typeDefaults searches a type constraint, where only a default is a value: optional(string, "hunter2").
func (f *finder) typeDefaults(x hclsyntax.Expression, level Level) {
	switch x := x.(type) {
	case *hclsyntax.FunctionCallExpr:
		for i, arg := range x.Args {
			if x.Name == "optional" && i > 0 {
				f.expression(arg, level)
			} else {
				f.typeDefaults(arg, level)
			}
		}
	case *hclsyntax.ObjectConsExpr:
		for _, item := range x.Items {
			name, _ := syntax.KeyName(item.KeyExpr)
			f.typeDefaults(item.ValueExpr, max(level, ofName(name)))
		}
	case *hclsyntax.TupleConsExpr:
		for _, item := range x.Exprs {
			f.typeDefaults(item, level)
		}
	}
}

func (f *finder) body(body *hclsyntax.Body, in enclosure) {
	f.arguments(body, in)
	for _, block := range body.Blocks {
		f.block(block, in)
	}
}

func (f *finder) arguments(body *hclsyntax.Body, in enclosure) {
	// A label may call the content beside it a secret: set { name = "password", value = "hunter2" }
	labelled := Open
	for _, label := range labels {
		name, _ := syntax.String(syntax.Argument(body, label))
		labelled = max(labelled, ofName(name))
	}
	for name, attr := range body.Attributes {
		if syntax.InJSON(attr) && in.schema != nil && in.schema.Block(name) != nil {
			for _, block := range syntax.JSONBlocks(attr) {
				f.block(block, in)
			}
			continue
		}
		level := f.ofArgument(name, in)
		if contents[name] {
			level = max(level, labelled)
		}
		f.expression(attr.Expr, level)
	}
}

// ofArgument returns the level of an argument. A schema that knows it outweighs its name.
func (f *finder) ofArgument(name string, in enclosure) Level {
	known := in.attribute(name)
	switch {
	case known != nil && InAttribute(known):
		return Declared
	case known != nil && !f.trustsNames:
		return in.all
	case contents[name]:
		return max(in.all, in.content)
	}
	return max(in.all, ofName(name))
}

func (f *finder) block(block *hclsyntax.Block, outer enclosure) {
	if block.Type == schema.Escape.Name {
		f.body(block.Body, outer)
		return
	}
	in := outer.enter(config.BlockType(block))
	if block.Type == "dynamic" {
		f.dynamic(block, in)
		return
	}
	// Packer and Nomad declare variables as Terraform does.
	if len(block.Labels) > 0 {
		in.content = ofName(block.Labels[len(block.Labels)-1])
		if block.Body.Attributes["sensitive"] != nil {
			in.all = Declared
		}
	}
	f.body(block.Body, in)
}

// attribute returns the schema's attribute of that name, or nil.
func (e enclosure) attribute(name string) *schema.Attribute {
	return schema.Body{Provider: e.schema}.Attribute(name)
}

// enter returns the enclosure inside a nested block. The schema may have an attribute in its
// place: helm 2 has a set_sensitive block where helm 3 has an attribute.
func (e enclosure) enter(blockType string) enclosure {
	if attr := e.attribute(blockType); attr != nil && isHidden(attr) {
		return enclosure{all: Declared}
	}
	if body := e.schema.ObjectBody(blockType); body != nil {
		return enclosure{schema: body, all: e.all}
	}
	return enclosure{all: max(e.all, ofName(blockType))}
}

func (f *finder) dynamic(block *hclsyntax.Block, in enclosure) {
	before := len(f.places)
	for _, content := range block.Body.Blocks {
		f.body(content.Body, in)
	}
	forEach := syntax.Argument(block.Body, "for_each")
	f.expression(forEach, ofCollection(forEach, config.Iterator(block), f.places[before:]))
}
