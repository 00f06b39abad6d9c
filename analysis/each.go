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
	var failure atomic.Pointer[any]
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, item := range items {
		group.Go(func() error {
			defer func() {
				if stop := recover(); stop != nil {
					log.Printf("internal error (%T)\n%s", stop, debug.Stack())
					failure.Store(&stop)
				}
			}()
			return work(i, item)
		})
	}
	err := group.Wait()
	if stop := failure.Load(); stop != nil {
		panic(*stop)
	}
	return err
}
