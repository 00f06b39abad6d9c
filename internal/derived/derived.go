// Package derived remembers what was made of a text, for as long as that text is in use.
package derived

import (
	"runtime"
	"sync"

	"hcl-ls/analysis/digest"
)

// Cache holds each value until its owner, a chunk or a file, is collected.
// A value must not point at its owner. The zero value is ready, and safe for concurrent use.
type Cache[Owner, V any] struct{ entries sync.Map }

// Get returns the value for a key, and computes it on first use.
func (c *Cache[Owner, V]) Get(owner *Owner, key digest.Hash, compute func() V) V {
	if v, ok := c.entries.Load(key); ok {
		return v.(V)
	}
	v := compute()
	c.entries.Store(key, v)
	runtime.AddCleanup(owner, func(key digest.Hash) { c.entries.Delete(key) }, key)
	return v
}
