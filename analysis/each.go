package analysis

import (
	"cmp"
	"log"
	"runtime"
	"runtime/debug"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// aloneFor is how long work runs on the caller's goroutine alone. Waking other cores costs more than a warm check takes.
const aloneFor = 5 * time.Millisecond

// Each calls work for every item, on all cores if that takes long. A panic goes on in the caller, which can recover it.
func Each[T any](items []T, work func(i int, item T) error) error {
	var next atomic.Int64
	var failure atomic.Pointer[any]
	// A worker keeps the deep stack that evaluation has grown.
	worker := func() error {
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
	}
	var helpers errgroup.Group
	started := make(chan struct{})
	timer := time.AfterFunc(aloneFor, func() {
		for range min(len(items), runtime.GOMAXPROCS(0)) - 1 {
			helpers.Go(worker)
		}
		close(started)
	})
	err := worker()
	if !timer.Stop() {
		<-started
		err = cmp.Or(helpers.Wait(), err)
	}
	if stop := failure.Load(); stop != nil {
		panic(*stop)
	}
	return err
}
