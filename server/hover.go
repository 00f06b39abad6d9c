package server

import (
	"fmt"
	"path/filepath"

	"go.lsp.dev/protocol"

	"hcl-ls/analysis/syntax"
	"hcl-ls/hover"
)

func offerHover(offered *protocol.ServerCapabilities, _ *client) {
	offered.HoverProvider = protocol.Boolean(true)
}

// format returns how to render a card for a file. Places are named from that file's directory.
func (v *view) format(from *syntax.File) hover.Format {
	return hover.Format{Markdown: v.client.hoverMarkdown, NoDocs: v.settings.Companion, Place: func(at syntax.Span) (text, link string) {
		name, line := filepath.Base(at.File.Path), at.File.Position(at.Start, syntax.Bytes).Line+1
		if at.File.Dir() != from.Dir() {
			if relative, err := filepath.Rel(v.snapshot.Folder(from.Dir()), at.File.Path); err == nil {
				name = filepath.ToSlash(relative)
			}
		}
		if text = fmt.Sprintf("%s:%d", name, line); v.client.declares("noHoverLinks") {
			return text, ""
		}
		return text, fmt.Sprintf("%s#L%d", v.uriOf(at.File.Path), line)
	}}
}

func (c *call) hover(params *protocol.HoverParams) (any, error) {
	at, ok := c.cursor(params.TextDocumentPositionParams)
	if !ok {
		return nil, nil
	}
	card, err := hover.At(c.ctx, c.snapshot, at)
	if card == nil {
		return nil, err
	}
	content := &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: card.Render(c.format(at.File))}
	if content.Value == "" {
		return nil, nil
	}
	if c.client.hoverMarkdown {
		content.Kind = protocol.MarkupKindMarkdown
	}
	return &protocol.Hover{Contents: content, Range: new(c.rangeOf(card.At))}, nil
}
