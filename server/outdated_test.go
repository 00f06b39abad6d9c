package server

import (
	"errors"
	"testing"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// endlessMethod is a request that runs until it is stopped. It tells endlessStarted when it has begun.
const endlessMethod = "test/endless"

var endlessStarted = make(chan struct{})

func init() {
	outdatedByEdit[endlessMethod] = true
	featureOf[endlessMethod] = feature{requests: handlers{endlessMethod: func(c *call, params []byte) (any, error) {
		endlessStarted <- struct{}{}
		<-c.ctx.Done()
		return params, c.ctx.Err()
	}}}
}

func TestEditEndsOutdatedRequest(t *testing.T) {
	e := start(t, keyExample, "", nil)
	e.open("main.tf")
	params := obj{"textDocument": e.document("main.tf")}
	answered := make(chan error)
	go func() { answered <- e.try(endlessMethod, params, nil) }()
	<-endlessStarted
	e.replace("main.tf", "resource", "# typed\nresource")
	err := <-answered
	if failure, ok := errors.AsType[*jsonrpc2.Error](err); !ok || failure.Code != jsonrpc2.Code(protocol.LSPErrorCodesContentModified) {
		t.Errorf("the request ended with %v", err)
	}
}
