package server

import (
	"reflect"

	"go.lsp.dev/protocol"
)

func (s *server) didChangeConfiguration(params *protocol.DidChangeConfigurationParams) {
	if !s.fetchSettings() {
		s.configure(params.Settings)
	}
}

// fetchSettings asks for the settings, if the client can answer.
func (s *server) fetchSettings() bool {
	if !yes(s.current().client.workspace.Configuration) {
		return false
	}
	turn := s.settingsTurn.Add(1)
	go func() {
		var answers []protocol.LSPAny
		params := &protocol.ConfigurationParams{Items: []protocol.ConfigurationItem{{Section: new(section)}}}
		if _, err := s.conn.Call(s.ctx, protocol.MethodWorkspaceConfiguration, params, &answers); err == nil && len(answers) == 1 && s.settingsTurn.Load() == turn {
			s.configure(answers[0])
		}
	}()
	return true
}

func (s *server) configure(data []byte) {
	old := s.current().settings
	next := old.initial.with(data)
	next.trusted = old.trusted
	if s.warn(next.fault); reflect.DeepEqual(next, old) {
		return
	}
	s.update(func(v *view) {
		v.settings, v.snapshot = next, v.snapshot.WithOptions(next.apply(v.snapshot.Options()))
	})
}
