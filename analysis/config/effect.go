package config

import (
	"slices"

	"hcl-ls/analysis/digest"
)

// Effect changes with all in the module that can bear on a resource, here or in another module.
// So the order of blocks, a comment between them, and a local that nothing uses leave it as it is.
func (m *Module) Effect() digest.Hash {
	m.effectOnce.Do(func() { m.effect = m.hashOfEffect() })
	return m.effect
}

func (m *Module) hashOfEffect() digest.Hash {
	if m.Incomplete {
		return m.Hash
	}
	var hashes []digest.Hash
	for _, n := range m.Nodes {
		// Locals and variables count through what uses them.
		if n.Kind != Local && n.Kind != Variable && n.Kind != Validation && n.Kind != Check {
			hashes = append(hashes, n.Hash.Mix(n.Closure()))
		}
	}
	slices.SortFunc(hashes, digest.Hash.Compare)
	var effect digest.Hash
	for _, hash := range hashes {
		effect = effect.Mix(hash)
	}
	return effect
}
