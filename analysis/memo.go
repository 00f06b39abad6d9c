package analysis

import (
	"sync"

	"hcl-ls/analysis/digest"
)

// memoBytes is roughly how much the memo holds in each of its two generations.
const memoBytes = 16 << 20

// memo holds results under a hash of everything that they depend on, so nothing
// is ever invalidated. What goes unused for two generations is dropped.
type memo struct {
	shards [16]struct {
		sync.Mutex
		young, old map[digest.Hash]memoEntry
		bytes      int
	}
}

type memoEntry struct {
	value any
	bytes int
}

func (m *memo) get(key digest.Hash) any {
	shard := &m.shards[key.Short()%uint64(len(m.shards))]
	shard.Lock()
	entry, ok := shard.young[key]
	if !ok {
		entry = shard.old[key]
	}
	shard.Unlock()
	if !ok && entry.value != nil {
		m.put(key, entry.value, entry.bytes)
	}
	return entry.value
}

func (m *memo) put(key digest.Hash, v any, bytes int) {
	shard := &m.shards[key.Short()%uint64(len(m.shards))]
	shard.Lock()
	defer shard.Unlock()
	if shard.young == nil || shard.bytes > memoBytes/len(m.shards) {
		shard.young, shard.old, shard.bytes = map[digest.Hash]memoEntry{}, shard.young, 0
	}
	shard.young[key] = memoEntry{v, bytes}
	shard.bytes += bytes
}

// age starts a new generation.
func (m *memo) age() {
	for i := range m.shards {
		shard := &m.shards[i]
		shard.Lock()
		shard.young, shard.old, shard.bytes = map[digest.Hash]memoEntry{}, shard.young, 0
		shard.Unlock()
	}
}

// lazy is a map whose entries are each computed once, also under concurrent use.
type lazy[V any] struct {
	mu      sync.Mutex
	entries map[string]func() V
}

func (l *lazy[V]) get(key string, compute func() V) V {
	l.mu.Lock()
	entry := l.entries[key]
	if entry == nil {
		if l.entries == nil {
			l.entries = map[string]func() V{}
		}
		entry = sync.OnceValue(compute)
		l.entries[key] = entry
	}
	l.mu.Unlock()
	return entry()
}

func (l *lazy[V]) has(key string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.entries[key] != nil
}

// inherit copies the entries of another map, less those that are stale.
func (l *lazy[V]) inherit(from *lazy[V], stale func(key string) bool) {
	from.mu.Lock()
	defer from.mu.Unlock()
	l.entries = make(map[string]func() V, len(from.entries))
	for key, entry := range from.entries {
		if !stale(key) {
			l.entries[key] = entry
		}
	}
}
