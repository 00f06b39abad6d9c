package server

import (
	"go.lsp.dev/protocol"
)

// refresh tells the client to ask again for what may have changed without an edit of its own file.
func (p *publisher) refresh(v *view, diagnosticsStale bool) {
	w, s := v.client.workspace, p.server
	if diagnosticsStale {
		s.ask(protocol.MethodWorkspaceDiagnosticRefresh, nil)
	}
	if v.client.declares("didEvaluateNotification") {
		s.notify("hcl-ls/didEvaluate", struct{}{})
	}
	// With one open file, the client asks by itself after each edit.
	if v.outsideChanges == p.outsideSeen && v.settings == p.optionsOf && len(v.documents) < 2 {
		return
	}
	p.outsideSeen = v.outsideChanges
	for method, supported := range map[string]*bool{
		protocol.MethodWorkspaceInlayHintRefresh:      or(w.InlayHint).RefreshSupport,
		protocol.MethodWorkspaceSemanticTokensRefresh: or(w.SemanticTokens).RefreshSupport,
		protocol.MethodWorkspaceCodeLensRefresh:       or(w.CodeLens).RefreshSupport,
	} {
		if yes(supported) {
			s.ask(method, nil)
		}
	}
	if v.settings != p.optionsOf {
		p.optionsOf = v.settings
		s.warn(v.snapshot.OptionFault())
	}
}
