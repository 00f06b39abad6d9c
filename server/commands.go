package server

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"hcl-ls/analysis/syntax"
	"hcl-ls/hover"
)

// commandArgument is the one argument of every command. Each uses some of the fields.
type commandArgument struct {
	URI    uri.URI
	Range  protocol.Range
	Anchor string
	// All asks for a plan with what only the provider sets.
	All bool

	Root, Environment, Instance, StateFile pinChange[string]
	VarFiles                               pinChange[[]string]
	// Reset lifts every pin, before the others are applied.
	Reset bool

	// at is the span that URI and Range name.
	at syntax.Span
}

var commands = map[string]func(*call, *commandArgument) (any, error){
	"hcl-ls.context":     (*call).listContext,
	"hcl-ls.pin":         (*call).pin,
	"hcl-ls.preview":     (*call).preview,
	"hcl-ls.isTemplate":  (*call).isTemplate,
	"hcl-ls.plan":        (*call).plan,
	diffCommand:          (*call).diff,
	"hcl-ls.explain":     (*call).explain,
	fetchCommand:         (*call).fetchMissing,
	"hcl-ls.loadSchemas": (*call).loadRootSchemas,
}

func offerCommands(offered *protocol.ServerCapabilities, _ *client) {
	offered.ExecuteCommandProvider.Commands = slices.Sorted(maps.Keys(commands))
}

func (c *call) executeCommand(params *protocol.ExecuteCommandParams) (any, error) {
	run := commands[params.Command]
	if run == nil || len(params.Arguments) != 1 {
		return nil, jsonrpc2.ErrInvalidParams
	}
	var argument commandArgument
	if err := json.Unmarshal(params.Arguments[0], &argument); err != nil {
		return nil, jsonrpc2.ErrInvalidParams
	}
	at, ok := c.span(argument.URI, argument.Range)
	if !ok {
		return nil, refusal("The file can't be read.")
	}
	argument.at = at
	return run(c, &argument)
}

func (c *call) preview(argument *commandArgument) (any, error) {
	return hover.Show(c.ctx, c.snapshot, argument.at, argument.Anchor)
}

// isTemplate lets an editor give the server a file whose name does not say that it is a template.
func (c *call) isTemplate(argument *commandArgument) (any, error) {
	return hover.IsTemplate(c.snapshot, argument.at.File), nil
}

// explain shows the whole hover of the selection, less the space around it.
func (c *call) explain(argument *commandArgument) (any, error) {
	at := argument.at
	selected := strings.TrimSpace(at.Text())
	at.Start += strings.Index(at.Text(), selected)
	at.End = at.Start + len(selected)
	card, err := hover.At(c.ctx, c.snapshot, at)
	if card == nil {
		return nil, err
	}
	format := c.hoverFormat(at.File)
	format.Markdown = true
	format.Whole = true
	return &hover.Preview{Title: card.Title, Language: "markdown", Text: card.Render(format)}, nil
}
