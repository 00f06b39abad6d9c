// Package derived remembers what was made of a text, for as long as that text is in use.
package derived

import (
	"runtime"
	"sync"
	"weak"

	"hcl-ls/analysis/digest"
)

// Cache holds each value until its owner, a chunk or a file, is collected.
// A value must not point at its owner. The zero value is ready, and safe for concurrent use.
type Cache[Owner, V any] struct{ entries sync.Map }

// Get returns the value for a key, and computes it on first use.
func (c *Cache[Owner, V]) Get(owner *Owner, key digest.Hash, compute func() V) V {
	return remember(&c.entries, owner, key, compute)
}

// ByOwner is like [Cache], for values that point into the tree of their owner. Another with the same text has its own.
type ByOwner[Owner any, K comparable, V any] struct{ entries sync.Map }

type ownedKey[Owner any, K comparable] struct {
	owner weak.Pointer[Owner]
	key   K
}

// Get returns the owner's value for a key, and computes it on first use.
func (c *ByOwner[Owner, K, V]) Get(owner *Owner, key K, compute func() V) V {
	return remember(&c.entries, owner, ownedKey[Owner, K]{weak.Make(owner), key}, compute)
}

func remember[Owner any, K comparable, V any](entries *sync.Map, owner *Owner, key K, compute func() V) V {
	if v, ok := entries.Load(key); ok {
		return v.(V)
	}
	v := compute()
	entries.Store(key, v)
	runtime.AddCleanup(owner, func(key K) { entries.Delete(key) }, key)
	return v
}
