package server

import (
	"go.lsp.dev/protocol"

	"hcl-ls/analysis/ide"
	"hcl-ls/analysis/syntax"
)

func offerFormatting(offered *protocol.ServerCapabilities, _ *client) {
	offered.DocumentFormattingProvider = protocol.Boolean(true)
	offered.DocumentRangeFormattingProvider = protocol.Boolean(true)
}

// formatFile ignores the client's tab size: terraform fmt has one layout.
func (c *call) formatFile(params *protocol.DocumentFormattingParams) (any, error) {
	file := c.file(params.TextDocument.URI)
	if file == nil {
		return nil, nil
	}
	return c.layOut(file.Span(0, len(file.Text))), nil
}

func (c *call) formatRange(params *protocol.DocumentRangeFormattingParams) (any, error) {
	within, ok := c.span(params.TextDocument.URI, params.Range)
	if !ok {
		return nil, nil
	}
	return c.layOut(within), nil
}

func (v *view) layOut(within syntax.Span) []protocol.TextEdit {
	if v.snapshot.Downloaded(within.File.Path) {
		return nil
	}
	return convertEach(ide.Format(within), v.textEdit)
}
