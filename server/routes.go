package server

import (
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// features routes every request but initialize and shutdown. To answer another, add its row here.
var features = []feature{
	{offer: offerPulls, requests: handlers{
		protocol.MethodTextDocumentDiagnostic: onRequest((*call).pullDocument),
		protocol.MethodWorkspaceDiagnostic:    onRequest((*call).pullWorkspace),
	}},
	{offer: offerActions, requests: handlers{
		protocol.MethodTextDocumentCodeAction: onRequest((*call).codeActions),
	}},
	{offer: offerCommands, requests: handlers{
		protocol.MethodWorkspaceExecuteCommand: onRequest((*call).executeCommand),
	}},
	{offer: offerHover, requests: handlers{
		protocol.MethodTextDocumentHover: onRequest((*call).hover),
	}},
	{offer: offerInlayHints, requests: handlers{
		protocol.MethodTextDocumentInlayHint: onRequest((*call).inlayHints),
	}},
	{offer: offerCompletion, everyday: true, requests: handlers{
		protocol.MethodTextDocumentCompletion: onRequest((*call).completion),
		protocol.MethodCompletionItemResolve:  onRequest((*call).resolveCompletion),
	}},
	{offer: offerSignatureHelp, everyday: true, requests: handlers{
		protocol.MethodTextDocumentSignatureHelp: onRequest((*call).signatureHelp),
	}},
	{offer: offerNavigation, everyday: true, requests: handlers{
		protocol.MethodTextDocumentDefinition:        onRequest((*call).definition),
		protocol.MethodTextDocumentDeclaration:       onRequest((*call).declaration),
		protocol.MethodTextDocumentReferences:        onRequest((*call).references),
		protocol.MethodTextDocumentDocumentHighlight: onRequest((*call).highlights),
		protocol.MethodTextDocumentDocumentLink:      onRequest((*call).links),
		protocol.MethodTextDocumentCodeLens:          onRequest((*call).lenses),
	}},
	{offer: offerRename, everyday: true, requests: handlers{
		protocol.MethodTextDocumentPrepareRename: onRequest((*call).prepareRename),
		protocol.MethodTextDocumentRename:        onRequest((*call).rename),
	}},
	{offer: offerSymbols, everyday: true, requests: handlers{
		protocol.MethodTextDocumentDocumentSymbol: onRequest((*call).documentSymbols),
		protocol.MethodWorkspaceSymbol:            onRequest((*call).workspaceSymbols),
	}},
	{offer: offerRanges, everyday: true, requests: handlers{
		protocol.MethodTextDocumentFoldingRange:   onRequest((*call).folds),
		protocol.MethodTextDocumentSelectionRange: onRequest((*call).selections),
	}},
	{offer: offerTokens, everyday: true, requests: handlers{
		protocol.MethodTextDocumentSemanticTokensFull:  onRequest((*call).fileTokens),
		protocol.MethodTextDocumentSemanticTokensRange: onRequest((*call).rangeTokens),
	}},
	{offer: offerFormatting, everyday: true, requests: handlers{
		protocol.MethodTextDocumentFormatting:      onRequest((*call).formatFile),
		protocol.MethodTextDocumentRangeFormatting: onRequest((*call).formatRange),
	}},
}

// notifications routes every notification but exit.
var notifications = map[string]func(*server, []byte) error{
	protocol.MethodInitialized:                        onNotification((*server).initialized),
	protocol.MethodCancelRequest:                      onNotification((*server).cancelRequest),
	protocol.MethodTextDocumentDidOpen:                onNotification((*server).didOpen),
	protocol.MethodTextDocumentDidChange:              (*server).didChange,
	protocol.MethodTextDocumentDidSave:                onNotification((*server).didSave),
	protocol.MethodTextDocumentDidClose:               onNotification((*server).didClose),
	protocol.MethodWorkspaceDidChangeWatchedFiles:     onNotification((*server).didChangeWatchedFiles),
	protocol.MethodWorkspaceDidChangeWorkspaceFolders: onNotification((*server).didChangeFolders),
	protocol.MethodWorkspaceDidChangeConfiguration:    onNotification((*server).didChangeConfiguration),
}

// feature is a group of requests that are offered together.
type feature struct {
	// offer adds the feature's capabilities, as far as the client can use them.
	offer func(*protocol.ServerCapabilities, *client)
	// everyday says that other Terraform servers have it too, so the companion setting turns it off.
	everyday bool
	requests handlers
}

// handlers gives the answer to each method. A nil result is sent as null.
type handlers map[string]func(c *call, params []byte) (any, error)

// featureOf gives the feature that answers a method.
var featureOf = indexByMethod(features)

func indexByMethod(features []feature) map[string]feature {
	index := map[string]feature{}
	for _, f := range features {
		for method := range f.requests {
			index[method] = f
		}
	}
	return index
}

// isOn reports whether the user's settings leave the feature on.
func (f feature) isOn(s *settings) bool { return !f.everyday || !s.Companion }

// onRequest returns a handler that decodes the parameters for answer.
func onRequest[P any](answer func(*call, *P) (any, error)) func(*call, []byte) (any, error) {
	return func(c *call, raw []byte) (any, error) {
		params, err := decode[P](raw)
		if err != nil {
			return nil, err
		}
		return answer(c, params)
	}
}

// onNotification returns a handler that decodes the parameters for apply.
func onNotification[P any](apply func(*server, *P)) func(*server, []byte) error {
	return func(s *server, raw []byte) error {
		params, err := decode[P](raw)
		if err != nil {
			return err
		}
		apply(s, params)
		return nil
	}
}

func decode[P any](raw []byte) (*P, error) {
	var params P
	if err := protocol.Unmarshal(raw, &params); err != nil {
		// The error may quote the user's text.
		return nil, jsonrpc2.ErrInvalidParams
	}
	return &params, nil
}
