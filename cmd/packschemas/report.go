package main

import (
	"fmt"

	"hcl-ls/analysis/schema"
)

const reportHeader = `| provider | version | managed types | probed | left out | defaults | settable | replace | in place | texts kept | rewritten |
| --- | --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: |
`

// reportRow returns the provider's row of the table in docs/schemas.md.
func reportRow(p *schema.Provider, m *schema.Measured) string {
	var c factCount
	probed := 0
	for typ, resource := range m.Inside {
		if resource != nil {
			probed++
			c.add(fieldsOf(p.Resource(schema.Managed, typ), ""), resource)
		}
	}
	return fmt.Sprintf("| %s | %s | %d | %d | %d | %d | %d | %d | %d | %d | %d |\n", p.Source, p.Version, len(p.Types(schema.Managed)),
		probed, c.unset, c.defaults, c.settable, c.replaces, c.inPlace, c.kept, c.rewritten)
}

type factCount struct{ unset, defaults, settable, replaces, inPlace, kept, rewritten int }

// add counts the facts that m has about some fields, at any depth.
func (c *factCount) add(fields []field, m *schema.Measured) {
	for _, f := range fields {
		facts := m.Inside[f.name]
		if facts == nil {
			continue
		}
		c.unset += oneIf(facts.Unset != schema.Unprobed)
		c.defaults += oneIf(facts.Unset == schema.Defaulted)
		c.settable += oneIf(f.settable())
		c.replaces += oneIf(facts.Replacement == schema.Replaces)
		c.inPlace += oneIf(facts.Replacement == schema.InPlace)
		c.kept += oneIf(facts.Rewrite == schema.AsWritten)
		c.rewritten += oneIf(facts.Rewrite > schema.AsWritten)
		c.add(f.inside(), facts)
	}
}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
