package server

import (
	"context"
	"maps"
	"slices"

	"go.lsp.dev/protocol"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/diagnostics"
)

// report is the diagnostics of one file.
type report struct {
	found []diagnostics.Diagnostic
	// module is the version of the file's module that they were found in.
	module *config.Module
	// isWhole says that the file is open, and has been checked in full since.
	isWhole bool
	// items are found as the client gets them, and id is their hash.
	items []protocol.Diagnostic
	id    string
	// version is that of the document, if it is open.
	version *int32
	// servedID is the id that a client that pulls was last given for the file, or nil if it has not asked.
	servedID *string
}

// reportsOf groups found by file. Each open file has a report, even if it is empty.
func (v *view) reportsOf(found []diagnostics.Diagnostic) map[string]*report {
	reports := map[string]*report{}
	for _, file := range v.snapshot.Buffers() {
		reports[file.Path] = &report{module: v.versionOf(file), isWhole: true}
	}
	for _, d := range found {
		path := d.At.File.Path
		// Hints are seen only in an open file.
		if d.Severity > problem.Hint || v.snapshot.Buffer(path) != nil {
			r := orZero(reports[path])
			r.found = append(r.found, d)
			reports[path] = r
		}
	}
	return reports
}

// versionOf returns the module of a configuration file as this view has it, and nil for any other file.
func (v *view) versionOf(file *syntax.File) *config.Module {
	if file.Kind != syntax.Config {
		return nil
	}
	return v.snapshot.Module(file.Dir())
}

// setReports is like setReport for all files: one that reports lacks has no diagnostics any more.
func (p *publisher) setReports(ctx context.Context, v *view, reports map[string]*report) (stale bool) {
	p.mu.Lock()
	for path := range p.reports {
		reports[path] = orZero(reports[path])
	}
	p.mu.Unlock()
	for _, path := range slices.Sorted(maps.Keys(reports)) {
		if p.setReport(ctx, v, path, reports[path]) {
			stale = true
		}
	}
	return stale
}

// setReport records r for the file at path, and pushes it if it is news. stale says that a client that pulls must be told to ask again.
func (p *publisher) setReport(ctx context.Context, v *view, path string, r *report) (stale bool) {
	r.items, r.id = v.diagnostics(slices.Concat(r.found, p.destructionsIn(v, path)))
	doc, open := v.documents[path]
	if open {
		r.version = &doc.version
	}

	p.mu.Lock()
	last := orZero(p.reports[path])
	edited := p.edited[path]
	// After a later edit, the file is still to be drafted.
	if ctx.Err() == nil {
		delete(p.edited, path)
	}
	r.servedID = last.servedID
	servedOther := r.servedID != nil && *r.servedID != r.id
	if open || len(r.items) > 0 {
		p.reports[path] = r
	} else {
		delete(p.reports, path)
	}
	p.mu.Unlock()

	changed := r.id != last.id
	if v.client.pulls {
		return changed && (!open || servedOther)
	}
	if changed || edited && open {
		p.push(v, path, r)
	}
	return false
}

func (p *publisher) push(v *view, path string, r *report) {
	params := &protocol.PublishDiagnosticsParams{URI: v.uriOf(path), Diagnostics: r.items}
	if r.version != nil && v.client.takesVersions {
		params.Version.Set(*r.version)
	}
	p.server.notify(protocol.MethodTextDocumentPublishDiagnostics, params)
}

// advance lets the pulls that wait for v go on.
func (p *publisher) advance(v *view) {
	p.mu.Lock()
	defer p.mu.Unlock()
	close(p.changed)
	p.changed = make(chan struct{})
	p.drafted = v.sequence
}
