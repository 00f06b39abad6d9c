package server

import (
	"slices"

	"go.lsp.dev/protocol"

	"hcl-ls/analysis/ide"
)

func offerRanges(offered *protocol.ServerCapabilities, _ *client) {
	offered.FoldingRangeProvider = protocol.Boolean(true)
	offered.SelectionRangeProvider = protocol.Boolean(true)
}

func (c *call) folds(params *protocol.FoldingRangeParams) (any, error) {
	file := c.file(params.TextDocument.URI)
	if file == nil {
		return nil, nil
	}
	declared := orZero(c.client.text.FoldingRange)
	kinds := orZero(declared.FoldingRangeKind).ValueSet
	takesComments := len(kinds) == 0 || slices.Contains(kinds, protocol.FoldingRangeKindComment)
	out := []protocol.FoldingRange{}
	for _, fold := range ide.Folds(file) {
		at := c.rangeOf(file.Span(fold.Start, fold.End))
		next := protocol.FoldingRange{StartLine: at.Start.Line, EndLine: at.End.Line}
		if fold.Comment && takesComments {
			next.Kind = protocol.FoldingRangeKindComment
		}
		if isTrue(declared.LineFoldingOnly) {
			// The closing bracket stays in view, and a line starts only its outermost fold.
			if !fold.Comment {
				next.EndLine--
			}
			lineIsTaken := len(out) > 0 && out[len(out)-1].StartLine == next.StartLine
			if next.EndLine <= next.StartLine || lineIsTaken {
				continue
			}
		} else {
			next.StartCharacter = new(at.Start.Character)
			next.EndCharacter = new(at.End.Character)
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
	return convertEach(params.Positions, func(at protocol.Position) *protocol.SelectionRange {
		var outer *protocol.SelectionRange
		for _, span := range slices.Backward(ide.Selections(file, c.offset(file, at))) {
			outer = &protocol.SelectionRange{Range: c.rangeOf(span), Parent: outer}
		}
		return outer
	}), nil
}
