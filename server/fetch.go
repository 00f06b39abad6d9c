package server

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"go.lsp.dev/protocol"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/fetch"
	"hcl-ls/analysis/syntax"
)

const fetchCommand = "hcl-ls.fetch"

// fetched is the answer to the command.
type fetched struct {
	Fetched []string `json:"fetched"`
	// Failed has a sentence for each item.
	Failed []string `json:"failed"`
}

// fetchMissing serves the roots that plan a file. It tells the user the outcome itself, since a client drops the result of a code action.
func (c *call) fetchMissing(argument *commandArgument) (any, error) {
	w := c.snapshot.Workspace
	bar := &progressBar{server: c.server, token: protocol.String("fetch-" + rand.Text())}
	defer bar.end()
	request := fetch.Request{Roots: fetch.RootsOf(w, []string{c.moduleOf(argument.at.File)}), Program: c.settings.Program}
	if c.client.showsProgress {
		request.Started = func(name string, done, total int) { bar.show(c.ctx, "Fetching", name, 100*done/total) }
	}
	result, err := fetch.Run(c.ctx, w, request)
	// Setting the same options again reads the cache anew. Even a run that ended early may have added to it.
	c.server.update(func(v *view) { v.snapshot = v.snapshot.WithOptions(v.snapshot.Options()) })
	switch {
	case c.ctx.Err() != nil:
		return nil, c.ctx.Err()
	case err != nil:
		return nil, refusal(plainText(err.Error()))
	}

	answer := &fetched{}
	for _, item := range result.Fetched {
		answer.Fetched = append(answer.Fetched, item.Name)
	}
	for _, item := range result.Failed {
		answer.Failed = append(answer.Failed, fmt.Sprintf("%s: %v", item.Name, item.Err))
	}
	message := &protocol.ShowMessageParams{Type: protocol.MessageTypeInfo, Message: "hcl-ls: " + result.Summary()}
	if len(answer.Failed) > 0 {
		message.Type = protocol.MessageTypeWarning
		message.Message += " " + plainText(strings.Join(answer.Failed[:min(len(answer.Failed), maxFailuresShown)], " · "))
	}
	c.server.notify(protocol.MethodWindowShowMessage, message)
	return answer, nil
}

// maxFailuresShown keeps a message readable. The answer has them all.
const maxFailuresShown = 3

// fetchActions offers the command on the first line of a block whose module or schema is missing, and on its source.
func (c *call) fetchActions(at syntax.Span) []protocol.CodeAction {
	if at.File.Kind != syntax.Config || c.snapshot.Options().ModuleCache == "" {
		return nil
	}
	n := c.snapshot.Module(at.File.Dir()).NodeAt(at.File.Path, at.Start)
	if n == nil || n.Block == nil {
		return nil
	}
	places := []hcl.Range{n.Block.DefRange()}
	if source, ok := n.Block.Body.Attributes["source"]; ok && n.Kind == config.Call {
		places = append(places, source.Range())
	}
	if !slices.ContainsFunc(places, func(r hcl.Range) bool { return n.Span(r).Holds(at.Start) }) {
		return nil
	}
	if !c.snapshot.ShownRoot(n.Module.Dir).Lacks(n) {
		return nil
	}
	return []protocol.CodeAction{c.commandAction("Fetch missing modules and provider schemas", fetchCommand, at.File)}
}
