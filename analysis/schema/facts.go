package schema

import (
	"slices"
)

// LooksLegacy guesses from its schema alone whether a resource type is on the
// old plugin SDK. That SDK adds an optional and computed id to each type, and
// has no nested attributes.
func (b *Block) LooksLegacy() bool {
	id := b.Attribute("id")
	hasSDKsID := id != nil && id.Optional && id.Computed
	return hasSDKsID && !slices.ContainsFunc(b.Attributes, func(a *Attribute) bool { return a.Nested != nil })
}

// WithFactsOf returns a schema of unknown version with the facts of a bundled one, or with none if that is nil.
func (p *Provider) WithFactsOf(bundled *Provider) *Provider {
	return p.variants.Get(bundled, func() *Provider {
		return &Provider{Source: p.Source, store: p.store, isVariant: true, probed: bundled}
	})
}

// factsFrom returns the bundled schema whose facts apply, or nil. Defaults change between major versions.
func (p *Provider) factsFrom() *Provider {
	if p.isVariant {
		return p.probed
	}
	bundled, _ := BundledFor(p.Source, []string{p.Version})
	return bundled
}

// withFacts returns a resource type with what the bundle knows about it.
func (p *Provider) withFacts(m Mode, typ string, b *Block) *Block {
	legacy := b.LooksLegacy()
	if bundled := p.factsFrom(); bundled != nil {
		// A type that moved to another SDK between the two versions plans differently.
		if probed := bundled.Resource(m, typ); probed != nil && probed.LooksLegacy() == legacy {
			return p.overlay(b, probed, probed.Legacy)
		}
	}
	return p.overlay(b, nil, legacy)
}

type overlayKey struct {
	block, probed *Block
	legacy        bool
}

// overlay copies b, adding the facts of probed, which may be nil, wherever the
// two schemas agree. Blocks that were shared stay shared.
func (p *Provider) overlay(b, probed *Block, legacy bool) *Block {
	if probed == nil && !legacy {
		return b
	}
	return p.overlays.Get(overlayKey{b, probed, legacy}, func() *Block {
		if probed == nil {
			probed = &Block{}
		}
		out := &Block{Description: b.Description, Deprecated: b.Deprecated, Legacy: legacy}
		attributes := make([]Attribute, len(b.Attributes))
		for i, a := range b.Attributes {
			attributes[i] = *a
			a = &attributes[i]
			var inside *Nested
			if twin := probed.Attribute(a.Name); twin != nil && plansAlike(a, twin) {
				a.Unset = twin.Unset
				a.Default = twin.Default
				a.Replacement = twin.Replacement
				a.BetweenValues = twin.BetweenValues
				a.Rewrite = twin.Rewrite
				a.Recomputation = twin.Recomputation
				inside = twin.Nested
			}
			if a.Nested != nil {
				a.Nested = p.overlayNested(a.Nested, inside, legacy)
			}
			out.Attributes = append(out.Attributes, a)
		}
		for _, n := range b.Blocks {
			out.Blocks = append(out.Blocks, p.overlayNested(n, probed.Block(n.Name), legacy))
		}
		return out
	})
}

func (p *Provider) overlayNested(n, probed *Nested, legacy bool) *Nested {
	out := &Nested{Name: n.Name, Nesting: n.Nesting, Min: n.Min, Max: n.Max}
	if probed == nil || probed.Nesting != n.Nesting {
		out.load = func() *Block { return p.overlay(n.Body(), nil, legacy) }
		return out
	}
	out.Unset = probed.Unset
	out.Replacement = probed.Replacement
	out.load = func() *Block { return p.overlay(n.Body(), probed.Body(), legacy) }
	return out
}

// plansAlike reports whether what was probed of one attribute holds for the other.
func plansAlike(a, b *Attribute) bool {
	planFlags := func(a *Attribute) [4]bool { return [4]bool{a.Required, a.Optional, a.Computed, a.WriteOnly} }
	return planFlags(a) == planFlags(b) && a.Type.Equals(b.Type)
}
