package main

import (
	"fmt"

	"hcl-ls/analysis/schema"
)

const reportHeader = `| provider | version | managed types | with facts | facts | hidden defaults | computed blocks |
| --- | --- | ---: | ---: | ---: | ---: | ---: |
`

// reportRow returns the provider's row of the table in docs/schemas.md.
func reportRow(p *schema.Provider, m *schema.Measured) string {
	var total factCount
	typesWithFacts := 0
	for typ, resource := range m.Inside {
		before := total.facts
		total.add(p.Resource(schema.Managed, typ), resource)
		if total.facts > before {
			typesWithFacts++
		}
	}
	return fmt.Sprintf("| %s | %s | %d | %d | %d | %d | %d |\n",
		p.Source, p.Version, len(p.Types(schema.Managed)), typesWithFacts, total.facts, total.defaults, total.computedBlocks)
}

type factCount struct{ facts, defaults, computedBlocks int }

// add counts the facts that m has about the block b, at any depth.
func (c *factCount) add(b *schema.Block, m *schema.Measured) {
	for _, f := range fieldsOf(b) {
		inside := m.Inside[f.name]
		if inside == nil {
			continue
		}
		if inside.Unset != schema.Unprobed {
			c.facts++
		}
		if inside.Unset == schema.Defaulted {
			c.defaults++
		}
		if inside.Unset == schema.Unknown && f.isBlock() {
			c.computedBlocks++
		}
		if f.nested != nil {
			c.add(f.nested.Body(), inside)
		}
	}
}
