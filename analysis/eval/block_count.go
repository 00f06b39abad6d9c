package eval

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/value"
)

// countBlocks reports the types of nested block of which dynamic blocks make too few or too many. c is made from b, whose nested blocks are blocks.
// Terraform counts only when it can see every for_each of the type.
func (e *Evaluator) countBlocks(b Body, blocks []*hclsyntax.Block, c *Config) {
	for i, block := range blocks {
		if block.Type != "dynamic" || b.Schema == nil {
			continue
		}
		name := config.BlockType(block)
		nested := b.Schema.Block(name)
		made := c.Blocks[name]
		isSameType := func(other *hclsyntax.Block) bool { return other.Type == "dynamic" && config.BlockType(other) == name }
		if nested == nil || made.Unseen != nil || made.uncounted || slices.ContainsFunc(blocks[:i], isSameType) {
			continue
		}
		if message := describeMiscount(nested, made); message != "" {
			e.Report(Against(problem.Problem{Code: problem.InvalidArgument, Severity: problem.Error, Range: block.DefRange(), Message: message}, b.Match))
		}
	}
}

// describeMiscount returns "" if the number of blocks is allowed.
func describeMiscount(nested *schema.Nested, made *Blocks) string {
	limit := nested.Max
	if nested.Nesting.IsSingle() {
		limit = 1
	}
	found := strconv.Itoa(made.Sure)
	switch {
	case made.Sure < nested.Min:
		if made.Secret {
			found = "fewer"
		}
		return fmt.Sprintf("There must be at least %s, and this makes %s. Give for_each an element.", value.Count(nested.Min, nested.Name+" block"), found)
	case limit > 0 && made.Sure > limit:
		if made.Secret {
			found = "more"
		}
		return fmt.Sprintf("There may be at most %s, and this makes %s in all. Give for_each fewer elements.", value.Count(limit, nested.Name+" block"), found)
	}
	return ""
}

// mayLoseElements reports whether the plan may have fewer elements than the known collection. Equal ones collapse in a set:
//
//	for_each = toset([var.a, var.b])
func mayLoseElements(collection cty.Value) bool {
	return isLooseList(collection) || collection.Type().IsSetType() && value.Scan(collection).Inexact
}
