package server

import (
	"go.lsp.dev/protocol"

	"hcl-ls/analysis/complete"
	"hcl-ls/analysis/syntax"
)

func offerSignatureHelp(offered *protocol.ServerCapabilities, _ *client) {
	offered.SignatureHelpProvider = &protocol.SignatureHelpOptions{TriggerCharacters: []string{"(", ","}}
}

func (c *call) signatureHelp(params *protocol.SignatureHelpParams) (any, error) {
	at, ok := c.cursor(params.TextDocumentPositionParams)
	if !ok {
		return nil, nil
	}
	signature := complete.SignatureAt(c.snapshot, at.File, at.Start)
	if signature == nil {
		return nil, nil
	}
	// A bare string is plain text.
	out := protocol.SignatureInformation{Label: signature.Label, Documentation: protocol.String(signature.Doc)}
	declared := orZero(orZero(c.client.text.SignatureHelp).SignatureInformation)
	takesOffsets := isTrue(orZero(declared.ParameterInformation).LabelOffsetSupport)
	column := func(offset int) uint32 { return uint32(syntax.Width(signature.Label[:offset], syntax.UTF16)) }
	for _, p := range signature.Parameters {
		parameter := protocol.ParameterInformation{Label: protocol.String(signature.Label[p.Start:p.End])}
		if takesOffsets {
			parameter.Label = protocol.ParameterInformationLabelTuple{column(p.Start), column(p.End)}
		}
		out.Parameters = append(out.Parameters, parameter)
	}
	return &protocol.SignatureHelp{
		Signatures:      []protocol.SignatureInformation{out},
		ActiveParameter: protocol.NewNullable(uint32(signature.Active)),
	}, nil
}
