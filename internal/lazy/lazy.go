// Package lazy has a map whose entries are computed on first use, and patterns that are compiled then.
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
	entries map[K]*entry[V]
}

// entry is like the result of [sync.OnceValue], but keeps no function. So one that is passed
// to [Map.Get] stays on the stack, and finding an entry allocates nothing.
type entry[V any] struct {
	computed sync.WaitGroup
	value    V
	// failure is what the computation panicked with, as all who ask for the entry then do.
	failure any
}

func (e *entry[V]) fill(compute func() V) V {
	defer func() {
		e.failure = recover()
		e.computed.Done()
		if e.failure != nil {
			panic(e.failure)
		}
	}()
	e.value = compute()
	return e.value
}

func (e *entry[V]) wait() V {
	e.computed.Wait()
	if e.failure != nil {
		panic(e.failure)
	}
	return e.value
}

// Get returns the entry for key. compute may ask for other keys, but not for this one.
func (m *Map[K, V]) Get(key K, compute func() V) V {
	m.mu.Lock()
	if known := m.entries[key]; known != nil {
		m.mu.Unlock()
		return known.wait()
	}
	if m.entries == nil {
		m.entries = map[K]*entry[V]{}
	}
	e := &entry[V]{}
	e.computed.Add(1)
	m.entries[key] = e
	m.mu.Unlock()
	return e.fill(compute)
}

// Find returns the entry for key, if anyone has asked for it.
func (m *Map[K, V]) Find(key K) (v V, ok bool) {
	m.mu.Lock()
	e := m.entries[key]
	m.mu.Unlock()
	if e == nil {
		return v, false
	}
	return e.wait(), true
}

// All yields the entries that anyone has asked for so far, in no order.
func (m *Map[K, V]) All(yield func(K, V) bool) {
	m.mu.Lock()
	entries := maps.Clone(m.entries)
	m.mu.Unlock()
	for key, e := range entries {
		if !yield(key, e.wait()) {
			return
		}
	}
}

// Inherit fills a new map with the entries of another, less those that are stale.
func (m *Map[K, V]) Inherit(from *Map[K, V], stale func(key K) bool) {
	from.mu.Lock()
	m.entries = maps.Clone(from.entries)
	from.mu.Unlock()
	maps.DeleteFunc(m.entries, func(key K, _ *entry[V]) bool { return stale(key) })
}
