// Package derived remembers what was made of a text, for as long as that text is in use.
package derived

import (
	"runtime"
	"sync"
	"sync/atomic"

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

// Notes is a field of an owner, which holds the few values that other packages have made of it.
// The zero value is empty, and safe for concurrent use.
type Notes struct{ first atomic.Pointer[note] }

type note struct {
	// content is an *entry.
	content any
	next    *note
}

type entry[K comparable, V any] struct {
	key   K
	value V
}

// Note returns the value of type V that notes has for a key, and computes it on first use.
func Note[K comparable, V any](notes *Notes, key K, compute func() V) V {
	first := notes.first.Load()
	for n := first; n != nil; n = n.next {
		if e, ok := n.content.(*entry[K, V]); ok && e.key == key {
			return e.value
		}
	}
	v := compute()
	// If another goroutine has added a note meanwhile, v is computed again next time.
	notes.first.CompareAndSwap(first, &note{&entry[K, V]{key, v}, first})
	return v
}
