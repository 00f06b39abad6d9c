// Package parallel spreads independent work over the cores.
//
// One item's failure, a panic included, never keeps another from being done.
package parallel

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"hcl-ls/internal/bug"
)

// aloneFor is how long work runs on the caller's goroutine alone. Waking other cores costs more than a warm check takes.
const aloneFor = 5 * time.Millisecond

// Each calls work for every item, on all cores if that takes long. It returns the error of the first item that has one.
func Each[T any](items []T, work func(i int, item T) error) error {
	errs := make([]error, len(items))
	var taken atomic.Int64
	// A worker keeps the deep stack that evaluation has grown.
	worker := func() {
		for {
			i := int(taken.Add(1)) - 1
			if i >= len(items) {
				return
			}
			errs[i] = bug.Guard("working in parallel", func() error { return work(i, items[i]) })
		}
	}

	var others sync.WaitGroup
	started := make(chan struct{})
	timer := time.AfterFunc(aloneFor, func() {
		for range min(len(items), runtime.GOMAXPROCS(0)) - 1 {
			others.Go(worker)
		}
		close(started)
	})
	worker()
	if !timer.Stop() {
		<-started
		others.Wait()
	}
	return cmp.Or(errs...)
}
