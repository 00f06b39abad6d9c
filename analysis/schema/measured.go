package schema

import (
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"hcl-ls/internal/lazy"
)

// Measured holds what the probe learned about a provider, a managed resource
// type, a block type or an attribute. A nil *Measured is one not probed.
type Measured struct {
	Unset         Fact
	Default       string // as JSON
	Replacement   Replacement
	BetweenValues Replacement
	Rewrite       Rewrite
	Recomputation Recomputation
	Legacy        *bool                // of a resource type; nil leaves it to [Block.LooksLegacy]
	Inside        map[string]*Measured // by name
}

func (m *Measured) inside(name string) *Measured {
	if m == nil {
		return nil
	}
	return m.Inside[name]
}

// Measured returns the facts that a provider has, in the form that [Pack] takes.
func (p *Provider) Measured() *Measured {
	all := &Measured{Inside: map[string]*Measured{}}
	bodies := &lazy.Map[*Block, map[string]*Measured]{}
	for _, typ := range p.Types(Managed) {
		b := p.Resource(Managed, typ)
		all.Inside[typ] = &Measured{Legacy: &b.Legacy, Inside: measuredMembers(b, bodies)}
	}
	return all
}

// measuredMembers returns the facts of those members of b that have any. Blocks that are shared are read once, through bodies.
func measuredMembers(b *Block, bodies *lazy.Map[*Block, map[string]*Measured]) map[string]*Measured {
	return bodies.Get(b, func() map[string]*Measured {
		members := map[string]*Measured{}
		add := func(name string, m *Measured, nested *Nested) {
			if nested != nil {
				m.Inside = measuredMembers(nested.Body(), bodies)
			}
			if m.HasFacts() {
				members[name] = m
			}
		}
		for _, a := range b.Attributes {
			m := &Measured{Unset: a.Unset, Replacement: a.Replacement, BetweenValues: a.BetweenValues, Rewrite: a.Rewrite}
			m.Recomputation = a.Recomputation
			if a.Unset == Defaulted {
				// It was decoded from JSON with this type.
				text, _ := ctyjson.Marshal(a.Default, a.Type)
				m.Default = string(text)
			}
			add(a.Name, m, a.Nested)
		}
		for _, n := range b.Blocks {
			add(n.Name, &Measured{Unset: n.Unset, Replacement: n.Replacement}, n)
		}
		return members
	})
}

// HasFacts reports whether m, which may be nil, says anything about its subject or what is inside.
func (m *Measured) HasFacts() bool {
	if packFacts(m) != 0 {
		return true
	}
	if m != nil {
		for _, inner := range m.Inside {
			if inner.HasFacts() {
				return true
			}
		}
	}
	return false
}
