// Package server speaks the Language Server Protocol. No other package knows it.
//
// Notifications are applied in order, on the goroutine that reads. Each makes a
// new immutable view. A request takes the view of its moment and then runs on
// its own, so it never waits for diagnostics. A panic or a bad message costs
// one answer, never the connection.
package server

import (
	"context"
	"errors"
	"io"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/workspace"
	"hcl-ls/internal/bug"
)

// ErrNoShutdown says that the client sent exit without shutdown.
var ErrNoShutdown = errors.New("exit without shutdown")

type server struct {
	// ctx ends when the server does.
	ctx  context.Context
	conn jsonrpc2.Conn
	// flags are the options from the command line, which settings override.
	flags     workspace.Options
	publisher *publisher
	watcher   *watcher
	exit      context.CancelCauseFunc

	// running holds the cancel function of each request, by its id.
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
	s.publisher, s.watcher = newPublisher(s), newWatcher(s)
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

// guard keeps the connection open: jsonrpc2 closes it after a panic, or after any error from a notification.
func guard(handle jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, req *jsonrpc2.Request) (result any, err error) {
		isCall, method := req.IsCall(), strings.Clone(req.Method())
		defer func() {
			if failure := recover(); failure != nil {
				_ = bug.Recovered(failure, "answering "+strconv.Quote(method))
				result, err = nil, jsonrpc2.NewError(jsonrpc2.InternalError, "internal error; see the log")
			}
			if errors.Is(err, context.Canceled) {
				err = protocol.ErrRequestCancelled
			}
			if !isCall {
				err = nil
			}
		}()
		return handle(ctx, req)
	}
}

func (s *server) handle(ctx context.Context, req *jsonrpc2.Request) (any, error) {
	s.mu.Lock()
	v, shutDown := s.view, s.shutDown
	s.mu.Unlock()
	method := req.Method()
	switch {
	case method == protocol.MethodExit && shutDown:
		s.exit(nil)
	case method == protocol.MethodExit:
		s.exit(ErrNoShutdown)
	case method == protocol.MethodInitialize && v == nil:
		params, err := decode[protocol.InitializeParams](req.Params())
		if err != nil {
			return nil, err
		}
		return s.initialize(params), nil
	case v == nil:
		return nil, jsonrpc2.NewError(jsonrpc2.Code(protocol.ErrorCodesServerNotInitialized), "the server is not initialized")
	case shutDown || method == protocol.MethodInitialize:
		return nil, jsonrpc2.ErrInvalidRequest
	case method == protocol.MethodShutdown:
		s.mu.Lock()
		s.shutDown = true
		s.mu.Unlock()
	case !req.IsCall():
		if apply := notifications[method]; apply != nil {
			return nil, apply(s, req.Params())
		}
	default:
		return s.answer(ctx, v, req)
	}
	return nil, nil
}

func (s *server) answer(ctx context.Context, v *view, req *jsonrpc2.Request) (any, error) {
	r, ok := requests[req.Method()]
	switch {
	case !ok:
		return nil, jsonrpc2.ErrMethodNotFound
	case r.everyday && v.settings.Companion:
		return nil, nil
	}
	// jsonrpc2 recycles a request's context, so one derived from it, as by its
	// CancelHandler, can crash the process after the handler has returned.
	own, cancel := context.WithCancel(s.ctx)
	defer cancel()
	id := req.ID()
	if text, ok := id.StringValue(); ok {
		id = jsonrpc2.NewStringID(strings.Clone(text))
	}
	s.running.Store(id, cancel)
	defer s.running.Delete(id)
	jsonrpc2.Async(ctx)
	return r.handle(&call{view: v, ctx: own, server: s}, req.Params())
}

func (s *server) cancelRequest(params *protocol.CancelParams) {
	var id jsonrpc2.ID
	switch given := params.ID.(type) {
	case protocol.Integer:
		id = jsonrpc2.NewNumberID(int64(given))
	case protocol.String:
		id = jsonrpc2.NewStringID(string(given))
	}
	if cancel, ok := s.running.Load(id); ok {
		cancel.(context.CancelFunc)()
	}
}

// update replaces the view by a changed copy, and has it checked.
func (s *server) update(change func(*view)) { s.edit("", change) }

// edit is like update, for a change to the open file at a path, whose diagnostics come first.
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

// notify sends a notification. If that fails, the connection is ending anyway.
func (s *server) notify(method string, params any) { _ = s.conn.Notify(s.ctx, method, params) }

// ask sends a request whose answer does not matter, without waiting for it.
func (s *server) ask(method string, params any) {
	go func() { _, _ = s.conn.Call(s.ctx, method, params, nil) }()
}
