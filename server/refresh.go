package server

import (
	"go.lsp.dev/protocol"
)

// refresh tells the client to ask again for what may have changed without an edit of its own file.
func (p *publisher) refresh(v *view) {
	if v.client.declares("didEvaluateNotification") {
		p.server.notify("hcl-ls/didEvaluate", struct{}{})
	}
	settingsChanged := v.settings != p.settingsSeen
	onlyTyping := v.outsideChanges == p.outsideSeen && !settingsChanged
	// With one open file, the client asks by itself after each edit.
	if onlyTyping && len(v.documents) < 2 {
		return
	}
	p.outsideSeen = v.outsideChanges
	p.settingsSeen = v.settings

	declared := v.client.workspace
	refreshes := map[string]*bool{
		protocol.MethodWorkspaceInlayHintRefresh:      orZero(declared.InlayHint).RefreshSupport,
		protocol.MethodWorkspaceSemanticTokensRefresh: orZero(declared.SemanticTokens).RefreshSupport,
		protocol.MethodWorkspaceCodeLensRefresh:       orZero(declared.CodeLens).RefreshSupport,
	}
	for method, supported := range refreshes {
		if isTrue(supported) {
			p.server.ask(method, nil)
		}
	}
	if settingsChanged {
		p.server.warn(v.snapshot.OptionFault())
	}
}
