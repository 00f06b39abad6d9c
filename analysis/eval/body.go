package eval

import (
	"slices"
	"sync/atomic"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// Config is what a block's body sets, converted to the types of its schema.
type Config struct {
	Arguments map[string]cty.Value
	Blocks    map[string]*Blocks
	// Unconverted holds the arguments that are sets with holes, as they were written. A set keeps no previews of its elements.
	Unconverted map[string]cty.Value
	// Index is that of the block which made it, among the [Body.Members] around it.
	Index int
	// May and Origins are those of an object that holds all of it.
	May     value.May
	Origins value.Origins

	// term holds [Config.Term] once it has been asked for. A comparison asks again at each level of nesting.
	term atomic.Pointer[digest.Hash]
}

// Blocks is the nested blocks of one type.
type Blocks struct {
	// Schema is nil if there is none.
	Schema *schema.Block
	Items  []*Config
	// Labels has one for each item, if the blocks form a map.
	Labels []string
	// Unseen is set if a dynamic block's elements can't be seen. Its May says whether the plan knows their number.
	Unseen *value.Hole
	// Sure counts the first Items, which certainly exist. Each later one stands for any number of blocks.
	Sure int
	// Secret says that a dynamic block goes through a sensitive value.
	Secret bool
	// uncounted says that the plan may have another number than Sure, though nothing is Unseen.
	uncounted bool
}

// Body is a block's body, and how to judge it.
type Body struct {
	*hclsyntax.Body
	// Schema is nil if there is none.
	Schema *schema.Block
	// Core describes the meta-arguments, which are left out.
	Core *schema.Core
	// Match says whether Schema is that of the provider version which the plan uses.
	Match schema.Match
	// Stored says that the values go into the plan, so that none may be ephemeral.
	Stored bool
	// index becomes [Config.Index].
	index int
}

// Against returns a disagreement with a provider's schema, no surer than match allows. Another version may well agree.
func Against(p problem.Problem, match schema.Match) problem.Problem {
	switch {
	case match == schema.NotInUse:
		p.Severity = problem.Silent
	case match == schema.MaybeInUse && p.Severity == problem.Error:
		p.Severity = problem.Warning
		p.InexactSchema = true
		p.Aborts = false
	}
	return p
}

// Nested returns the body of a block in b, whose schema is block.
func (b Body) Nested(body *hclsyntax.Body, block *schema.Block) Body {
	b.Body = body
	b.Schema = block
	b.Core = nil
	return b
}

// Members returns the arguments and the nested blocks that are not the language's own.
func (b Body) Members() (arguments []*hclsyntax.Attribute, blocks []*hclsyntax.Block) {
	for _, attr := range syntax.Attributes(b.Body) {
		switch {
		case b.Core.Argument(attr.Name) != nil:
			// A meta-argument.
		case syntax.InJSON(attr) && b.Schema != nil && b.Schema.Block(attr.Name) != nil:
			blocks = append(blocks, syntax.JSONBlocks(attr)...)
		default:
			arguments = append(arguments, attr)
		}
	}
	for _, block := range b.Blocks {
		switch b.Core.Block(block.Type) {
		case nil:
			blocks = append(blocks, block)
		case schema.Escape:
			escapedArguments, escapedBlocks := b.Nested(block.Body, b.Schema).Members()
			arguments = append(arguments, escapedArguments...)
			blocks = append(blocks, escapedBlocks...)
		}
	}
	return arguments, blocks
}

// Decode evaluates a body.
func (e *Evaluator) Decode(b Body) *Config {
	arguments, blocks := b.Members()
	c := &Config{Arguments: make(map[string]cty.Value, len(arguments)), Index: b.index, May: value.Whole}
	for _, attr := range arguments {
		v := e.argument(b, attr, c)
		s := e.Admit(value.Scan(v))
		if s.Ephemeral && b.stores(attr.Name) {
			e.Report(Against(problem.Problem{
				Code: problem.InvalidArgument, Severity: problem.Error, Range: attr.Expr.Range(),
				Message: attr.Name + " is stored in the plan, so it can't take an ephemeral value. Use a write-only argument.",
			}, b.Match))
		}
		c.Arguments[attr.Name] = v
		c.include(s.May, s.Origins)
	}
	for i, block := range blocks {
		b.index = i
		into := c.blocksOfType(b, config.BlockType(block))
		if block.Type == "dynamic" {
			e.dynamic(b, block, c, into)
			continue
		}
		key := ""
		if len(block.Labels) > 0 {
			key = block.Labels[0]
		}
		c.add(into, e.Decode(b.Nested(block.Body, into.Schema)), key)
	}
	e.countBlocks(b, blocks, c)
	return c
}

// attribute returns the schema of an argument, or nil.
func (b Body) attribute(name string) *schema.Attribute {
	if b.Schema == nil {
		return nil
	}
	return b.Schema.Attribute(name)
}

// stores reports whether all of an argument certainly goes into the plan.
func (b Body) stores(name string) bool {
	attr := b.attribute(name)
	return b.Stored && attr != nil && !holdsWriteOnly(attr)
}

func holdsWriteOnly(attr *schema.Attribute) bool {
	return attr.WriteOnly || attr.Nested != nil && slices.ContainsFunc(attr.Nested.Body().Attributes, holdsWriteOnly)
}

// include accounts for a new member of c, given what the plan may hold for it.
func (c *Config) include(may value.May, origins value.Origins) {
	c.May = c.May.With(may)
	c.Origins = c.Origins.With(origins)
}

// blocksOfType returns where c, which is made from b, collects the blocks of one type.
func (c *Config) blocksOfType(b Body, name string) *Blocks {
	if c.Blocks == nil {
		c.Blocks = map[string]*Blocks{}
	}
	if c.Blocks[name] == nil {
		c.Blocks[name] = &Blocks{Schema: b.Schema.BlockBody(name)}
	}
	blocks := c.Blocks[name]
	if blocks.Schema == nil && b.attribute(name) != nil {
		// An argument that is written as a block is not unset.
		c.Arguments[name] = value.Gap(value.Broken, name)
	}
	return blocks
}

// add puts a block that certainly exists into its type's blocks. key is its label, if it has one.
func (c *Config) add(into *Blocks, item *Config, key string) {
	into.Items = slices.Insert(into.Items, into.Sure, item)
	into.Labels = slices.Insert(into.Labels, into.Sure, key)
	into.Sure++
	c.include(item.May, item.Origins)
}

// argument evaluates an argument of b, of which c is made, and converts it to the type in the schema.
func (e *Evaluator) argument(b Body, attr *hclsyntax.Attribute, c *Config) cty.Value {
	before := len(e.Problems)
	v := e.Value(attr.Expr)
	if e.Failed(before) {
		return e.standingFor("gap", v, value.Gap(value.Broken, attr.Name))
	}
	known := b.attribute(attr.Name)
	if known == nil {
		return v
	}
	e.scan(v)
	converted, err := Convert(v, constraint(known))
	configurable := known.Required || known.Optional
	switch {
	case err != nil:
		e.Mismatch(attr.Expr.Range(), v, known.Type, attr.Name, err)
		converted = value.Gap(value.Broken, attr.Name)
	case converted.IsNull() && known.Required && b.Stored:
		e.fail(problem.InvalidArgument, attr.Expr.Range(), "%s is required, and this is null.", attr.Name)
	case !configurable && isPresent(converted):
		e.fail(problem.InvalidArgument, attr.NameRange, "%s is set by the provider, so it can't be configured.", attr.Name)
	}
	if converted.Type().IsSetType() && value.HoleOf(converted) != nil {
		if c.Unconverted == nil {
			c.Unconverted = map[string]cty.Value{}
		}
		c.Unconverted[attr.Name] = v
	}
	e.limitSeverity(before, b.Match)
	return converted
}

// limitSeverity applies [Against] to the errors since Problems had the length before.
func (e *Evaluator) limitSeverity(before int, match schema.Match) {
	for i := before; i < len(e.Problems); i++ {
		switch p := &e.Problems[i]; {
		case p.Severity != problem.Error:
		case match == schema.NotInUse:
			e.Problems = e.Problems[:i]
		default:
			*p = Against(*p, match)
		}
	}
}

// constraint returns the type that an argument is converted to.
func constraint(attr *schema.Attribute) cty.Type {
	if attr.Nested == nil {
		return attr.Type
	}
	types := map[string]cty.Type{}
	var optional []string
	for _, inner := range attr.Nested.Body().Attributes {
		types[inner.Name] = constraint(inner)
		if !inner.Required {
			optional = append(optional, inner.Name)
		}
	}
	return attr.Nested.Nesting.Of(cty.ObjectWithOptionalAttrs(types, optional))
}
