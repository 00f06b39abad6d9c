package server

import (
	"go.lsp.dev/protocol"

	"hcl-ls/hover"
)

func offerInlayHints(offered *protocol.ServerCapabilities, _ *client) {
	offered.InlayHintProvider = protocol.Boolean(true)
}

func (c *call) inlayHints(params *protocol.InlayHintParams) (any, error) {
	in, ok := c.span(params.TextDocument.URI, params.Range)
	wanted := c.settings.InlayHints
	shown := [...]bool{hover.ValueHint: wanted.Values, hover.ApplyHint: wanted.AfterApply, hover.InstancesHint: wanted.Instances}
	if !ok || shown == [len(shown)]bool{} {
		return nil, nil
	}
	hints, err := hover.Hints(c.ctx, c.snapshot, in)
	out := make([]protocol.InlayHint, 0, len(hints))
	padded := new(true)
	for _, hint := range hints {
		if shown[hint.Kind] {
			out = append(out, protocol.InlayHint{Position: c.position(in.File, hint.Offset), Label: protocol.String(hint.Text), PaddingLeft: padded})
		}
	}
	return out, err
}
