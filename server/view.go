package server

import (
	"context"
	"path/filepath"

	"go.lsp.dev/uri"

	"hcl-ls/analysis"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/workspace"
)

// view is everything that the server knows at one moment. It is never changed.
type view struct {
	// sequence is greater in each later view.
	sequence int
	snapshot *analysis.Snapshot
	// documents are the open files, by the path under which the snapshot has them.
	documents map[string]document
	// outsideChanges counts the changes that are not typing in a configuration file.
	outsideChanges int
	client         *client
	settings       *settings
}

// document is a file that is open in the editor. Its text is in the snapshot.
type document struct {
	uri uri.URI
	// spelt is the path in the URI, which has many spellings of its own.
	spelt   string
	version int32
}

// pathOf returns the path under which the snapshot has the file of a URI, or "" if it names no file.
func (v *view) pathOf(u uri.URI) string {
	spelt := speltPath(u)
	if spelt == "" {
		return ""
	}
	if doc, open := v.documents[spelt]; open && doc.spelt == spelt {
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
	if path, ok := untitledPath(u); ok {
		return path
	}
	if path := u.FsPath(); u.IsFile() && filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return ""
}

// uriOf returns the URI of a file, as the client spelt it if the file is open.
func (v *view) uriOf(path string) uri.URI {
	if doc, ok := v.documents[path]; ok {
		return doc.uri
	}
	if u, ok := untitledURI(path); ok {
		return u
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

// openPath is like pathOf, and reports whether the document is open under that very URI.
func (v *view) openPath(u uri.URI) (path string, open bool) {
	path = v.pathOf(u)
	doc, open := v.documents[path]
	return path, open && doc.spelt == speltPath(u)
}

// moduleOf returns the directory of the module that a file belongs to, or that of a Terragrunt unit that uses the file.
func (v *view) moduleOf(file *syntax.File) string {
	if units := v.snapshot.UnitsUsing(file.Path); len(units) > 0 {
		return units[0].Dir
	}
	if m := v.snapshot.ModuleFor(file); m != nil {
		return m.Dir
	}
	return file.Dir()
}

// displayedFor returns the environment that hints, previews and the plan follow for a file.
func (v *view) displayedFor(ctx context.Context, file *syntax.File) (workspace.EnvironmentID, error) {
	id, _, err := v.snapshot.Displayed(ctx, v.moduleOf(file))
	return id, err
}

// shownFor is like displayedFor, where any root of the file will do. It evaluates nothing.
func (v *view) shownFor(file *syntax.File) workspace.EnvironmentID {
	return v.snapshot.Shown(v.moduleOf(file))
}
