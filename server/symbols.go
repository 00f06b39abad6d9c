package server

import (
	"path/filepath"

	"go.lsp.dev/protocol"

	"hcl-ls/analysis/ide"
	"hcl-ls/analysis/scope"
)

func offerSymbols(offered *protocol.ServerCapabilities, _ *client) {
	offered.DocumentSymbolProvider = protocol.Boolean(true)
	offered.WorkspaceSymbolProvider = protocol.Boolean(true)
}

// symbolKinds are all from the protocol's first version, which a client need not declare.
var symbolKinds = [...]protocol.SymbolKind{
	scope.Type:      protocol.SymbolKindClass,
	scope.Struct:    protocol.SymbolKindField,
	scope.Namespace: protocol.SymbolKindModule,
	scope.Parameter: protocol.SymbolKindVariable,
	scope.Variable:  protocol.SymbolKindConstant,
	scope.Property:  protocol.SymbolKindProperty,
}

func (c *call) documentSymbols(params *protocol.DocumentSymbolParams) (any, error) {
	file := c.file(params.TextDocument.URI)
	if file == nil {
		return nil, nil
	}
	outline := ide.Outline(file)
	if isTrue(orZero(c.client.text.DocumentSymbol).HierarchicalDocumentSymbolSupport) {
		return c.symbolTree(outline), nil
	}
	return c.appendSymbols([]protocol.SymbolInformation{}, outline, nil), nil
}

func (v *view) symbolTree(symbols []ide.Symbol) []protocol.DocumentSymbol {
	out := make([]protocol.DocumentSymbol, len(symbols))
	for i, s := range symbols {
		out[i] = protocol.DocumentSymbol{Name: s.Title, Kind: symbolKinds[s.Class], SelectionRange: v.rangeOf(s.Name), Range: v.rangeOf(s.Whole)}
		if len(s.Children) > 0 {
			out[i].Children = v.symbolTree(s.Children)
		}
	}
	return out
}

// appendSymbols appends symbols and all under them to out. container is the title of their parent, or nil at the top.
func (v *view) appendSymbols(out []protocol.SymbolInformation, symbols []ide.Symbol, container *string) []protocol.SymbolInformation {
	for _, s := range symbols {
		out = append(out, v.symbol(s, container))
		out = v.appendSymbols(out, s.Children, new(s.Title))
	}
	return out
}

func (v *view) symbol(s ide.Symbol, container *string) protocol.SymbolInformation {
	base := protocol.BaseSymbolInformation{Name: s.Title, Kind: symbolKinds[s.Class], ContainerName: container}
	return protocol.SymbolInformation{BaseSymbolInformation: base, Location: v.location(s.Whole)}
}

func (c *call) workspaceSymbols(params *protocol.WorkspaceSymbolParams) (any, error) {
	symbols, err := ide.Search(c.ctx, c.snapshot, params.Query)
	return convertEach(symbols, func(s ide.Symbol) protocol.SymbolInformation {
		dir := s.Name.File.Dir()
		if relative, err := filepath.Rel(filepath.Dir(c.snapshot.Folder(dir)), dir); err == nil {
			dir = filepath.ToSlash(relative)
		}
		return c.symbol(s, &dir)
	}), err
}
