package server

import (
	"cmp"
	"encoding/json"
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
		offered.CodeActionProvider = &protocol.CodeActionOptions{
			CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix, protocol.CodeActionKindSourceFixAll},
		}
	}
}

// takesActions reports whether the client takes actions that hold an edit. The others take only commands.
func (c *client) takesActions() bool {
	return orZero(c.text.CodeAction).CodeActionLiteralSupport.CodeActionKind.ValueSet != nil
}

// maxAnswered is the number of diagnostics in a selection that get actions, the gravest first.
const maxAnswered = 16

func (c *call) codeActions(params *protocol.CodeActionParams) (any, error) {
	at, ok := c.span(params.TextDocument.URI, params.Range)
	// A client that declares nothing of actions is offered none, so one that asks anyway is made for this server.
	refusesActions := c.client.text.CodeAction != nil && !c.client.takesActions()
	if !ok || refusesActions {
		return nil, nil
	}
	only := params.Context.Only
	actions := []protocol.CodeAction{}
	anySafe := false
	if len(only) == 0 || includesKind(only, protocol.CodeActionKindQuickFix) {
		isForeign := func(d protocol.Diagnostic) bool { return d.Source != protocol.NewOptional(section) }
		ours := slices.DeleteFunc(params.Context.Diagnostics, isForeign)
		found, err := diagnostics.Around(c.ctx, c.snapshot, at, len(slices.DeleteFunc(ours, isDestruction)))
		destructions, marked, destroyErr := c.destructionsAt(at)
		if err := cmp.Or(err, destroyErr); err != nil {
			return nil, err
		}
		actions, anySafe = c.quickFixes(append(found, destructions...))
		actions = append(actions, c.fetchActions(at)...)
		if marked {
			actions = append(actions, c.diffActions(at.File)...)
		}
	}
	// Fixing a whole file is too much work for each move of the cursor.
	askedForAll := len(only) == 0 && params.Context.TriggerKind == protocol.CodeActionTriggerKindInvoked
	if includesKind(only, protocol.CodeActionKindSourceFixAll) || askedForAll && anySafe {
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

// includesKind reports whether kind is one of wanted, or lies under one, as source.fixAll does under source.
func includesKind(wanted []protocol.CodeActionKind, kind protocol.CodeActionKind) bool {
	return slices.ContainsFunc(wanted, func(parent protocol.CodeActionKind) bool {
		return parent == "" || strings.HasPrefix(string(kind)+".", string(parent)+".")
	})
}

// quickFixes returns the fixes of found, and then the ways to ignore them. anySafe says that a fix changes no plan.
func (c *call) quickFixes(found []diagnostics.Diagnostic) (actions []protocol.CodeAction, anySafe bool) {
	actions = []protocol.CodeAction{}
	var silencers []protocol.CodeAction
	// One comment may silence several diagnostics, and is offered once.
	var comments []edit.Edit
	for _, d := range gravestFirst(found)[:min(len(found), maxAnswered)] {
		for _, change := range fix.Answers(c.ctx, c.snapshot, d) {
			actions = append(actions, c.quickFix(d, change))
			anySafe = anySafe || change.Safe
		}
		if change, ok := fix.Silence(d); ok && !slices.Contains(comments, change.Edits[0]) {
			silencers = append(silencers, c.quickFix(d, change))
			comments = append(comments, change.Edits[0])
		}
	}
	return append(actions, silencers...), anySafe
}

func (c *call) quickFix(d diagnostics.Diagnostic, change rules.Fix) protocol.CodeAction {
	action := c.action(change.Title, protocol.CodeActionKindQuickFix, edit.Formatted(change.Edits))
	action.Diagnostics = []protocol.Diagnostic{c.diagnostic(d)}
	if change.Safe && isTrue(orZero(c.client.text.CodeAction).IsPreferredSupport) {
		action.IsPreferred = new(true)
	}
	return action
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
	return protocol.CodeAction{Title: title, Kind: &kind, Edit: c.workspaceEdit(edits)}
}

// commandAction returns a quick-fix that runs a command on a file.
func (c *call) commandAction(title, name string, file *syntax.File) protocol.CodeAction {
	argument, _ := json.Marshal(map[string]any{"uri": c.uriOf(file.Path)})
	command := protocol.Command{Title: title, Command: name, Arguments: []protocol.LSPAny{argument}}
	return protocol.CodeAction{Title: title, Kind: new(protocol.CodeActionKindQuickFix), Command: command}
}
