package server

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"hcl-ls/analysis/syntax"
	"hcl-ls/internal/canary"
	"hcl-ls/internal/fixture"
)

// TestSecretsNeverAppear asks everything of workspaces whose secrets all hold "canary", and have changed since the base.
func TestSecretsNeverAppear(t *testing.T) {
	var logged bytes.Buffer
	defer log.SetOutput(log.Writer())
	log.SetOutput(io.MultiWriter(log.Writer(), &logged))
	// Each archive comes with the files in which the change destroys something.
	for name, marked := range map[string][]string{
		"secrets":            nil,
		"secrets-terragrunt": nil,
		"secrets-deployed":   {"app/main.tf", "stated/main.tf", "unit/terragrunt.hcl"},
	} {
		t.Run(name, func(t *testing.T) {
			archive, err := os.ReadFile("../testdata/" + name + ".txtar")
			if err != nil {
				t.Fatal(err)
			}
			f := fixture.New(t, string(archive))
			f.Commit(t)
			for name, text := range f.Files {
				f.Write(t, name, canary.Changed(text))
			}
			for _, leak := range leaks(t, f, wordStarts, marked...) {
				t.Error(leak)
			}
		})
	}
	if canary.In(logged.String()) {
		t.Error("the log shows a secret")
	}
}

var canarySeeds = flag.Uint64("canary-seeds", 1, "the number of seeds for the canary test")

// TestPlantedSecrets plants a secret at every depth of generated expressions, in each kind of secret place.
func TestPlantedSecrets(t *testing.T) {
	for seed := range *canarySeeds {
		for _, c := range canary.Cases(seed) {
			t.Run(c.Name, func(t *testing.T) {
				t.Parallel()
				if found := leaks(t, fixture.New(t, c.Secret), tokenEdges); len(found) > 0 {
					t.Errorf("%d leaks, such as %s\nin\n%s", len(found), found[0], c.Secret)
				}
				if len(leaks(t, fixture.New(t, c.Control), wordStarts)) == 0 {
					t.Errorf("a harmless text is hidden in\n%s", c.Control)
				}
			})
		}
	}
}

// Each of these matches at the offsets where requests are made.
var (
	wordStarts = regexp.MustCompile(`\w+`)
	tokenEdges = regexp.MustCompile(`\w+|\s+|.`)
)

// leaks opens all the HCL of a workspace, makes every request wherever a pattern
// matches, and returns the answers and notifications that show the canary. It first waits for a mark in each file of marked.
func leaks(t *testing.T, f *fixture.Fixture, pattern *regexp.Regexp, marked ...string) []string {
	p := &prober{editor: connect(t, f, `{"experimental": {"didEvaluateNotification": true}}`, nil)}
	var names []string
	for name := range p.Files {
		if syntax.KindOf(name) != syntax.Plain || strings.HasSuffix(name, ".tftpl") {
			names = append(names, name)
			p.open(name)
		}
	}
	p.await(func() bool {
		return p.settled && !slices.ContainsFunc(names, func(name string) bool { return p.published[name].Version == 0 })
	})
	for _, name := range marked {
		p.await(func() bool {
			return slices.ContainsFunc(p.published[name].Diagnostics, func(d shown) bool { return d.Code == "destroys" })
		})
	}
	p.ask("workspace/symbol", obj{"query": ""})
	for _, name := range names {
		p.askAboutFile(name)
		for _, match := range pattern.FindAllStringIndex(p.Files[name], -1) {
			p.askAt(name, p.position(name, match[0]))
		}
	}
	p.await(func() bool {
		for method, messages := range p.received {
			for _, message := range messages {
				p.note(method, message)
			}
		}
		return true
	})
	return p.leaks
}

// prober is an editor that keeps the answers that show the canary.
type prober struct {
	*editor
	leaks []string
}

// movedText matches the text of an edit, whose job is to move what the user wrote.
var movedText = regexp.MustCompile(`"newText":"(\\.|[^"\\])*"`)

func (p *prober) note(what string, answer []byte) {
	if canary.In(string(answer)) {
		p.leaks = append(p.leaks, fmt.Sprintf("%s: %s", what, answer))
	}
}

func (p *prober) ask(method string, params obj) json.RawMessage {
	var answer json.RawMessage
	if err := p.try(method, params, &answer); err != nil {
		answer = []byte(err.Error())
	}
	if method == "textDocument/codeAction" || method == "textDocument/rename" {
		answer = movedText.ReplaceAll(answer, nil)
	}
	p.note(fmt.Sprint(method, params), answer)
	return answer
}

func (p *prober) askAboutFile(name string) {
	document := p.document(name)
	whole := protocol.Range{End: p.position(name, len(p.Files[name]))}
	for _, method := range []string{"inlayHint", "documentSymbol", "codeLens", "documentLink", "diagnostic", "foldingRange", "semanticTokens/full"} {
		p.ask("textDocument/"+method, obj{"textDocument": document, "range": whole})
	}
	for _, command := range []string{"plan", "context", "diff"} {
		p.ask("workspace/executeCommand", obj{"command": "hcl-ls." + command, "arguments": []obj{document}})
	}
	p.ask("workspace/executeCommand", obj{"command": "hcl-ls.plan", "arguments": []obj{{"uri": document["uri"], "all": true}}})
}

func (p *prober) askAt(name string, at protocol.Position) {
	document := p.document(name)
	cursor := protocol.Range{Start: at, End: at}
	for _, method := range []string{"hover", "signatureHelp", "definition", "references", "documentHighlight", "prepareRename", "rename"} {
		p.ask("textDocument/"+method, obj{"textDocument": document, "position": at, "newName": "renamed", "context": obj{}})
	}
	p.ask("textDocument/codeAction", obj{"textDocument": document, "range": cursor, "context": obj{"diagnostics": []obj{}}})
	for _, command := range []string{"preview", "explain"} {
		p.ask("workspace/executeCommand", obj{"command": "hcl-ls." + command, "arguments": []obj{{"uri": document["uri"], "range": cursor}}})
	}
	var list struct{ Items []obj }
	_ = json.Unmarshal(p.ask("textDocument/completion", obj{"textDocument": document, "position": at}), &list)
	for _, item := range list.Items {
		// Only an item with a value has a state in its detail.
		if detail, _ := item["detail"].(string); strings.Contains(detail, "known") || strings.Contains(detail, "depends") {
			p.ask("completionItem/resolve", item)
		}
	}
}
