package server

import (
	"encoding/json"
	"slices"

	"go.lsp.dev/protocol"

	"hcl-ls/analysis/advice"
	"hcl-ls/analysis/syntax"
)

// client is what the editor declared that it can do.
type client struct {
	// workspace and text are the declarations themselves. They are never nil, though their fields may be.
	workspace *protocol.WorkspaceClientCapabilities
	text      *protocol.TextDocumentClientCapabilities
	// experimental holds the flags of our own extensions.
	experimental map[string]any

	// advice has the names of its commands.
	advice advice.Wording

	// unit is what its columns count.
	unit syntax.Unit

	hoverMarkdown   bool
	documentChanges bool
	watchesFiles    bool
	showsProgress   bool

	// editsAfterInserting says that it applies an item's further edits to a line that already has the item, where their columns are wrong.
	editsAfterInserting bool

	// pulls says that it asks for diagnostics, and can be told to ask again.
	pulls bool
	// These say which optional parts of diagnostics it takes.
	takesRelated, takesTags, takesVersions bool
}

// isTrue reports whether an optional flag is present and true.
func isTrue(flag *bool) bool { return flag != nil && *flag }

// orZero returns p or, if p is nil, a pointer to a new zero value.
func orZero[T any](p *T) *T {
	if p == nil {
		return new(T)
	}
	return p
}

func newClient(declared *protocol.ClientCapabilities) *client {
	c := &client{workspace: orZero(declared.Workspace), text: orZero(declared.TextDocument)}
	_ = json.Unmarshal(declared.Experimental, &c.experimental)
	var named struct{ CommandNames map[string]string }
	_ = json.Unmarshal(declared.Experimental, &named)
	c.advice = advice.ForEditor(named.CommandNames)
	if slices.Contains(orZero(declared.General).PositionEncodings, protocol.PositionEncodingKindUTF8) {
		c.unit = syntax.Bytes
	}
	c.hoverMarkdown = slices.Contains(orZero(c.text.Hover).ContentFormat, protocol.MarkupKindMarkdown)
	c.documentChanges = isTrue(orZero(c.workspace.WorkspaceEdit).DocumentChanges)
	c.watchesFiles = isTrue(orZero(c.workspace.DidChangeWatchedFiles).DynamicRegistration)
	c.showsProgress = isTrue(orZero(declared.Window).WorkDoneProgress)
	c.pulls = c.text.Diagnostic != nil && isTrue(orZero(c.workspace.Diagnostics).RefreshSupport)
	published := orZero(c.text.PublishDiagnostics)
	c.takesVersions = isTrue(published.VersionSupport)
	pulled := orZero(c.text.Diagnostic)
	for _, shown := range []protocol.DiagnosticsCapabilities{published.DiagnosticsCapabilities, pulled.DiagnosticsCapabilities} {
		c.takesRelated = c.takesRelated || isTrue(shown.RelatedInformation)
		c.takesTags = c.takesTags || len(shown.TagSupport.ValueSet) > 0
	}
	return c
}

// declares reports whether the client has set one of our experimental flags.
func (c *client) declares(flag string) bool { return c.experimental[flag] == true }
