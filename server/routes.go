package server

import (
	"context"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// feature is a group of requests. Each file that answers some registers one in its init function.
type feature struct {
	requests map[string]handler
	// offer adds the feature's capabilities, as far as the client can use them.
	offer func(*protocol.ServerCapabilities, *client)
	// everyday says that other Terraform servers have it too, so the companion setting turns it off.
	everyday bool
}

type handler func(c *call, params []byte) (any, error)

// call is one request, with the view of the moment when it arrived.
type call struct {
	*view
	ctx    context.Context
	server *server
}

type request struct {
	handle   handler
	everyday bool
}

var (
	features []feature
	requests = map[string]request{}
)

func register(f feature) {
	features = append(features, f)
	for method, handle := range f.requests {
		requests[method] = request{handle, f.everyday}
	}
}

// route makes a handler of a method that takes decoded parameters. It returns a nil interface for null.
func route[P any](handle func(*call, *P) (any, error)) handler {
	return func(c *call, params []byte) (any, error) {
		p, err := decode[P](params)
		if err != nil {
			return nil, err
		}
		return handle(c, p)
	}
}

func decode[P any](params []byte) (*P, error) {
	var p P
	if err := protocol.Unmarshal(params, &p); err != nil {
		// The error may quote the user's text.
		return nil, jsonrpc2.ErrInvalidParams
	}
	return &p, nil
}

// on makes the handler of a notification.
func on[P any](apply func(*server, *P)) func(*server, []byte) error {
	return func(s *server, params []byte) error {
		p, err := decode[P](params)
		if err == nil {
			apply(s, p)
		}
		return err
	}
}

var notifications = map[string]func(*server, []byte) error{
	protocol.MethodInitialized:                        on((*server).initialized),
	protocol.MethodCancelRequest:                      on((*server).cancelRequest),
	protocol.MethodTextDocumentDidOpen:                on((*server).didOpen),
	protocol.MethodTextDocumentDidChange:              (*server).didChange,
	protocol.MethodTextDocumentDidSave:                on((*server).didSave),
	protocol.MethodTextDocumentDidClose:               on((*server).didClose),
	protocol.MethodWorkspaceDidChangeWatchedFiles:     on((*server).didChangeWatchedFiles),
	protocol.MethodWorkspaceDidChangeWorkspaceFolders: on((*server).didChangeFolders),
	protocol.MethodWorkspaceDidChangeConfiguration:    on((*server).didChangeConfiguration),
}

// refusal is the error of a request that is understood, and can't be done.
func refusal(message string) error {
	return jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), message)
}
