package server

import (
	"slices"

	"go.lsp.dev/protocol"

	"hcl-ls/analysis/ide"
)

func offerRanges(offered *protocol.ServerCapabilities, _ *client) {
	offered.FoldingRangeProvider, offered.SelectionRangeProvider = protocol.Boolean(true), protocol.Boolean(true)
}

func (c *call) folds(params *protocol.FoldingRangeParams) (any, error) {
	file := c.file(params.TextDocument.URI)
	if file == nil {
		return nil, nil
	}
	declared, r := or(c.client.text.FoldingRange), c.view
	kinds := or(declared.FoldingRangeKind).ValueSet
	out := []protocol.FoldingRange{}
	for _, fold := range ide.Folds(file) {
		at := r.rangeOf(file.Span(fold.Start, fold.End))
		next := protocol.FoldingRange{StartLine: at.Start.Line, EndLine: at.End.Line}
		if fold.Comment && (len(kinds) == 0 || slices.Contains(kinds, protocol.FoldingRangeKindComment)) {
			next.Kind = protocol.FoldingRangeKindComment
		}
		if !yes(declared.LineFoldingOnly) {
			next.StartCharacter, next.EndCharacter = new(at.Start.Character), new(at.End.Character)
		} else {
			// The closing bracket stays in view, and a line starts only its outermost fold.
			if !fold.Comment {
				next.EndLine--
			}
			if next.EndLine <= next.StartLine || len(out) > 0 && out[len(out)-1].StartLine == next.StartLine {
				continue
			}
		}
		if declared.RangeLimit != nil && len(out) >= int(*declared.RangeLimit) {
			break
		}
		out = append(out, next)
	}
	return out, nil
}

func (c *call) selections(params *protocol.SelectionRangeParams) (any, error) {
	file := c.file(params.TextDocument.URI)
	if file == nil {
		return nil, nil
	}
	return convert(c.view, params.Positions, func(v *view, at protocol.Position) *protocol.SelectionRange {
		var outer *protocol.SelectionRange
		for _, span := range slices.Backward(ide.Selections(file, c.offset(file, at))) {
			outer = &protocol.SelectionRange{Range: v.rangeOf(span), Parent: outer}
		}
		return outer
	}), nil
}
