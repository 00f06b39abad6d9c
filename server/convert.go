package server

import (
	"maps"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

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

// workspaceEdit returns n edits, each of which replaces a span by a text, in the form that the client takes.
func (v *view) workspaceEdit(n int, edit func(i int) (syntax.Span, string)) *protocol.WorkspaceEdit {
	byPath := map[string][]protocol.TextEdit{}
	for i := range n {
		at, text := edit(i)
		byPath[at.File.Path] = append(byPath[at.File.Path], protocol.TextEdit{Range: v.rangeOf(at), NewText: text})
	}
	out := &protocol.WorkspaceEdit{}
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		if !v.client.documentChanges {
			if out.Changes == nil {
				out.Changes = map[uri.URI][]protocol.TextEdit{}
			}
			out.Changes[v.uriOf(path)] = byPath[path]
			continue
		}
		change := &protocol.TextDocumentEdit{}
		change.TextDocument.URI = v.uriOf(path)
		if doc, ok := v.documents[path]; ok {
			change.TextDocument.Version = &doc.version
		}
		for i := range byPath[path] {
			change.Edits = append(change.Edits, &byPath[path][i])
		}
		out.DocumentChanges = append(out.DocumentChanges, change)
	}
	return out
}

// convert returns a list that is never null in JSON.
func convert[From, To any](v *view, items []From, one func(*view, From) To) []To {
	out := make([]To, len(items))
	for i, item := range items {
		out[i] = one(v, item)
	}
	return out
}
