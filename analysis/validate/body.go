package validate

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// Body compares the names in b with its provider's schema, and reports to e.
// header is the range that stands for the block, and title names it.
func Body(e *eval.Evaluator, b eval.Body, header hcl.Range, title string) {
	if b.Schema == nil {
		return
	}
	c := bodyCheck{e: e, body: b, title: title, written: map[string]int{}, explained: map[string]bool{}}
	arguments, blocks := b.Members()
	for _, attr := range arguments {
		c.written[attr.Name]++
		c.report(c.argument(attr))
	}
	for _, block := range blocks {
		c.block(block)
	}
	// A provider's arguments may also come from the environment or a prompt.
	if b.Core == nil || b.Core.Kind != schema.ProviderConfig {
		c.report(missingArguments(header, title, c.missing()))
	}
}

// bodyCheck is the comparison of one body with its schema.
type bodyCheck struct {
	e     *eval.Evaluator
	body  eval.Body
	title string
	// written counts the arguments and the plain blocks by name.
	written map[string]int
	// explained holds the names that a typo or a dynamic block may stand for.
	explained map[string]bool
}

func (c *bodyCheck) report(p problem.Problem) {
	p = eval.Against(p, c.body.Match)
	if guess := syntax.NearMiss(p.Name, p.Candidates); guess != "" {
		// A typo is one mistake, though it also leaves an argument missing.
		c.explained[guess] = true
	}
	c.e.Report(p)
}

func (c *bodyCheck) argument(attr *hclsyntax.Attribute) problem.Problem {
	name := attr.Name
	switch known := c.body.Schema.Attribute(name); {
	case known != nil && known.Deprecated:
		return deprecatedInSchema(name, attr.NameRange, c.body.Match)
	case known != nil:
		return none
	case c.body.Schema.Block(name) != nil:
		return failure(problem.InvalidArgument, attr.NameRange, fmt.Sprintf("%[1]s is a block, not an argument. Write %[1]s { … }.", name))
	}
	p := failure(problem.InvalidArgument, attr.NameRange, c.title+" has no argument "+name+".")
	p.Name = name
	for _, other := range c.body.Schema.Attributes {
		if other.Required || other.Optional {
			p.Candidates = append(p.Candidates, other.Name)
		}
	}
	p.Candidates = append(p.Candidates, c.body.Core.ArgumentNames()...)
	return p
}

func (c *bodyCheck) block(block *hclsyntax.Block) {
	name := config.BlockType(block)
	inner := c.body.Schema.BlockBody(name)
	if inner == nil {
		c.written[name]++
		c.report(c.unknownBlock(block))
		return
	}
	if inner.Deprecated {
		c.report(problem.Problem{Code: problem.Deprecated, Severity: problem.Hint, Range: block.TypeRange, Message: "The " + name + " block is deprecated."})
	}
	if block.Type == "dynamic" {
		c.explained[name] = true
		c.dynamic(block, inner)
		return
	}
	c.written[name]++
	if limit := blockLimit(c.body.Schema.Block(name)); limit > 0 && c.written[name] == limit+1 {
		c.report(failure(problem.InvalidArgument, block.TypeRange, fmt.Sprintf("%s takes at most %s.", c.title, value.Count(limit, name+" block"))))
	}
	Body(c.e, c.body.Nested(block.Body, inner), block.TypeRange, name)
}

// dynamic checks a dynamic block whose content has the schema inner. Terraform
// skips the content if it can tell that there is no element:
//
//	for_each = []
func (c *bodyCheck) dynamic(block *hclsyntax.Block, inner *schema.Block) {
	Core(c.e, block, schema.Dynamic)
	forEach := syntax.Argument(block.Body, "for_each")
	skipped := forEach != nil && c.e.IsEmpty(forEach)
	before := len(c.e.Problems)
	for _, content := range block.Body.Blocks {
		Body(c.e, c.body.Nested(content.Body, inner), content.TypeRange, config.BlockType(block))
	}
	if skipped {
		c.e.Soften(before, eval.WhenExpanded)
	}
}

// blockLimit returns how many blocks of a type there may be, or 0 for any number. nested is nil if the type is an attribute.
func blockLimit(nested *schema.Nested) int {
	switch {
	case nested == nil:
		return 0
	case nested.Nesting.IsSingle():
		return 1
	}
	return nested.Max
}

func (c *bodyCheck) unknownBlock(block *hclsyntax.Block) problem.Problem {
	name := config.BlockType(block)
	isDynamic := name != block.Type
	r := block.TypeRange
	if isDynamic {
		r = block.LabelRanges[0]
	}
	if attr := c.body.Schema.Attribute(name); attr != nil {
		if !isDynamic && (attr.Type.IsMapType() || attr.Type.IsObjectType()) {
			return argumentAsBlock(block)
		}
		return failure(problem.InvalidArgument, r, fmt.Sprintf("%[1]s is an argument, not a block. Write %[1]s = ….", name))
	}
	p := failure(problem.InvalidArgument, r, c.title+" has no block "+name+".")
	p.Name = name
	for _, nested := range c.body.Schema.Blocks {
		p.Candidates = append(p.Candidates, nested.Name)
	}
	p.Candidates = append(p.Candidates, c.body.Core.BlockTypes()...)
	return p
}

// missing returns the required arguments and block types that the body lacks.
func (c *bodyCheck) missing() (names []string) {
	for _, attr := range c.body.Schema.Attributes {
		if attr.Required && c.written[attr.Name] == 0 && !c.explained[attr.Name] {
			names = append(names, attr.Name)
		}
	}
	for _, nested := range c.body.Schema.Blocks {
		if c.written[nested.Name] < nested.Min && !c.explained[nested.Name] {
			names = append(names, nested.Name)
		}
	}
	return names
}
