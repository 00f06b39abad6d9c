package config

import "hcl-ls/analysis/digest"

// Surface changes with all that the module's callers can see without evaluating it: its variables
// and outputs, how it is wired to providers, and which declarations each of these waits for.
// So an edit of a tag changes no surface, and the callers are not validated again.
func (m *Module) Surface() digest.Hash {
	m.surfaceOnce.Do(func() { m.surface = m.hashOfSurface() })
	return m.surface
}

func (m *Module) hashOfSurface() digest.Hash {
	hash := digest.Hash{}.Flags(m.Incomplete, len(m.Files) > 0)
	reached := make([]bool, len(m.Nodes))
	var reach func(*Node)
	reach = func(n *Node) {
		if reached[n.Index] {
			return
		}
		reached[n.Index] = true
		hash = hash.Mix(n.wiring)
		n.Edges(nil, reach)
	}
	for _, n := range m.Nodes {
		switch n.Kind {
		case Variable, Validation, Output, Provider, Settings, Call:
			hash = hash.Mix(n.Hash)
			reach(n)
		case Resource:
			hash = hash.Text(n.ProviderName).Bool(n.Advisory)
		}
	}
	return hash
}

// hashOfWiring returns a digest of all that [Node.Edges] and the order of a plan read of the declaration.
func (d *Decl) hashOfWiring() digest.Hash {
	hash := digest.Of(d.Address).Text(d.ProviderName).Flags(d.Broken, d.Count != nil, d.ForEach != nil)
	for _, use := range d.Uses {
		hash = hash.Text(use.Target).Text(use.Attr).Int(int(use.Via))
	}
	for _, ref := range d.Refs {
		if ref.Role != ForValue {
			hash = hash.Text(ref.Target).Text(ref.Output()).Int(int(ref.Role)).Bool(d.IsTrigger(ref))
		}
	}
	return hash
}
