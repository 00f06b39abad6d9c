package server

import (
	"slices"

	"go.lsp.dev/protocol"

	"hcl-ls/analysis/ide"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
)

// tokenTypes are all among the protocol's own, so every theme has colours for them.
var tokenTypes = [...]string{
	scope.Keyword:   "keyword",
	scope.Type:      "type",
	scope.Struct:    "struct",
	scope.Namespace: "namespace",
	scope.Parameter: "parameter",
	scope.Variable:  "variable",
	scope.Property:  "property",
	scope.Function:  "function",
	scope.Number:    "number",
	scope.String:    "string",
}

// The bits of tokenModifiers.
const (
	declarationBit = 1 << iota
	applyBit
)

// tokenModifiers holds one of our own. Clients list only the protocol's, and learn others from the legend.
var tokenModifiers = []string{"declaration", "apply"}

func offerTokens(offered *protocol.ServerCapabilities, _ *client) {
	offered.SemanticTokensProvider = &protocol.SemanticTokensOptions{
		Legend: protocol.SemanticTokensLegend{TokenTypes: tokenTypes[:], TokenModifiers: tokenModifiers},
		Full:   protocol.Boolean(true), Range: protocol.Boolean(true),
	}
}

func (c *call) fileTokens(params *protocol.SemanticTokensParams) (any, error) {
	file := c.file(params.TextDocument.URI)
	if file == nil {
		return nil, nil
	}
	return c.tokens(file.Span(0, len(file.Text)))
}

func (c *call) rangeTokens(params *protocol.SemanticTokensRangeParams) (any, error) {
	within, ok := c.span(params.TextDocument.URI, params.Range)
	if !ok {
		return nil, nil
	}
	return c.tokens(within)
}

// tokens gives five numbers for each token: its line and column, counted from the token before; its width, type and modifiers.
func (c *call) tokens(within syntax.Span) (any, error) {
	tokens, err := ide.Tokens(c.ctx, c.snapshot, within)
	if err != nil {
		return nil, err
	}
	var wanted [len(tokenTypes)]bool
	for class, name := range tokenTypes {
		declared := c.client.text.SemanticTokens.TokenTypes
		wanted[class] = len(declared) == 0 || slices.Contains(declared, name)
	}
	file := within.File
	data := make([]uint32, 0, 5*len(tokens))
	var last protocol.Position
	for _, token := range tokens {
		if !wanted[token.Class] {
			continue
		}
		at := c.position(file, token.Start)
		if at.Line != last.Line {
			last.Character = 0
		}
		var modifiers uint32
		if token.Declares {
			modifiers |= declarationBit
		}
		if token.Apply {
			modifiers |= applyBit
		}
		width := syntax.Width(file.Text[token.Start:token.End], c.client.unit)
		data = append(data, at.Line-last.Line, at.Character-last.Character, uint32(width), uint32(token.Class), modifiers)
		last = at
	}
	return &protocol.SemanticTokens{Data: data}, nil
}
