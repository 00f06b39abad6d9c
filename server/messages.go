package server

import (
	"strings"

	"go.lsp.dev/protocol"

	"hcl-ls/analysis/value"
)

// notify sends a notification. If that fails, the connection is ending anyway.
func (s *server) notify(method string, params any) { _ = s.conn.Notify(s.ctx, method, params) }

// ask sends a request whose answer does not matter, without waiting for it.
func (s *server) ask(method string, params any) {
	go func() { _, _ = s.conn.Call(s.ctx, method, params, nil) }()
}

// warn shows fault to the user, unless it is nil.
func (s *server) warn(fault error) {
	if fault == nil {
		return
	}
	message := "hcl-ls: " + plainText(fault.Error()) + "."
	s.notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: protocol.MessageTypeWarning, Message: message})
}

// plainText keeps a message from being read as a link.
func plainText(message string) string {
	return strings.ReplaceAll(value.Printable(message), "](", "] (")
}
