package main

import (
	"fmt"

	"hcl-ls/analysis/schema"
)

const reportHeader = `| provider | version | managed types | probed | left out | defaults | settable | replace | in place | texts kept | rewritten | in updates |
| --- | --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: |
`

// reportRow returns the provider's row of the table in docs/probing.md.
func reportRow(p *schema.Provider, m *schema.Measured) string {
	var c factCount
	probed := 0
	for typ, resource := range m.Inside {
		if resource.HasFacts() {
			probed++
			c.add(fieldsOf(p.Resource(schema.Managed, typ), ""), resource)
		}
	}
	return fmt.Sprintf("| %s | %s | %d | %d | %d | %d | %d | %d | %d | %d | %d | %d |\n", p.Source, p.Version, len(p.Types(schema.Managed)),
		probed, c.unset, c.defaults, c.settable, c.replaces, c.inPlace, c.kept, c.rewritten, c.results)
}

type factCount struct{ unset, defaults, settable, replaces, inPlace, kept, rewritten, results int }

// add counts the facts that m has about some fields, at any depth.
func (c *factCount) add(fields []field, m *schema.Measured) {
	for _, f := range fields {
		facts := m.Inside[f.Name]
		c.settable += oneIf(f.settable())
		if !facts.HasFacts() {
			continue
		}
		c.unset += oneIf(facts.Unset != schema.Unprobed)
		c.defaults += oneIf(facts.Unset == schema.Defaulted)
		c.replaces += oneIf(facts.Replacement == schema.Replaces)
		c.inPlace += oneIf(facts.Replacement == schema.InPlace)
		c.kept += oneIf(facts.Rewrite == schema.AsWritten)
		c.rewritten += oneIf(facts.Rewrite > schema.AsWritten)
		c.results += oneIf(facts.Recomputation.Kind != schema.MayBeRecomputed)
		if inside := (&schema.Measured{Inside: facts.Inside}); inside.HasFacts() {
			c.add(f.inside(), inside)
		}
	}
}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
