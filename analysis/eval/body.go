package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// Config is what a block's body sets, converted to the types of its schema.
type Config struct {
	Arguments map[string]cty.Value
	Blocks    map[string]*Blocks
	// May and Origins are those of an object that holds all of it.
	May     value.May
	Origins value.Origins
}

// Blocks is the nested blocks of one type.
type Blocks struct {
	// Schema is nil if there is none.
	Schema *schema.Block
	Items  []*Config
	// Labels has one for each item, if the blocks form a map.
	Labels []string
	// Unseen is set if a dynamic block's elements can't be seen. Then the last
	// items stand for any number, from Sure on. Its May says whether the plan knows the number.
	Unseen *value.Hole
	Sure   int
	// Secret says that a dynamic block goes through a sensitive value.
	Secret bool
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
	// JSON says that nested blocks look like arguments.
	JSON bool
	// Stored says that the values go into the plan, so that none may be ephemeral.
	Stored bool
}

// SeverityOf returns the severity of a disagreement with a provider's schema. Another version may well agree.
func SeverityOf(match schema.Match) problem.Severity {
	switch match {
	case schema.InUse:
		return problem.Error
	case schema.MaybeInUse:
		return problem.Warning
	}
	return problem.Silent
}

// Nested returns the body of a block in b, whose schema is block.
func (b Body) Nested(body *hclsyntax.Body, block *schema.Block) Body {
	b.Body = body
	b.Schema = block
	b.Core = nil
	return b
}

// IsDynamicInJSON reports whether attr is a dynamic block that looks like an argument, and so is not understood.
func (b Body) IsDynamicInJSON(attr *hclsyntax.Attribute) bool {
	return b.JSON && attr.Name == "dynamic"
}

// Members returns the arguments and the nested blocks that are not the language's own.
func (b Body) Members() (arguments []*hclsyntax.Attribute, blocks []*hclsyntax.Block) {
	for _, attr := range syntax.Attributes(b.Body) {
		switch {
		case b.Core.Argument(attr.Name) != nil:
		case b.JSON && b.Schema != nil && b.Schema.Block(attr.Name) != nil:
			blocks = append(blocks, syntax.JSONBlocks(attr)...)
		default:
			arguments = append(arguments, attr)
		}
	}
	for _, block := range b.Blocks {
		if b.Core.Block(block.Type) == nil {
			blocks = append(blocks, block)
		}
	}
	return arguments, blocks
}

// Decode evaluates a body.
func (e *Evaluator) Decode(b Body) *Config {
	arguments, blocks := b.Members()
	c := &Config{Arguments: make(map[string]cty.Value, len(arguments)), May: value.Whole}
	for _, attr := range arguments {
		v := e.argument(b, attr)
		s := e.Admit(value.Scan(v))
		if s.Ephemeral && b.Stored && b.Schema != nil && b.Schema.Attribute(attr.Name) != nil && !holdsWriteOnly(b.Schema.Attribute(attr.Name)) {
			e.Report(problem.Problem{Code: problem.InvalidArgument, Severity: SeverityOf(b.Match), Range: attr.Expr.Range(),
				Message: attr.Name + " is stored in the plan, so it can't take an ephemeral value. Use a write-only argument."})
		}
		c.Arguments[attr.Name], c.May, c.Origins = v, c.May.With(s.May), c.Origins.With(s.Origins)
	}
	for _, block := range blocks {
		name := config.BlockType(block)
		if c.Blocks == nil {
			c.Blocks = map[string]*Blocks{}
		}
		if c.Blocks[name] == nil {
			c.Blocks[name] = &Blocks{Schema: b.Schema.BlockBody(name)}
		}
		into := c.Blocks[name]
		if into.Schema == nil && b.Schema != nil && b.Schema.Attribute(name) != nil {
			c.Arguments[name] = value.Gap(value.Broken, name)
		}
		if block.Type == "dynamic" {
			e.dynamic(b, block, c, into)
			continue
		}
		c.add(into, e.Decode(b.Nested(block.Body, into.Schema)), slices.Concat(block.Labels, []string{""})[0])
	}
	return c
}

func holdsWriteOnly(attr *schema.Attribute) bool {
	return attr.WriteOnly || attr.Nested != nil && slices.ContainsFunc(attr.Nested.Body().Attributes, holdsWriteOnly)
}

func (c *Config) add(into *Blocks, item *Config, label string) {
	into.Items, into.Labels = slices.Insert(into.Items, into.Sure, item), slices.Insert(into.Labels, into.Sure, label)
	into.Sure++
	c.May, c.Origins = c.May.With(item.May), c.Origins.With(item.Origins)
}

func (e *Evaluator) argument(b Body, attr *hclsyntax.Attribute) cty.Value {
	n := len(e.Problems)
	v := e.Value(attr.Expr)
	if e.Failed(n) || b.IsDynamicInJSON(attr) {
		return value.Gap(value.Broken, attr.Name)
	}
	if b.Schema == nil || b.Schema.Attribute(attr.Name) == nil {
		return v
	}
	known := b.Schema.Attribute(attr.Name)
	e.scan(v)
	converted, err := Convert(v, constraint(known))
	switch {
	case err != nil:
		e.Mismatch(attr.Expr.Range(), v, known.Type, attr.Name, err)
		converted = value.Gap(value.Broken, attr.Name)
	case converted.IsNull() && known.Required && b.Stored:
		e.fail(problem.InvalidArgument, attr.Expr.Range(), "%s is required, and this is null.", attr.Name)
	case !known.Required && !known.Optional && converted.IsKnown() && !converted.IsNull():
		e.fail(problem.InvalidArgument, attr.NameRange, "%s is set by the provider, so it can't be configured.", attr.Name)
	}
	// Types seldom change between versions, so a mismatch is worth a warning with any schema.
	for i := n; i < len(e.Problems) && SeverityOf(b.Match) != problem.Error; i++ {
		if p := &e.Problems[i]; p.Severity == problem.Error {
			if p.Severity, p.Aborts = problem.Warning, false; SeverityOf(b.Match) == problem.Silent {
				e.Problems = e.Problems[:i]
			}
		}
	}
	return converted
}

// constraint returns the type that an argument is converted to.
func constraint(attr *schema.Attribute) cty.Type {
	if attr.Nested == nil {
		return attr.Type
	}
	types := map[string]cty.Type{}
	var optional []string
	for _, inner := range attr.Nested.Body().Attributes {
		if types[inner.Name] = constraint(inner); !inner.Required {
			optional = append(optional, inner.Name)
		}
	}
	return attr.Nested.Nesting.Of(cty.ObjectWithOptionalAttrs(types, optional))
}

// WhenExpanded is the condition under which the content of a dynamic block is evaluated.
const WhenExpanded = "when the dynamic block has an element"

func (e *Evaluator) dynamic(b Body, block *hclsyntax.Block, c *Config, into *Blocks) {
	forEach := syntax.Argument(block.Body, "for_each")
	if forEach == nil || len(block.Body.Blocks) == 0 {
		return
	}
	n := len(e.Problems)
	collection := e.Value(forEach)
	if t := collection.Type(); collection.IsNull() {
		e.fail(problem.InvalidArgument, forEach.Range(), "The for_each of a dynamic block is null. Use [] for no blocks.")
	} else if t.IsPrimitiveType() {
		e.fail(problem.TypeMismatch, forEach.Range(), "The for_each of a dynamic block must be a collection, and this is a %s.", value.Noun(t))
	}
	if e.Failed(n) {
		collection = value.Gap(value.Broken, "dynamic."+config.BlockType(block))
	}
	defer e.conceal(collection)()
	into.Secret = into.Secret || value.IsSensitive(collection)
	name := config.Iterator(block)
	content := func(key, element cty.Value) *Config {
		iterator := cty.ObjectVal(map[string]cty.Value{"key": key, "value": element})
		if collection.HasMark(value.Concealed) {
			iterator = secret.Named.Conceal(iterator)
		}
		defer e.Bind(name, iterator)()
		return e.Decode(b.Nested(block.Body.Blocks[0].Body, into.Schema))
	}
	if collection.IsKnown() {
		for key, element := range value.Elements(collection) {
			c.add(into, content(key, element), "")
		}
		return
	}
	h := value.HoleOf(collection)
	key, element := standIn(collection, name+".key", name+".value")
	if h.May == value.Unknown {
		// The plan evaluates no content, and hcl's iterator has no type.
		blank := value.Hole{May: value.Unknown, Exact: true, Origins: h.Origins}.New(cty.DynamicPseudoType)
		key, element = blank, blank
	}
	n = len(e.Problems)
	item := content(key, element)
	e.Soften(n, WhenExpanded)
	number := value.Hole{May: unknownIfAny(collection), Origins: h.Origins}
	if into.Unseen != nil {
		number.May, number.Origins = together(number.May, into.Unseen.May), into.Unseen.Origins.With(h.Origins)
	}
	into.Unseen, into.Items, into.Labels = &number, append(into.Items, item), append(into.Labels, "")
	may := unknownIfAny(collection)
	if may != value.Unknown {
		may |= item.May
	}
	c.May, c.Origins = c.May.With(may), c.Origins.With(item.Origins).With(h.Origins)
}
