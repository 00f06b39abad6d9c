// Package ide answers an editor's questions about structure: navigation,
// rename, outline, folding, links, tokens and formatting.
//
// Each chunk is read once into a list of words, which depends on its text
// alone. One resolver says what a word names, and definition, references,
// lenses and rename all go through it, so they agree. It follows the text and
// evaluates nothing, so it also works where a module has no instance.
// Positions are byte offsets. No result quotes a value.
package ide

import (
	"runtime"
	"sync"

	"hcl-ls/analysis/digest"
)

// cache holds what was made of a text, for as long as the chunk or file that
// it came from lives. A value must not point at that owner.
type cache[Owner, V any] struct{ entries sync.Map }

func (c *cache[Owner, V]) get(owner *Owner, key digest.Hash, compute func() V) V {
	if v, ok := c.entries.Load(key); ok {
		return v.(V)
	}
	v := compute()
	c.entries.Store(key, v)
	runtime.AddCleanup(owner, func(key digest.Hash) { c.entries.Delete(key) }, key)
	return v
}
