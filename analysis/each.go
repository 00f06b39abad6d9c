package analysis

import (
	"log"
	"runtime"
	"runtime/debug"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Each calls work for every item, on all cores. A panic goes on in the caller, which can recover it.
func Each[T any](items []T, work func(i int, item T) error) error {
	var group errgroup.Group
	var next atomic.Int64
	var failure atomic.Pointer[any]
	// A worker keeps the deep stack that evaluation has grown.
	for range min(len(items), runtime.GOMAXPROCS(0)) {
		group.Go(func() error {
			defer func() {
				if stop := recover(); stop != nil {
					log.Printf("internal error (%T)\n%s", stop, debug.Stack())
					failure.Store(&stop)
				}
			}()
			for i := int(next.Add(1)) - 1; i < len(items); i = int(next.Add(1)) - 1 {
				if err := work(i, items[i]); err != nil {
					return err
				}
			}
			return nil
		})
	}
	err := group.Wait()
	if stop := failure.Load(); stop != nil {
		panic(*stop)
	}
	return err
}
