package server

import (
	"maps"
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"hcl-ls/analysis"
	"hcl-ls/analysis/syntax"
)

// view is everything that the server knows at one moment. It is never changed.
type view struct {
	sequence int
	snapshot *analysis.Snapshot
	// documents are the open files, by the path under which the snapshot has them.
	documents map[string]document
	// outsideChanges counts the changes that are not typing in a configuration file.
	outsideChanges int
	client         *client
	settings       *settings
}

type document struct {
	uri uri.URI
	// spelt is the path in the URI, which has many spellings of its own.
	spelt   string
	version int32
}

// pathOf returns the path under which the snapshot has the file of a URI, or "" if it names no file.
func (v *view) pathOf(u uri.URI) string {
	spelt := speltPath(u)
	if doc, open := v.documents[spelt]; spelt == "" || open && doc.spelt == spelt {
		return spelt
	}
	for path, doc := range v.documents {
		if doc.spelt == spelt {
			return path
		}
	}
	// A file that is opened through a link to its directory belongs to the module that the link leads to.
	return filepath.Join(v.snapshot.Canonical(filepath.Dir(spelt)), filepath.Base(spelt))
}

// speltPath returns the path in a URI, or "" if it names no file.
func speltPath(u uri.URI) string {
	if path := u.FsPath(); u.IsFile() && filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return ""
}

func (v *view) uriOf(path string) uri.URI {
	if doc, ok := v.documents[path]; ok {
		return doc.uri
	}
	return uri.File(path)
}

// file returns the file that a URI names, or nil.
func (v *view) file(u uri.URI) *syntax.File {
	if path := v.pathOf(u); path != "" {
		return v.snapshot.File(path)
	}
	return nil
}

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
