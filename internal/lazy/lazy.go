// Package lazy has a map whose entries are computed on first use.
//
// An entry is computed once, also under concurrent use, and never changes.
package lazy

import (
	"maps"
	"sync"
)

// Map holds entries that are each computed once. The zero value is empty.
type Map[K comparable, V any] struct {
	mu      sync.Mutex
	entries map[K]func() V
}

// Get returns the entry for key. compute may ask for other keys, but not for this one.
func (m *Map[K, V]) Get(key K, compute func() V) V {
	m.mu.Lock()
	entry := m.entries[key]
	if entry == nil {
		if m.entries == nil {
			m.entries = map[K]func() V{}
		}
		entry = sync.OnceValue(compute)
		m.entries[key] = entry
	}
	m.mu.Unlock()
	return entry()
}

// Find returns the entry for key, if anyone has asked for it.
func (m *Map[K, V]) Find(key K) (v V, ok bool) {
	m.mu.Lock()
	entry := m.entries[key]
	m.mu.Unlock()
	if entry == nil {
		return v, false
	}
	return entry(), true
}

// Inherit fills a new map with the entries of another, less those that are stale.
func (m *Map[K, V]) Inherit(from *Map[K, V], stale func(key K) bool) {
	from.mu.Lock()
	m.entries = maps.Clone(from.entries)
	from.mu.Unlock()
	maps.DeleteFunc(m.entries, func(key K, _ func() V) bool { return stale(key) })
}
