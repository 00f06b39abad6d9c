package server

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"hcl-ls/internal/bug"
)

// call is one request, with the view of the moment when it arrived.
type call struct {
	*view
	ctx    context.Context
	server *server
}

// guard keeps the connection open: jsonrpc2 closes it after a panic, or after any error from a notification.
func guard(handle jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, req *jsonrpc2.Request) (result any, err error) {
		// jsonrpc2 may have recycled req by the time that handle returns.
		isCall := req.IsCall()
		method := strings.Clone(req.Method())
		defer func() {
			if failure := recover(); failure != nil {
				_ = bug.Recovered(failure, "answering "+strconv.Quote(method))
				result = nil
				err = jsonrpc2.NewError(jsonrpc2.InternalError, "internal error; see the log")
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

// handle enforces the order of initialize, shutdown and exit, and passes on all other messages.
func (s *server) handle(ctx context.Context, req *jsonrpc2.Request) (any, error) {
	s.mu.Lock()
	v := s.view
	shutDown := s.shutDown
	s.mu.Unlock()
	method := req.Method()
	switch {
	case method == protocol.MethodExit && shutDown:
		s.exit(nil)
	case method == protocol.MethodExit:
		s.exit(ErrNoShutdown)
	case method == protocol.MethodInitialize && v == nil:
		return s.initialize(readGreeting(req.Params())), nil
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

// answer runs a request on the view v, while later messages are read.
func (s *server) answer(ctx context.Context, v *view, req *jsonrpc2.Request) (any, error) {
	f, ok := featureOf[req.Method()]
	handle := f.requests[req.Method()]
	switch {
	case !ok:
		return nil, jsonrpc2.ErrMethodNotFound
	case !f.isOn(v.settings):
		return nil, nil
	}
	// jsonrpc2 recycles a request's context, so one derived from it, as by its
	// CancelHandler, can crash the process after the handler has returned.
	own, cancel := context.WithCancelCause(s.ctx)
	defer cancel(nil)
	id := req.ID()
	if text, ok := id.StringValue(); ok {
		id = jsonrpc2.NewStringID(strings.Clone(text))
	}
	s.running.Store(id, &running{cancel: cancel, about: documentToOutdate(req)})
	defer s.running.Delete(id)
	jsonrpc2.Async(ctx)
	result, err := handle(&call{view: v, ctx: own, server: s}, req.Params())
	// A handler that is stopped may answer with a part, and no error.
	if cause := context.Cause(own); errors.Is(cause, errOutdated) {
		return nil, cause
	}
	return result, err
}

func (s *server) cancelRequest(params *protocol.CancelParams) {
	var id jsonrpc2.ID
	switch given := params.ID.(type) {
	case protocol.Integer:
		id = jsonrpc2.NewNumberID(int64(given))
	case protocol.String:
		id = jsonrpc2.NewStringID(string(given))
	}
	if r, ok := s.running.Load(id); ok {
		r.(*running).cancel(nil)
	}
}

// refusal is the error of a request that is understood, and can't be done.
func refusal(message string) error {
	return jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), message)
}
