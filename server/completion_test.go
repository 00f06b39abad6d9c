package server

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

// richCompletion declares all that completion can use.
const richCompletion = `{"textDocument": {
	"completion": {
		"completionItem": {"snippetSupport": true, "labelDetailsSupport": true, "documentationFormat": ["markdown"], "tagSupport": {"valueSet": [1]}},
		"completionItemKind": {"valueSet": [17, 19]},
		"completionList": {"itemDefaults": ["data"]}
	},
	"signatureHelp": {"signatureInformation": {"parameterInformation": {"labelOffsetSupport": true}}}}}`

// completions returns the items at the cursor, with the list's defaults applied.
func (e *editor) completions() []obj {
	e.t.Helper()
	var list struct {
		Items        []obj
		ItemDefaults obj
	}
	e.call("textDocument/completion", e.at(nil), &list)
	for _, item := range list.Items {
		overlay(item, list.ItemDefaults)
	}
	return list.Items
}

func sameJSON(t *testing.T, got any, want string) {
	t.Helper()
	var wanted any
	if err := json.Unmarshal([]byte(want), &wanted); err != nil {
		t.Fatal(err)
	}
	if fmt.Sprint(got) != fmt.Sprint(wanted) {
		text, _ := json.Marshal(got)
		t.Errorf(" got %s\nwant %s", text, want)
	}
}

func TestCompletionItems(t *testing.T) {
	const (
		subnet = "resource \"aws_subnet\" \"a\" {\n  vpc_i$0\n}\n"
		old    = "variable \"old-name\" { deprecated = \"Gone.\" }\nlocals {\n  x = /* 😀 */ var.old-n$0\n}\n"
		folder = "-- main.tf --\nlocals {\n  x = file(\"./fi$0\")\n}\n-- files/a.txt --\n"
	)
	for _, c := range []struct{ name, text, capabilities, want string }{
		{"plain", subnet, "", `{"label": "vpc_id", "kind": 10, "detail": "string · required", "insertText": "vpc_id = "}`},
		{"snippet", subnet, richCompletion,
			`{"label": "vpc_id", "kind": 10, "labelDetails": {"description": "string · required"}, "insertText": "vpc_id = ${1}", "insertTextFormat": 2}`},
		{"follow-up", subnet, `{"experimental": {"completionCommands": true}}`, `{"label": "vpc_id", "kind": 10, "detail": "string · required",
			"insertText": "vpc_id = ", "command": {"title": "Suggest", "command": "editor.action.triggerSuggest"}}`},
		{"range and tag", old, richCompletion, `{"label": "old-name", "kind": 6, "labelDetails": {"description": "any · known at plan"}, "tags": [1],
			"textEdit": {"newText": "old-name", "range": {"start": {"line": 2, "character": 19}, "end": {"line": 2, "character": 24}}}}`},
		{"key that is no name", "locals {\n  x = { \"$${a}\" = 1 }.$0\n}\n", richCompletion,
			`{"label": "[\"$${a}\"]", "kind": 5, "labelDetails": {"description": "number · known now"}, "filterText": ".${a}",
			"textEdit": {"newText": "[\"$${a}\"]", "range": {"start": {"line": 1, "character": 21}, "end": {"line": 1, "character": 22}}}}`},
		{"old kinds", folder, "", `{"label": "files", "kind": 17,
			"textEdit": {"newText": "files", "range": {"start": {"line": 1, "character": 14}, "end": {"line": 1, "character": 16}}}}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			item := start(t, c.text, c.capabilities, nil).completions()[0]
			delete(item, "data")
			delete(item, "sortText")
			sameJSON(t, item, c.want)
		})
	}
}

func TestCompletionFollowsEdits(t *testing.T) {
	e := start(t, "resource \"terraform_data\" \"r\" {\n  count = local.$0\n}\nlocals {\n  a = 1\n  b = 2\n}\n", "", nil)
	order := func(want string) {
		t.Helper()
		var got []string
		for _, item := range e.completions() {
			got = append(got, fmt.Sprint(item["sortText"], " ", item["label"]))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
	order("1000 a, 1001 b")
	e.replace("main.tf", "a = 1", "a = uuid()")
	order("1000 b, 1001 a")
}

func TestCompletionResolve(t *testing.T) {
	const text = `
variable "open" {
  description = "<img src=x> ![x](x.png)"
  default     = "visible"
}
variable "secret" {
  sensitive = true
  default   = "hush"
}
locals {
  x = var.$0
}
`
	for _, capabilities := range []string{"", richCompletion} {
		e := start(t, text, capabilities, nil)
		var docs []string
		for _, item := range e.completions() {
			var resolved obj
			e.call("completionItem/resolve", item, &resolved)
			if _, plain := resolved["documentation"].(string); plain != (capabilities == "") {
				t.Errorf("the documentation is %v", resolved["documentation"])
			}
			docs = append(docs, fmt.Sprint(resolved["documentation"]))
			delete(resolved, "documentation")
			if fmt.Sprint(resolved) != fmt.Sprint(item) {
				t.Errorf("resolving changed %v to %v", item, resolved)
			}
		}
		if !strings.Contains(docs[0], `"visible"`) || !strings.Contains(docs[1], "sensitive") || strings.Contains(docs[1], "hush") {
			t.Errorf("got %q", docs)
		}
		if live := strings.Contains(docs[0], "\n<img") || strings.Contains(docs[0], "![x]("); live != (capabilities == "") {
			t.Errorf("the description is %q", docs[0])
		}
		var foreign obj
		e.call("completionItem/resolve", obj{"label": "x", "data": 7}, &foreign)
		sameJSON(t, foreign, `{"label": "x", "data": 7}`)
	}
}

func TestSignatureHelp(t *testing.T) {
	for capabilities, parameters := range map[string]string{
		"":             `[{"label": "string string"}, {"label": "suffix string"}]`,
		richCompletion: `[{"label": [9, 22]}, {"label": [24, 37]}]`,
	} {
		e := start(t, "locals {\n  x = endswith(\"a\", $0\n}\n", capabilities, nil)
		var help any
		e.call("textDocument/signatureHelp", e.at(nil), &help)
		sameJSON(t, help, `{"activeParameter": 1, "signatures": [{"label": "endswith(string string, suffix string) bool",
			"documentation": "Tests whether a string has a suffix.", "parameters": `+parameters+`}]}`)
	}
}

func TestCompanionHasNoCompletion(t *testing.T) {
	e := start(t, "reso$0", `{"workspace": {"didChangeWatchedFiles": null}}`, obj{"companion": true})
	if e.offered["completionProvider"] != nil || e.offered["signatureHelpProvider"] != nil || len(e.completions()) > 0 {
		t.Errorf("completion is on: %v", e.offered)
	}
}
