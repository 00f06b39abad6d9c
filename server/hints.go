package server

import (
	"go.lsp.dev/protocol"

	"hcl-ls/hover"
)

func offerInlayHints(offered *protocol.ServerCapabilities, _ *client) {
	offered.InlayHintProvider = protocol.Boolean(true)
}

func (c *call) inlayHints(params *protocol.InlayHintParams) (any, error) {
	within, ok := c.span(params.TextDocument.URI, params.Range)
	wanted := c.settings.InlayHints
	if !ok || wanted == (hintSettings{}) {
		return nil, nil
	}
	shown := [...]bool{hover.ValueHint: wanted.Values, hover.ApplyHint: wanted.AfterApply, hover.InstancesHint: wanted.Instances}
	hints, err := hover.Hints(c.ctx, c.snapshot, within)
	out := make([]protocol.InlayHint, 0, len(hints))
	padded := new(true)
	for _, hint := range hints {
		if shown[hint.Kind] {
			out = append(out, protocol.InlayHint{
				Position:    c.position(within.File, hint.Offset),
				Label:       protocol.String(hint.Text),
				PaddingLeft: padded,
			})
		}
	}
	return out, err
}
