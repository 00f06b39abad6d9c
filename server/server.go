// Package server speaks the Language Server Protocol. No other package knows it.
//
// Notifications are applied in order, on the goroutine that reads. Each makes a
// new immutable view. A request takes the view of its moment and then runs on
// its own, so it never waits for diagnostics. A panic or a bad message costs
// one answer, never the connection.
//
// Start at routes.go, which lists all that the server answers. Diagnostics are
// found in publisher.go, and reach the client through reports.go or pull.go.
package server

import (
	"context"
	"errors"
	"io"
	"sync"
	"sync/atomic"

	"go.lsp.dev/jsonrpc2"

	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/workspace"
)

// ErrNoShutdown says that the client sent exit without shutdown.
var ErrNoShutdown = errors.New("exit without shutdown")

// server is one session with a client.
type server struct {
	// ctx ends when the server does.
	ctx  context.Context
	conn jsonrpc2.Conn
	// flags are the options from the command line, which settings override.
	flags     workspace.Options
	publisher *publisher
	watcher   *watcher
	exit      context.CancelCauseFunc

	// running holds a *running for each request, by its id.
	running sync.Map
	// settingsTurn counts the requests for settings, so that only the last answer is used.
	settingsTurn atomic.Int64

	mu sync.Mutex
	// view is nil before initialize.
	view     *view
	shutDown bool
}

// Serve runs a language server until the client exits or its input ends.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options workspace.Options) error {
	ctx, exit := context.WithCancelCause(ctx)
	defer exit(nil)
	s := &server{ctx: ctx, flags: options, exit: exit}
	s.conn = jsonrpc2.NewConn(newStream(in, out, exit), jsonrpc2.WithCodec(codec{}))
	s.publisher = newPublisher(s)
	s.watcher = newWatcher(s)
	defer s.watcher.close()
	go s.publisher.run()
	s.conn.Go(ctx, guard(s.handle))
	select {
	case <-ctx.Done():
	case <-s.conn.Done():
		exit(s.conn.Err())
	}
	if err := context.Cause(ctx); !errors.Is(err, context.Canceled) && !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// update replaces the view by a changed copy, and has it checked.
func (s *server) update(change func(*view)) { s.edit("", change) }

// edit is like update, for a change to the open file at path, whose diagnostics come first.
func (s *server) edit(path string, change func(*view)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	next := *s.view
	next.sequence++
	if syntax.KindOf(path) != syntax.Config {
		next.outsideChanges++
	}
	change(&next)
	s.view = &next
	s.publisher.schedule(&next, path)
}

// current returns the latest view.
func (s *server) current() *view {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.view
}
