package server

import (
	"reflect"

	"go.lsp.dev/protocol"
)

func (s *server) didChangeConfiguration(params *protocol.DidChangeConfigurationParams) {
	if s.current().client.servesSettings() {
		s.fetchSettings()
	} else {
		s.configure(params.Settings)
	}
}

// servesSettings reports whether the client answers workspace/configuration.
func (c *client) servesSettings() bool { return isTrue(c.workspace.Configuration) }

// fetchSettings asks the client for the settings, and applies them when they come.
func (s *server) fetchSettings() {
	turn := s.settingsTurn.Add(1)
	go func() {
		var answers []protocol.LSPAny
		params := &protocol.ConfigurationParams{Items: []protocol.ConfigurationItem{{Section: new(section)}}}
		_, err := s.conn.Call(s.ctx, protocol.MethodWorkspaceConfiguration, params, &answers)
		isLatest := s.settingsTurn.Load() == turn
		if err == nil && len(answers) == 1 && isLatest {
			s.configure(answers[0])
		}
	}()
}

// configure lays the JSON in data over the initial settings. It can change none that is trusted.
func (s *server) configure(data []byte) {
	old := s.current().settings
	next := old.initial.with(data)
	next.trusted = old.trusted
	s.warn(next.fault)
	if reflect.DeepEqual(next, old) {
		return
	}
	s.update(func(v *view) {
		v.settings = next
		v.snapshot = v.snapshot.WithOptions(next.apply(v.snapshot.Options()))
	})
}
