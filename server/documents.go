package server

import (
	"encoding/json"
	"maps"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"hcl-ls/analysis/syntax"
)

// setText records an open document with its text.
func (v *view) setText(path string, doc document, text string) {
	documents := make(map[string]document, len(v.documents)+1)
	maps.Copy(documents, v.documents)
	documents[path] = doc
	v.documents = documents
	v.snapshot = v.snapshot.WithText(path, text)
}

func (s *server) didOpen(params *protocol.DidOpenTextDocumentParams) {
	item := params.TextDocument
	doc := document{uri: item.URI, spelt: speltPath(item.URI), version: item.Version}
	_, isUntitled := untitledPath(item.URI)
	isConfiguration := item.LanguageID == "terraform" || item.LanguageID == "opentofu"
	if doc.spelt == "" || isUntitled && !isConfiguration {
		return
	}
	current := s.current()
	path := current.pathOf(item.URI)
	// A file may be open under two names, with two texts. The one that was opened through a link then keeps the link's path.
	if other, open := current.documents[path]; open && other.spelt != doc.spelt {
		if doc.spelt == path {
			s.edit(other.spelt, func(v *view) { v.setText(other.spelt, other, v.snapshot.Buffer(path).Text) })
		} else {
			path = doc.spelt
		}
	}
	s.edit(path, func(v *view) {
		v.setText(path, doc, item.Text)
		v.snapshot = v.snapshot.WithSaved(path)
	})
}

// didChange uses encoding/json, which takes the half of a surrogate pair that an editor may send.
func (s *server) didChange(raw []byte) error {
	var params struct {
		TextDocument struct {
			URI     uri.URI
			Version int32
		}
		ContentChanges []struct {
			Range *protocol.Range
			Text  string
		}
	}
	if err := json.Unmarshal(raw, &params); err != nil {
		return jsonrpc2.ErrInvalidParams
	}
	path, open := s.current().openPath(params.TextDocument.URI)
	if !open {
		return nil
	}
	s.outdateRequests(params.TextDocument.URI)
	s.edit(path, func(v *view) {
		file := v.snapshot.Buffer(path)
		for _, change := range params.ContentChanges {
			text := change.Text
			if r := change.Range; r != nil {
				at := file.Span(v.offset(file, r.Start), v.offset(file, r.End))
				text = file.Text[:at.Start] + text + file.Text[at.End:]
			}
			// Only the last text is cut into chunks.
			file = &syntax.File{Text: text}
		}
		doc := v.documents[path]
		doc.version = params.TextDocument.Version
		v.setText(path, doc, file.Text)
	})
	return nil
}

func (s *server) didSave(params *protocol.DidSaveTextDocumentParams) {
	path, open := s.current().openPath(params.TextDocument.URI)
	if !open {
		return
	}
	s.changedOnDisk([]string{path})
	s.edit(path, func(v *view) { v.snapshot = v.snapshot.WithSaved(path) })
}

func (s *server) didClose(params *protocol.DidCloseTextDocumentParams) {
	path, open := s.current().openPath(params.TextDocument.URI)
	if !open {
		return
	}
	s.update(func(v *view) {
		v.documents = maps.Clone(v.documents)
		delete(v.documents, path)
		v.snapshot = v.snapshot.WithoutText(path)
	})
}
