package main

import (
	"fmt"

	"hcl-ls/analysis/constraint"
	"hcl-ls/analysis/schema"
)

const reportHeader = `| provider | version | allowed values | ranges | lengths | characters | patterns and formats | sizes | between arguments |
| --- | --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: |
`

// reportRow returns the provider's row of the table in docs/provider-rules.md.
func reportRow(p *schema.Provider, rules map[constraint.Type]*constraint.Block) string {
	c := counts{checks: map[constraint.Kind]int{}}
	for _, block := range rules {
		c.add(block)
	}
	formats := c.checks[constraint.Match] + c.checks[constraint.Format] + c.checks[constraint.AnyOf]
	return fmt.Sprintf("| %s | %s | %d | %d | %d | %d | %d | %d | %d |\n", p.Source, p.Version,
		c.checks[constraint.OneOf], c.checks[constraint.Range], c.checks[constraint.Length], c.checks[constraint.Without], formats, c.sizes, c.groups)
}

type counts struct {
	checks        map[constraint.Kind]int
	sizes, groups int
}

// add counts the rules of a block, at any depth.
func (c *counts) add(b *constraint.Block) {
	for _, rule := range b.Values {
		for _, check := range rule.Checks {
			c.checks[check.Kind]++
		}
	}
	c.sizes += len(b.Sizes)
	c.groups += len(b.Groups)
	for _, inside := range b.Inside {
		c.add(inside)
	}
}
