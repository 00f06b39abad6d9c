package server

import (
	"fmt"
	"path/filepath"

	"go.lsp.dev/protocol"

	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/vfs"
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
		Advice:   v.client.advice,
		Place:    func(at syntax.Span) (text, link string) { return v.linkTo(at, from) },
	}
}

// nameFrom names the file at path for a reader of the file from, so that no two files have one name:
//
//	main.tf             # in the same directory
//	../main.tf          # in a directory above
//	modules/vpc/main.tf # in any other, from the workspace folder
func (v *view) nameFrom(from *syntax.File, path string) string {
	start := v.snapshot.Folder(from.Dir())
	if vfs.Within(filepath.Dir(path), from.Dir()) {
		start = from.Dir()
	}
	relative, err := filepath.Rel(start, path)
	if err != nil {
		return path
	}
	return filepath.ToSlash(relative)
}

// linkTo names the line of at for a reader of the file from, as in "main.tf:3".
func (v *view) linkTo(at syntax.Span, from *syntax.File) (text, link string) {
	name := v.nameFrom(from, at.File.Path)
	line := at.File.Position(at.Start, syntax.Bytes).Line + 1
	text = fmt.Sprintf("%s:%d", name, line)
	if v.client.declares("noHoverLinks") {
		return text, ""
	}
	return text, fmt.Sprintf("%s#L%d", v.uriOf(at.File.Path), line)
}

// saidAt returns what the diagnostics that the client has at a cursor say. It does not wait for any.
func (c *call) saidAt(cursor syntax.Span) hover.Above {
	p := c.server.publisher
	p.mu.Lock()
	found := orZero(p.reports[cursor.File.Path]).found
	p.mu.Unlock()
	var above hover.Above
	for _, d := range found {
		if d.At.File.Hash != cursor.File.Hash || !d.At.Overlaps(cursor) {
			continue
		}
		above.Assumes = append(above.Assumes, d.Assumes...)
		for _, related := range d.Related {
			above.Causes = append(above.Causes, related.At)
		}
	}
	return above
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
	format := c.hoverFormat(at.File)
	if c.client.declares("diagnosticsInHover") {
		format.Above = c.saidAt(at)
	}
	content := &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: card.Render(format)}
	if content.Value == "" {
		return nil, nil
	}
	if c.client.hoverMarkdown {
		content.Kind = protocol.MarkupKindMarkdown
	}
	return &protocol.Hover{Contents: content, Range: new(c.rangeOf(card.At))}, nil
}
