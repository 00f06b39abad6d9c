package server

import (
	"context"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// running is a request that is being answered.
type running struct {
	cancel context.CancelCauseFunc
	// about is the document whose next edit makes the answer useless, or empty.
	about uri.URI
}

// outdatedByEdit holds the requests that evaluate, and whose answer an editor throws away once the user has typed on.
// Completion is not among them, since editors filter its answer by the later keys.
var outdatedByEdit = map[string]bool{
	protocol.MethodTextDocumentHover:               true,
	protocol.MethodTextDocumentInlayHint:           true,
	protocol.MethodTextDocumentCodeAction:          true,
	protocol.MethodTextDocumentSemanticTokensFull:  true,
	protocol.MethodTextDocumentSemanticTokensRange: true,
}

var errOutdated = jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesContentModified), "the document has changed")

// documentToOutdate returns the document whose next edit makes the answer to a request useless, or "".
func documentToOutdate(req *jsonrpc2.Request) uri.URI {
	if !outdatedByEdit[req.Method()] {
		return ""
	}
	params, err := decode[protocol.DocumentSymbolParams](req.Params())
	if err != nil {
		return ""
	}
	return params.TextDocument.URI
}

// outdatedGrace is how long a request may go on after an edit has outdated it. Nearly all end by themselves in that time.
const outdatedGrace = 50 * time.Millisecond

// outdateRequests ends the requests that an edit of a document has made useless, since not every client cancels them.
func (s *server) outdateRequests(document uri.URI) {
	for _, entry := range s.running.Range {
		if r := entry.(*running); r.about == document {
			time.AfterFunc(outdatedGrace, func() { r.cancel(errOutdated) })
		}
	}
}
