package server

import (
	"go.lsp.dev/protocol"

	"hcl-ls/analysis/rename"
)

func offerRename(offered *protocol.ServerCapabilities, c *client) {
	offered.RenameProvider = protocol.Boolean(true)
	if isTrue(orZero(c.text.Rename).PrepareSupport) {
		offered.RenameProvider = &protocol.RenameOptions{PrepareProvider: new(true)}
	}
}

func (c *call) prepareRename(params *protocol.PrepareRenameParams) (any, error) {
	at, ok := c.cursor(params.TextDocumentPositionParams)
	if !ok {
		return nil, nil
	}
	name, err := rename.Prepare(c.snapshot, at.File, at.Start)
	if err != nil {
		return nil, c.notRenamed(err)
	}
	return new(c.rangeOf(name)), nil
}

func (c *call) rename(params *protocol.RenameParams) (any, error) {
	at, ok := c.cursor(params.TextDocumentPositionParams)
	if !ok {
		return nil, nil
	}
	edits, err := rename.Edits(c.ctx, c.snapshot, at.File, at.Start, params.NewName)
	if err != nil {
		return nil, c.notRenamed(err)
	}
	return c.workspaceEdit(edits), nil
}

// notRenamed returns the error for a rename that failed because of reason, or that was cancelled.
func (c *call) notRenamed(reason error) error {
	if err := c.ctx.Err(); err != nil {
		return err
	}
	return refusal("Can't rename: " + reason.Error() + ".")
}
