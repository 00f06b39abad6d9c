package server

import (
	"maps"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/syntax"
)

func (v *view) offset(file *syntax.File, at protocol.Position) int {
	return file.Offset(syntax.Position{Line: int(at.Line), Column: int(at.Character)}, v.client.unit)
}

// cursor returns the empty span at a position. It returns false if there is no such file.
func (v *view) cursor(at protocol.TextDocumentPositionParams) (syntax.Span, bool) {
	return v.span(at.TextDocument.URI, protocol.Range{Start: at.Position, End: at.Position})
}

// span returns a range of a file. It returns false if there is no such file.
func (v *view) span(u uri.URI, r protocol.Range) (syntax.Span, bool) {
	file := v.file(u)
	if file == nil {
		return syntax.Span{}, false
	}
	return file.Span(v.offset(file, r.Start), v.offset(file, r.End)), true
}

func (v *view) position(file *syntax.File, offset int) protocol.Position {
	at := file.Position(offset, v.client.unit)
	return protocol.Position{Line: uint32(at.Line), Character: uint32(at.Column)}
}

func (v *view) rangeOf(at syntax.Span) protocol.Range {
	return protocol.Range{Start: v.position(at.File, at.Start), End: v.position(at.File, at.End)}
}

func (v *view) location(at syntax.Span) protocol.Location {
	return protocol.Location{URI: v.uriOf(at.File.Path), Range: v.rangeOf(at)}
}

func (v *view) textEdit(e edit.Edit) protocol.TextEdit {
	return protocol.TextEdit{Range: v.rangeOf(e.At), NewText: e.Text}
}

// workspaceEdit returns edits in the form that the client takes.
func (v *view) workspaceEdit(edits []edit.Edit) *protocol.WorkspaceEdit {
	byPath := map[string][]protocol.TextEdit{}
	for _, e := range edits {
		path := e.At.File.Path
		byPath[path] = append(byPath[path], v.textEdit(e))
	}
	out := &protocol.WorkspaceEdit{}
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		if v.client.documentChanges {
			out.DocumentChanges = append(out.DocumentChanges, v.documentEdit(path, byPath[path]))
			continue
		}
		if out.Changes == nil {
			out.Changes = map[uri.URI][]protocol.TextEdit{}
		}
		out.Changes[v.uriOf(path)] = byPath[path]
	}
	return out
}

// documentEdit ties edits to the version of the file at path, so that the client refuses them once it has changed.
func (v *view) documentEdit(path string, edits []protocol.TextEdit) *protocol.TextDocumentEdit {
	change := &protocol.TextDocumentEdit{}
	change.TextDocument.URI = v.uriOf(path)
	if doc, open := v.documents[path]; open {
		change.TextDocument.Version = &doc.version
	}
	for i := range edits {
		change.Edits = append(change.Edits, &edits[i])
	}
	return change
}

// convertEach returns what convert makes of each item. The list is never null in JSON.
func convertEach[From, To any](items []From, convert func(From) To) []To {
	out := make([]To, len(items))
	for i, item := range items {
		out[i] = convert(item)
	}
	return out
}
