package server

import (
	"context"
	"maps"
	"slices"

	"go.lsp.dev/protocol"

	"hcl-ls/analysis/change"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/workspace"
	"hcl-ls/diagnostics"
	printed "hcl-ls/diagnostics/report"
	"hcl-ls/hover"
)

const diffCommand = "hcl-ls.diff"

// compare reports what the edits destroy. It runs once all other diagnostics of the view are out, so it delays none.
func (p *publisher) compare(ctx context.Context, v *view) error {
	effect := diagnostics.EffectOfOpen(v.snapshot).Int(v.outsideChanges)
	if effect == p.harmless {
		return nil
	}
	plans, err := diagnostics.ChangesOfOpen(ctx, v.snapshot)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	byPath := map[string][]diagnostics.Diagnostic{}
	for _, d := range slices.Concat(diagnostics.Destructions(v.snapshot, plans), diagnostics.Marks(v.snapshot, plans)) {
		byPath[d.At.File.Path] = append(byPath[d.At.File.Path], d)
	}
	p.harmless = digest.Hash{}
	if len(byPath) == 0 && err == nil {
		p.harmless = effect
	}
	p.mu.Lock()
	// reports has each file that had or has any, with its other diagnostics.
	reports := map[string]*report{}
	for _, path := range slices.AppendSeq(slices.Collect(maps.Keys(byPath)), maps.Keys(p.destructions)) {
		last := orZero(p.reports[path])
		reports[path] = &report{found: last.found, module: last.module, isWhole: last.isWhole}
	}
	p.destructions = byPath
	p.mu.Unlock()
	stale := false
	for _, path := range slices.Sorted(maps.Keys(reports)) {
		stale = p.setReport(ctx, v, path, reports[path]) || stale
	}
	if stale {
		p.server.ask(protocol.MethodWorkspaceDiagnosticRefresh, nil)
	}
	return err
}

// destructionsIn returns the diagnostics that the last comparison gave the file at a path, at their places in a view.
// They follow the text until the next comparison, so that they don't flicker with each key.
func (p *publisher) destructionsIn(v *view, path string) []diagnostics.Diagnostic {
	p.mu.Lock()
	found := slices.Clone(p.destructions[path])
	p.mu.Unlock()
	if len(found) == 0 {
		return nil
	}
	file := v.snapshot.File(path)
	if file == nil {
		return nil
	}
	for i := range found {
		found[i].At = diagnostics.Followed(found[i].At, file)
	}
	// A mark is seen only in an open file.
	return slices.DeleteFunc(found, func(d diagnostics.Diagnostic) bool {
		return d.Severity == problem.Hint && v.snapshot.Buffer(path) == nil
	})
}

// destructionsAt returns the diagnostics of unintended destructions that touch a span, as they are in the call's own view.
// marked says that the span has a mark, or one of those.
func (c *call) destructionsAt(at syntax.Span) (found []diagnostics.Diagnostic, marked bool, err error) {
	isElsewhere := func(d diagnostics.Diagnostic) bool { return !d.At.Overlaps(at) }
	shown := slices.DeleteFunc(c.server.publisher.destructionsIn(c.view, at.File.Path), isElsewhere)
	if !slices.ContainsFunc(shown, func(d diagnostics.Diagnostic) bool { return d.Code == problem.UnintendedDestroy }) {
		return nil, len(shown) > 0, nil
	}
	plans, err := diagnostics.ChangesOfOpen(c.ctx, c.snapshot)
	return slices.DeleteFunc(diagnostics.Destructions(c.snapshot, plans), isElsewhere), true, err
}

// isDestruction reports whether a diagnostic comes from a comparison with what is deployed.
func isDestruction(d protocol.Diagnostic) bool {
	return d.Code == protocol.String(problem.Destroys) || d.Code == protocol.String(problem.UnintendedDestroy)
}

// diffActions returns the action that opens the whole change, for a client that has a window for it.
func (c *call) diffActions(file *syntax.File) []protocol.CodeAction {
	if !c.client.declares("diffCommand") {
		return nil
	}
	return []protocol.CodeAction{c.commandAction("Show all that the edit changes", "hcl-ls.showDiff", file)}
}

// diff returns what hcl-ls diff prints for the repository of a file, with unsaved text.
func (c *call) diff(argument *commandArgument) (any, error) {
	s := c.snapshot
	dir := argument.at.File.Dir()
	ids := s.Touched(dir)
	for _, id := range s.EnvironmentsPlanning([]string{c.shownFor(argument.at.File).Dir}) {
		if s.Environment(id).State != nil && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	base := s.Base(dir)
	if base.Err != nil && len(ids) == 0 {
		return nil, refusal("There is nothing to compare with: this is in no git repository with a commit, and no state is selected.")
	}
	slices.SortFunc(ids, workspace.EnvironmentID.Compare)
	plans, err := change.PredictWithFailures(c.ctx, s, ids)
	changes := printed.Changes{Plans: append(plans, change.Unplanned(s, dir)...), Commit: base.Commit, Spell: s.Spell}
	return &hover.Preview{Title: "What the edit changes", Language: "hcl-ls-diff", Text: c.client.advice.Reword(changes.Text(printed.Plain))}, err
}
