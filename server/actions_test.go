package server

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

const takesActions = `{"textDocument": {"codeAction": {"isPreferredSupport": true, "codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}}}}`

const workarounds = `resource "null_resource" "a" {
  count    = 2
  triggers = { Name = "😀${count.index}" }
}

locals {
  names = ["😀", null_resource.a.*.triggers["Na$0me"]]
  first = concat(null_resource.a.*.id, [""])[0]
}

output "all" {
  value = [local.names, local.first]
}
`

type offeredAction struct {
	Title, Kind string
	IsPreferred *bool
	Diagnostics []shown
	Edit        struct {
		Changes map[uri.URI][]struct {
			Range   protocol.Range
			NewText string
		}
	}
}

func (e *editor) actionsAt(name, text string, context obj) (actions []offeredAction, titles []string) {
	e.t.Helper()
	all := obj{"diagnostics": []obj{}}
	maps.Copy(all, context)
	e.call("textDocument/codeAction", obj{"textDocument": e.document(name), "range": e.find(name, text), "context": all}, &actions)
	for _, action := range actions {
		titles = append(titles, action.Title)
	}
	return actions, titles
}

func (e *editor) perform(action offeredAction) {
	for u, edits := range action.Edit.Changes {
		name := e.Name(speltPath(u))
		if e.versions[name] == 0 {
			e.open(name)
		}
		for _, edit := range slices.Backward(edits) {
			e.edit(name, edit.Range, edit.NewText)
		}
	}
}

func TestQuickFixEndsItsDiagnostic(t *testing.T) {
	e := start(t, workarounds, takesActions, nil)
	published := e.diagnosed("main.tf", "splat-index")
	actions, titles := e.actionsAt("main.tf", `"Name"`, nil)
	if len(actions) != 2 || titles[1] != "Ignore splat-index here" {
		t.Fatalf("got %q", titles)
	}
	fix := actions[0]
	if fix.Kind != "quickfix" || !isTrue(fix.IsPreferred) || actions[1].IsPreferred != nil || fix.Diagnostics[0].Range != published[0].Range {
		t.Errorf("got %+v", actions)
	}
	e.perform(fix)
	e.diagnosed("main.tf")
	if want := `names = ["😀", null_resource.a[*].triggers.Name]`; !strings.Contains(e.Files["main.tf"], want) {
		t.Errorf("got\n%s", e.Files["main.tf"])
	}
}

func TestIgnoreActionSilences(t *testing.T) {
	e := start(t, workarounds, takesActions, nil)
	actions, _ := e.actionsAt("main.tf", `"Name"`, nil)
	e.perform(actions[len(actions)-1])
	e.diagnosed("main.tf")
	if want := "  # hcl-ls:ignore splat-index\n  names ="; !strings.Contains(e.Files["main.tf"], want) {
		t.Errorf("got\n%s", e.Files["main.tf"])
	}
}

func TestActionKinds(t *testing.T) {
	e := start(t, workarounds, takesActions, nil)
	for _, c := range []struct {
		at      string
		context obj
		want    string
	}{
		{"output", nil, ""},
		{"output", obj{"triggerKind": 1}, ""},
		{"output", obj{"only": []string{"source.fixAll"}}, "source.fixAll"},
		{"concat", obj{"only": []string{"source"}}, "source.fixAll"},
		{"concat", obj{"only": []string{"quickfix"}, "triggerKind": 1}, "quickfix"},
		{"concat", obj{"only": []string{"refactor", "source.fix", "source.fixAll.other"}}, ""},
		{"concat", obj{"triggerKind": 2}, "quickfix"},
		{"concat", obj{"triggerKind": 1}, "quickfix source.fixAll"},
	} {
		actions, _ := e.actionsAt("main.tf", c.at, c.context)
		var kinds []string
		for _, action := range actions {
			kinds = append(kinds, action.Kind)
		}
		if got := strings.Join(slices.Compact(kinds), " "); got != c.want {
			t.Errorf("at %s with %v: got %q, want %q", c.at, c.context, got, c.want)
		}
	}
}

func TestFixAllChangesOnlyItsFile(t *testing.T) {
	e := start(t, "-- main.tf --\n"+workarounds+"-- other.tf --\noutput \"old\" {\n  value = list(1)\n}\n", takesActions, nil)
	context := obj{"only": []string{"source.fixAll"}}
	actions, titles := e.actionsAt("main.tf", "output", context)
	if len(actions) != 1 || len(actions[0].Edit.Changes) != 1 {
		t.Fatalf("got %q", titles)
	}
	e.perform(actions[0])
	if text := e.Files["main.tf"]; !strings.Contains(text, `first = length(null_resource.a) > 0 ? null_resource.a[0].id : ""`) || strings.Contains(text, ".*") {
		t.Errorf("got\n%s", text)
	}
	if _, titles := e.actionsAt("main.tf", "output", context); titles != nil {
		t.Errorf("a second time gave %q", titles)
	}
}

func TestWayOutEditsTheCaller(t *testing.T) {
	e := start(t, `
-- main.tf --
resource "terraform_data" "key" {}
module "search" {
  source = "./search"
  key    = terraform_data.key.id
}
-- search/main.tf --
variable "key" {}
resource "terraform_data" "policy" {
  count = var.k$0ey != "own" ? 1 : 0
}
`, takesActions, nil)
	e.diagnosed("search/main.tf", "unknown-count")
	actions, titles := e.actionsAt("search/main.tf", "var.key", nil)
	if len(actions) != 2 || actions[0].IsPreferred != nil {
		t.Fatalf("got %q", titles)
	}
	e.perform(actions[0])
	e.diagnosed("search/main.tf")
	if want := "  source        = \"./search\"\n  key           = terraform_data.key.id\n  create_policy = true\n"; !strings.Contains(e.Files["main.tf"], want) {
		t.Errorf("got\n%s", e.Files["main.tf"])
	}
}

func TestActionsFollowCapabilities(t *testing.T) {
	plain := start(t, workarounds, `{"textDocument": {"codeAction": {}}}`, nil)
	if _, titles := plain.actionsAt("main.tf", "concat", nil); titles != nil || plain.offered["codeActionProvider"] != nil {
		t.Errorf("a client that takes only commands got %q", titles)
	}
	e := start(t, workarounds, strings.Replace(takesActions, "true", "false", 1), nil)
	if actions, _ := e.actionsAt("main.tf", "concat", nil); len(actions) == 0 || actions[0].IsPreferred != nil || e.offered["codeActionProvider"] == nil {
		t.Errorf("got %+v", actions)
	}
}
