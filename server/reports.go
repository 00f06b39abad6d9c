package server

import (
	"context"

	"go.lsp.dev/protocol"

	"hcl-ls/analysis/config"
	"hcl-ls/diagnostics"
)

// report is the diagnostics of one file.
type report struct {
	found []diagnostics.Diagnostic
	// module is the version of the file's module that they were found in.
	module *config.Module
	items  []protocol.Diagnostic
	id     string
	// version is that of the document, if it is open.
	version *int32
	// served is "id " and the id that a client that pulls has last been given.
	served string
}

// set records a file's report, and pushes it if it is news. It returns true if a client that pulls has an older one.
func (p *publisher) set(ctx context.Context, v *view, path string, r *report) (stale bool) {
	r.items, r.id = v.diagnostics(r.found)
	doc, open := v.documents[path]
	if open {
		r.version = &doc.version
	}
	p.mu.Lock()
	last, edited := or(p.reports[path]), p.edited[path]
	// After a later edit, the file is still to be drafted.
	if ctx.Err() == nil {
		delete(p.edited, path)
	}
	if r.served, p.reports[path] = last.served, r; len(r.items) == 0 && !open {
		delete(p.reports, path)
	}
	p.mu.Unlock()
	if v.client.pulls {
		return r.id != last.id && (!open || r.served != "" && r.served != "id "+r.id)
	}
	if edited && open || r.id != last.id {
		params := &protocol.PublishDiagnosticsParams{URI: v.uriOf(path), Diagnostics: r.items}
		if open && v.client.versions {
			params.Version.Set(doc.version)
		}
		p.server.notify(protocol.MethodTextDocumentPublishDiagnostics, params)
	}
	return false
}

// advance lets the requests that wait for this view go on.
func (p *publisher) advance(v *view) {
	p.mu.Lock()
	defer p.mu.Unlock()
	close(p.changed)
	p.drafted, p.changed = v.sequence, make(chan struct{})
}
