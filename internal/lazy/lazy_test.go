package lazy

import (
	"sync"
	"sync/atomic"
	"testing"
)

func TestComputesOnce(t *testing.T) {
	var m Map[string, int64]
	var calls atomic.Int64
	var all sync.WaitGroup
	for range 8 {
		all.Go(func() {
			if got := m.Get("key", func() int64 { return calls.Add(1) }); got != 1 {
				t.Errorf("got %d, want 1", got)
			}
		})
	}
	all.Wait()
}

func TestEachCallerMeetsAPanic(t *testing.T) {
	var m Map[string, int]
	failureOf := func(compute func() int) (failure any) {
		defer func() { failure = recover() }()
		return m.Get("key", compute)
	}
	first := failureOf(func() int { panic("broken") })
	second := failureOf(func() int { return 1 })
	if first != "broken" || second != "broken" {
		t.Errorf("got %v and %v, want the panic twice", first, second)
	}
}
