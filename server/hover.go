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

// hoverFormat returns how to render a card that is shown in the file from.
func (v *view) hoverFormat(from *syntax.File) hover.Format {
	return hover.Format{
		Markdown: v.client.hoverMarkdown,
		NoDocs:   v.settings.Companion,
		Place:    func(at syntax.Span) (text, link string) { return v.linkTo(at, from) },
	}
}

// linkTo names the line of at for a reader of the file from: "main.tf:3" in the
// same directory, and "modules/vpc/main.tf:3", from the workspace folder, in another.
func (v *view) linkTo(at syntax.Span, from *syntax.File) (text, link string) {
	name := filepath.Base(at.File.Path)
	if at.File.Dir() != from.Dir() {
		if relative, err := filepath.Rel(v.snapshot.Folder(from.Dir()), at.File.Path); err == nil {
			name = filepath.ToSlash(relative)
		}
	}
	line := at.File.Position(at.Start, syntax.Bytes).Line + 1
	text = fmt.Sprintf("%s:%d", name, line)
	if v.client.declares("noHoverLinks") {
		return text, ""
	}
	return text, fmt.Sprintf("%s#L%d", v.uriOf(at.File.Path), line)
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
	content := &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: card.Render(c.hoverFormat(at.File))}
	if content.Value == "" {
		return nil, nil
	}
	if c.client.hoverMarkdown {
		content.Kind = protocol.MarkupKindMarkdown
	}
	return &protocol.Hover{Contents: content, Range: new(c.rangeOf(card.At))}, nil
}
