package analysis

import (
	"sync"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/compute"
	"hcl-ls/analysis/digest"
)

const (
	// memoBytes is roughly how much the memo holds in each of its two generations.
	memoBytes = 32 << 20
	// memoShards keeps goroutines from waiting for one lock.
	memoShards = 16
)

// memo holds results under a hash of everything that they depend on, so nothing
// is ever invalidated. What goes unused for two generations is dropped.
type memo [memoShards]memoShard

type memoShard struct {
	sync.Mutex
	young, old map[digest.Hash]memoEntry
	// bytes is the size of the young entries.
	bytes int
}

type memoEntry struct {
	value any
	bytes int
}

func (m *memo) shard(key digest.Hash) *memoShard { return &m[key.Short()%memoShards] }

// get returns the value under a key, or nil.
func (m *memo) get(key digest.Hash) any {
	shard := m.shard(key)
	shard.Lock()
	defer shard.Unlock()
	if entry, ok := shard.young[key]; ok {
		return entry.value
	}
	entry, ok := shard.old[key]
	if ok {
		shard.put(key, entry)
	}
	return entry.value
}

func (m *memo) put(key digest.Hash, v any, bytes int) {
	shard := m.shard(key)
	shard.Lock()
	defer shard.Unlock()
	shard.put(key, memoEntry{v, bytes})
}

// remember is an [eval.Remember].
func (m *memo) remember(key digest.Hash, bytes int, find func() cty.Value) cty.Value {
	v, known := m.get(key).(cty.Value)
	if !known {
		v = find()
		m.put(key, v, bytes)
	}
	return v
}

// remembered returns the small value under a key, and finds it if there is none.
func remembered[T any](m *memo, key digest.Hash, find func() T) T {
	v, known := m.get(key).(T)
	if !known {
		v = find()
		m.put(key, v, compute.EntryBytes)
	}
	return v
}

// age starts a new generation.
func (m *memo) age() {
	for i := range m {
		m[i].Lock()
		m[i].age()
		m[i].Unlock()
	}
}

func (s *memoShard) put(key digest.Hash, entry memoEntry) {
	if s.young == nil || s.bytes > memoBytes/memoShards {
		s.age()
	}
	s.young[key] = entry
	s.bytes += entry.bytes
}

func (s *memoShard) age() {
	s.old = s.young
	s.young = map[digest.Hash]memoEntry{}
	s.bytes = 0
}
