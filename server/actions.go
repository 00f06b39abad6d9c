package server

import (
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/syntax"
	"hcl-ls/diagnostics"
	"hcl-ls/diagnostics/fix"
	"hcl-ls/diagnostics/rules"
)

func offerActions(offered *protocol.ServerCapabilities, c *client) {
	if c.takesActions() {
		offered.CodeActionProvider = &protocol.CodeActionOptions{CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix, protocol.CodeActionKindSourceFixAll}}
	}
}

// takesActions reports whether the client takes actions that hold an edit. The others take only commands.
func (c *client) takesActions() bool {
	return or(c.text.CodeAction).CodeActionLiteralSupport.CodeActionKind.ValueSet != nil
}

// maxAnswered is the number of diagnostics in a selection that get actions, the gravest first.
const maxAnswered = 16

func (c *call) codeActions(params *protocol.CodeActionParams) (any, error) {
	at, ok := c.span(params.TextDocument.URI, params.Range)
	// A client that declares nothing of actions is offered none, so one that asks anyway is made for this server.
	if !ok || c.client.text.CodeAction != nil && !c.client.takesActions() {
		return nil, nil
	}
	only := params.Context.Only
	named := func(kind protocol.CodeActionKind) bool {
		return slices.ContainsFunc(only, func(wanted protocol.CodeActionKind) bool {
			return wanted == "" || strings.HasPrefix(string(kind)+".", string(wanted)+".")
		})
	}
	actions, anySafe := []protocol.CodeAction{}, false
	if len(only) == 0 || named(protocol.CodeActionKindQuickFix) {
		ours := slices.DeleteFunc(params.Context.Diagnostics, func(d protocol.Diagnostic) bool { return d.Source != protocol.NewOptional(section) })
		found, err := diagnostics.Around(c.ctx, c.snapshot, at, len(ours))
		if err != nil {
			return nil, err
		}
		actions, anySafe = c.quickFixes(found)
	}
	// Fixing a whole file is too much work for each move of the cursor.
	if named(protocol.CodeActionKindSourceFixAll) || len(only) == 0 && anySafe && params.Context.TriggerKind == protocol.CodeActionTriggerKindInvoked {
		edits, err := c.fixAll(at.File)
		if err != nil {
			return nil, err
		}
		if len(edits) > 0 {
			actions = append(actions, c.action("Apply all safe fixes in this file", protocol.CodeActionKindSourceFixAll, edits))
		}
	}
	return actions, c.ctx.Err()
}

// quickFixes returns the fixes of some diagnostics, and then the ways to ignore them.
func (c *call) quickFixes(found []diagnostics.Diagnostic) (actions []protocol.CodeAction, anySafe bool) {
	slices.SortStableFunc(found, func(a, b diagnostics.Diagnostic) int { return int(b.Severity) - int(a.Severity) })
	actions = []protocol.CodeAction{}
	var silencers []protocol.CodeAction
	var comments []edit.Edit
	for _, d := range found[:min(len(found), maxAnswered)] {
		answer := func(change rules.Fix, edits []edit.Edit) protocol.CodeAction {
			action := c.action(change.Title, protocol.CodeActionKindQuickFix, edits)
			action.Diagnostics = []protocol.Diagnostic{c.diagnostic(d)}
			if change.Safe && yes(or(c.client.text.CodeAction).IsPreferredSupport) {
				action.IsPreferred = new(true)
			}
			return action
		}
		for _, change := range fix.Answers(c.ctx, c.snapshot, d) {
			actions, anySafe = append(actions, answer(change, edit.Formatted(change.Edits))), anySafe || change.Safe
		}
		if change, ok := fix.Silence(d); ok && !slices.Contains(comments, change.Edits[0]) {
			silencers, comments = append(silencers, answer(change, edit.Formatted(change.Edits))), append(comments, change.Edits[0])
		}
	}
	return append(actions, silencers...), anySafe
}

// fixAll leaves out the fixes that reach into other files, since editors run it on saving one.
func (c *call) fixAll(file *syntax.File) ([]edit.Edit, error) {
	if file.Kind != syntax.Config {
		return nil, nil
	}
	bulk, err := fix.All(c.ctx, c.snapshot, []string{file.Dir()}, func(path string) bool { return path == file.Path })
	var edits []edit.Edit
	for _, r := range bulk.Rewrites {
		edits = append(edits, edit.Between(r.Before.Span(0, len(r.Before.Text)), r.After)...)
	}
	return edits, err
}

func (c *call) action(title string, kind protocol.CodeActionKind, edits []edit.Edit) protocol.CodeAction {
	changes := c.workspaceEdit(len(edits), func(i int) (syntax.Span, string) { return edits[i].At, edits[i].Text })
	return protocol.CodeAction{Title: title, Kind: &kind, Edit: changes}
}
