// Package bug reports faults in hcl-ls itself, so that the work can go on and
// the fault is still seen.
//
// A report goes to the log without what was panicked with, which may quote a
// secret. Inside go test it ends the process, so no test passes over one.
package bug

import (
	"errors"
	"fmt"
	"log"
	"os"
	"runtime/debug"
	"sync/atomic"
	"testing"
)

// ErrInternal is wrapped by the error of work that a fault in hcl-ls has ended.
var ErrInternal = errors.New("an internal error in hcl-ls, whose log has the details")

// Drill is what a test panics with to see a fault handled. It fails no test.
type Drill struct{}

var count atomic.Int64

// Count returns the number of faults that this process has met.
func Count() int64 { return count.Load() }

// Recovered reports a panic. Call it in the deferred function, while the stack still shows the cause.
// during names the work, to follow "while": "evaluating local.a".
func Recovered(failure any, during string) error {
	count.Add(1)
	if _, drill := failure.(Drill); !drill {
		log.Printf("internal error (%T) while %s\n%s", failure, during, debug.Stack())
		if testing.Testing() {
			log.Print(failure)
			os.Exit(1)
		}
	}
	return fmt.Errorf("while %s: %w", during, ErrInternal)
}

// Guard runs work, and turns a panic into a report and an error.
func Guard(during string, work func() error) (err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = Recovered(failure, during)
		}
	}()
	return work()
}
