package server

import (
	"maps"
	"slices"

	"go.lsp.dev/protocol"

	"hcl-ls/diagnostics"
)

func offerPulls(offered *protocol.ServerCapabilities, c *client) {
	if c.pulls {
		offered.DiagnosticProvider = &protocol.DiagnosticOptions{
			Identifier:            new(section),
			InterFileDependencies: true,
			WorkspaceDiagnostics:  true,
		}
	}
}

// pullDocument answers once the edits that came before it have been checked.
func (c *call) pullDocument(params *protocol.DocumentDiagnosticParams) (any, error) {
	if !c.client.pulls {
		return nil, refusal("Diagnostics are pushed to this client, and can't be pulled.")
	}
	path, open := c.openPath(params.TextDocument.URI)
	if !open {
		return c.pullClosed(path)
	}
	var answer protocol.RelatedFullDocumentDiagnosticReport
	err := c.await(func(p *publisher) bool {
		if p.drafted < c.sequence {
			return false
		}
		r := orZero(p.reports[path])
		p.pulled[path] = true
		r.servedID = new(r.id)
		answer.FullDocumentDiagnosticReport = r.full()
		return true
	})
	return &answer, err
}

// pullClosed checks a file that is not open, and that no round may have looked at.
func (c *call) pullClosed(path string) (any, error) {
	file := c.snapshot.File(path)
	if path == "" || file == nil {
		return nil, refusal("The file can't be read.")
	}
	found, err := diagnostics.CheckFile(c.ctx, c.snapshot, file)
	if err != nil {
		return nil, err
	}
	r := &report{}
	r.items, r.id = c.diagnostics(found)
	return &protocol.RelatedFullDocumentDiagnosticReport{FullDocumentDiagnosticReport: r.full()}, nil
}

// pullWorkspace answers when it has news, so that a client that asks again at once costs nothing.
func (c *call) pullWorkspace(params *protocol.WorkspaceDiagnosticParams) (any, error) {
	known := map[string]string{}
	for _, previous := range params.PreviousResultIds {
		known[c.pathOf(previous.URI)] = previous.Value
	}
	var answer protocol.WorkspaceDiagnosticReport
	err := c.await(func(p *publisher) bool {
		paths := slices.AppendSeq(slices.Collect(maps.Keys(known)), maps.Keys(p.reports))
		paths = slices.AppendSeq(paths, maps.Keys(p.pulled))
		slices.Sort(paths)
		for _, path := range slices.Compact(paths) {
			r := orZero(p.reports[path])
			// On closing a file, a client forgets its id but still shows what it had pulled.
			closed := p.pulled[path] && r.version == nil
			if closed {
				delete(p.pulled, path)
			}
			if closed || r.id != known[path] {
				answer.Items = append(answer.Items, &protocol.WorkspaceFullDocumentDiagnosticReport{
					FullDocumentDiagnosticReport: r.full(),
					URI:                          c.uriOf(path),
					Version:                      r.version,
				})
			}
		}
		return len(answer.Items) > 0
	})
	return &answer, err
}

// await calls ready, with the publisher locked, after each change until it returns true.
func (c *call) await(ready func(*publisher) bool) error {
	p := c.server.publisher
	for {
		p.mu.Lock()
		done := ready(p)
		changed := p.changed
		p.mu.Unlock()
		if done {
			return nil
		}
		select {
		case <-changed:
		case <-c.ctx.Done():
			return c.ctx.Err()
		}
	}
}

func (r *report) full() protocol.FullDocumentDiagnosticReport {
	return protocol.FullDocumentDiagnosticReport{Kind: "full", ResultID: new(r.id), Items: append([]protocol.Diagnostic{}, r.items...)}
}
