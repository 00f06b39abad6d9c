package server

import (
	"go.lsp.dev/protocol"

	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/ide"
	"hcl-ls/analysis/syntax"
)

func init() {
	register(feature{
		everyday: true,
		// The client's tab size is not used: terraform fmt has one layout.
		requests: map[string]handler{
			protocol.MethodTextDocumentFormatting: route(func(c *call, params *protocol.DocumentFormattingParams) (any, error) {
				if file := c.file(params.TextDocument.URI); file != nil {
					return c.layOut(file.Span(0, len(file.Text))), nil
				}
				return nil, nil
			}),
			protocol.MethodTextDocumentRangeFormatting: route(func(c *call, params *protocol.DocumentRangeFormattingParams) (any, error) {
				if within, ok := c.span(params.TextDocument.URI, params.Range); ok {
					return c.layOut(within), nil
				}
				return nil, nil
			}),
		},
		offer: func(offered *protocol.ServerCapabilities, _ *client) {
			offered.DocumentFormattingProvider, offered.DocumentRangeFormattingProvider = protocol.Boolean(true), protocol.Boolean(true)
		},
	})
}

func (v *view) layOut(within syntax.Span) []protocol.TextEdit {
	return convert(v, ide.Format(within), func(v *view, e edit.Edit) protocol.TextEdit {
		return protocol.TextEdit{Range: v.rangeOf(e.At), NewText: e.Text}
	})
}
