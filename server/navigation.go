package server

import (
	"encoding/json"
	"fmt"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"hcl-ls/analysis/ide"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/value"
)

// showReferences is a command of the client. It takes a URI and a position.
const showReferences = "hcl-ls.showReferences"

func offerNavigation(offered *protocol.ServerCapabilities, c *client) {
	offered.DefinitionProvider = protocol.Boolean(true)
	offered.DeclarationProvider = protocol.Boolean(true)
	offered.ReferencesProvider = protocol.Boolean(true)
	offered.DocumentHighlightProvider = protocol.Boolean(true)
	offered.DocumentLinkProvider = &protocol.DocumentLinkOptions{}
	if c.showsReferences() {
		offered.CodeLensProvider = &protocol.CodeLensOptions{}
	}
}

func (c *call) definition(params *protocol.DefinitionParams) (any, error) {
	return c.targets(params.TextDocumentPositionParams, orZero(c.client.text.Definition).LinkSupport), nil
}

func (c *call) declaration(params *protocol.DeclarationParams) (any, error) {
	return c.targets(params.TextDocumentPositionParams, orZero(c.client.text.Declaration).LinkSupport), nil
}

func (c *client) showsReferences() bool { return c.declares("showReferencesCommand") }

// targets returns where the name at a position is declared: as links if the client has linkSupport, or else as locations.
func (c *call) targets(params protocol.TextDocumentPositionParams, linkSupport *bool) any {
	at, ok := c.cursor(params)
	if !ok {
		return nil
	}
	origin, targets := ide.Definition(c.snapshot, at.File, at.Start)
	if len(targets) == 0 {
		return nil
	}
	if !isTrue(linkSupport) {
		return convertEach(targets, func(t scope.Target) protocol.Location { return c.location(t.Name) })
	}
	from := c.rangeOf(origin)
	return convertEach(targets, func(t scope.Target) protocol.LocationLink {
		name := c.location(t.Name)
		return protocol.LocationLink{
			OriginSelectionRange: &from,
			TargetURI:            name.URI,
			TargetRange:          c.rangeOf(t.Whole),
			TargetSelectionRange: name.Range,
		}
	})
}

func (c *call) references(params *protocol.ReferenceParams) (any, error) {
	at, ok := c.cursor(params.TextDocumentPositionParams)
	if !ok {
		return nil, nil
	}
	found, err := ide.References(c.ctx, c.snapshot, at.File, at.Start)
	if !params.Context.IncludeDeclaration {
		found = slices.DeleteFunc(found, func(ref ide.Reference) bool { return ref.Declares })
	}
	return convertEach(found, func(ref ide.Reference) protocol.Location { return c.location(ref.Span) }), err
}

func (c *call) highlights(params *protocol.DocumentHighlightParams) (any, error) {
	at, ok := c.cursor(params.TextDocumentPositionParams)
	if !ok {
		return nil, nil
	}
	found, err := ide.Highlights(c.ctx, c.snapshot, at.File, at.Start)
	return convertEach(found, func(ref ide.Reference) protocol.DocumentHighlight {
		kind := protocol.DocumentHighlightKindRead
		if ref.Declares || ref.Sets {
			kind = protocol.DocumentHighlightKindWrite
		}
		return protocol.DocumentHighlight{Range: c.rangeOf(ref.Span), Kind: kind}
	}), err
}

func (c *call) links(params *protocol.DocumentLinkParams) (any, error) {
	file := c.file(params.TextDocument.URI)
	if file == nil {
		return nil, nil
	}
	return convertEach(ide.Links(c.snapshot, file), func(link ide.Link) protocol.DocumentLink {
		target := uri.URI(link.URL)
		if link.Path != "" {
			target = c.uriOf(link.Path)
		}
		return protocol.DocumentLink{Range: c.rangeOf(link.Span), Target: &target}
	}), nil
}

func (c *call) lenses(params *protocol.CodeLensParams) (any, error) {
	file := c.file(params.TextDocument.URI)
	if file == nil || !c.client.showsReferences() {
		return nil, nil
	}
	lenses, err := ide.Lenses(c.ctx, c.snapshot, file)
	if err != nil {
		return nil, err
	}
	document, err := json.Marshal(string(c.uriOf(file.Path)))
	return convertEach(lenses, func(lens ide.Lens) protocol.CodeLens {
		at := c.rangeOf(lens.Name)
		position := fmt.Appendf(nil, `{"line":%d,"character":%d}`, at.Start.Line, at.Start.Character)
		return protocol.CodeLens{Range: at, Command: protocol.Command{
			Title: value.Count(lens.Count, "reference"), Command: showReferences, Arguments: []protocol.LSPAny{document, position},
		}}
	}), err
}
