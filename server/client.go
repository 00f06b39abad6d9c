package server

import (
	"encoding/json"
	"slices"

	"go.lsp.dev/protocol"

	"hcl-ls/analysis/syntax"
)

// client is what the editor declared that it can do.
type client struct {
	// workspace and text are the declarations themselves. They are never nil, though their fields may be.
	workspace *protocol.WorkspaceClientCapabilities
	text      *protocol.TextDocumentClientCapabilities
	// experimental holds the flags of our own extensions.
	experimental map[string]any

	unit                           syntax.Unit
	hoverMarkdown, documentChanges bool
	watchesFiles, showsProgress    bool
	related, tags, versions        bool
	// pulls says that it asks for diagnostics, and can be told to ask again.
	pulls bool
}

func yes(flag *bool) bool { return flag != nil && *flag }

// or returns what a pointer points at, or an empty value.
func or[T any](p *T) *T {
	if p == nil {
		return new(T)
	}
	return p
}

func newClient(declared *protocol.ClientCapabilities) *client {
	c := &client{workspace: or(declared.Workspace), text: or(declared.TextDocument)}
	_ = json.Unmarshal(declared.Experimental, &c.experimental)
	if slices.Contains(or(declared.General).PositionEncodings, protocol.PositionEncodingKindUTF8) {
		c.unit = syntax.Bytes
	}
	c.hoverMarkdown = slices.Contains(or(c.text.Hover).ContentFormat, protocol.MarkupKindMarkdown)
	c.documentChanges = yes(or(c.workspace.WorkspaceEdit).DocumentChanges)
	c.watchesFiles = yes(or(c.workspace.DidChangeWatchedFiles).DynamicRegistration)
	c.showsProgress = yes(or(declared.Window).WorkDoneProgress)
	c.pulls = c.text.Diagnostic != nil && yes(or(c.workspace.Diagnostics).RefreshSupport)
	published := or(c.text.PublishDiagnostics)
	c.versions = yes(published.VersionSupport)
	for _, shown := range []protocol.DiagnosticsCapabilities{published.DiagnosticsCapabilities, or(c.text.Diagnostic).DiagnosticsCapabilities} {
		c.related, c.tags = c.related || yes(shown.RelatedInformation), c.tags || len(shown.TagSupport.ValueSet) > 0
	}
	return c
}

// declares reports whether the client has set one of our experimental flags.
func (c *client) declares(flag string) bool { return c.experimental[flag] == true }
