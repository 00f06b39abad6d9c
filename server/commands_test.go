package server

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/uri"

	"hcl-ls/hover"
)

func command[T any](e *editor, name, file string, more obj) (result T) {
	e.t.Helper()
	argument := obj{"uri": uri.File(e.Join(file))}
	maps.Copy(argument, more)
	e.call("workspace/executeCommand", obj{"command": "hcl-ls." + name, "arguments": []obj{argument}}, &result)
	return result
}

func TestPinVariableFile(t *testing.T) {
	e := start(t, stages, "", nil)
	// The file makes a found environment, in which a failure is only a warning.
	e.graded("main.tf", aWarning)
	choices := command[evaluationContext](e, "context", "main.tf", nil).VarFileChoices
	if !slices.Equal(choices, []string{e.Join("prod.tfvars")}) {
		t.Fatalf("the choices are %q", choices)
	}
	if got := command[evaluationContext](e, "pin", "main.tf", obj{"varFiles": choices}).VarFiles; !slices.Equal(got, choices) {
		t.Errorf("the files are %q", got)
	}
	e.graded("main.tf", anError)
	// An unsaved edit of the variable file counts.
	e.open("prod.tfvars")
	e.replace("prod.tfvars", "prod", "dev")
	e.diagnosed("main.tf")
	e.replace("prod.tfvars", "dev", "prod")
	e.diagnosed("main.tf", "unknown-key")
	command[evaluationContext](e, "pin", "main.tf", obj{"varFiles": []string{}})
	e.graded("main.tf", aWarning)
}

func TestPinRootAndInstance(t *testing.T) {
	e := start(t, `
-- a/main.tf --
module "m" {
  source   = "../m"
  for_each = toset(["x", "y"])
  name     = "a-${each.key}"
}
-- b/main.tf --
module "m" {
  source = "../m"
  name   = "b-only"
}
-- m/main.tf --
variable "name" {}
output "name" { value = var.name$0 }
`, "", nil)
	shown := func() (names []string) {
		text := e.hoverAt("m/main.tf", "var.name")
		return slices.DeleteFunc([]string{"a-x", "a-y", "b-only"}, func(name string) bool { return !strings.Contains(text, name) })
	}
	contains(t, e.hoverAt("m/main.tf", "var.name"), "3 results", "`b: module.m`")
	context := command[evaluationContext](e, "pin", "m/main.tf", obj{"root": e.Join("a")})
	if got := shown(); !slices.Equal(got, []string{"a-x", "a-y"}) || len(context.Roots) != 2 || len(context.Instances) != 2 {
		t.Fatalf("with a root pinned: %q, %+v", got, context)
	}
	command[evaluationContext](e, "pin", "m/main.tf", obj{"instance": context.Instances[1]})
	if got := shown(); !slices.Equal(got, []string{"a-y"}) {
		t.Errorf("with an instance pinned: %q", got)
	}
	command[evaluationContext](e, "pin", "m/main.tf", obj{"instance": nil, "root": nil})
	if got := shown(); len(got) != 3 {
		t.Errorf("with no pin: %q", got)
	}
}

func TestSelectedState(t *testing.T) {
	e := start(t, `
-- main.tf --
resource "random_integer" "n" {
  min = 2
  max = 2
}
resource "terraform_data" "shard" { count = random_integer.n.result$0 }
-- prod.tfstate --
{"version": 4, "resources": [{"mode": "managed", "type": "random_integer", "name": "n", "instances": [{"attributes": {"id": "2", "min": 2, "max": 2, "result": 2}}]}]}
`, "", nil)
	contains(t, e.diagnosed("main.tf", "unknown-count")[0].Message, "first apply", "stateFile")
	command[evaluationContext](e, "pin", "main.tf", obj{"stateFile": command[evaluationContext](e, "context", "main.tf", nil).StateFileChoices[0]})
	e.await(func() bool { return e.published["main.tf"].Diagnostics[0].Severity == 2 })
	contains(t, e.diagnosed("main.tf", "unknown-count")[0].Message, "from empty state")
	contains(t, e.hoverAt("main.tf", "result"), "known now", "from state")
	contains(t, command[hover.Preview](e, "plan", "main.tf", nil).Text, "terraform_data.shard[1] {")
}

const chart = `
-- main.tf --
resource "aws_sns_topic" "t" {}
locals {
  values = [templatefile("values.tftpl", { arn = aws_sns_topic.t.arn })]$0
}
output "values" { value = local.values }
-- values.tftpl --
topic: ${arn}
size: 1
`

func TestLivePreview(t *testing.T) {
	e := start(t, chart, "", nil)
	first := command[hover.Preview](e, "preview", "main.tf", obj{"range": e.find("main.tf", "templatefile")})
	if first.Text != "topic: ${aws_sns_topic.t.arn}\nsize: 1\n" || first.Language != "yaml" {
		t.Fatalf("the preview is %+v", first)
	}
	e.open("values.tftpl")
	e.replace("values.tftpl", "1", "${1 + 1}")
	e.replace("main.tf", "locals", "\n\nlocals")
	for file, more := range map[string]obj{"main.tf": {"anchor": first.Anchor}, "values.tftpl": nil} {
		contains(t, command[hover.Preview](e, "preview", file, more).Text, "size: 2")
	}
	contains(t, command[hover.Preview](e, "explain", "main.tf", obj{"range": e.find("main.tf", " aws_sns_topic.t.arn ")}).Text, "**known after apply**")
}

func TestTemplateFile(t *testing.T) {
	e := start(t, chart, "", nil)
	e.open("values.tftpl")
	contains(t, e.hoverAt("values.tftpl", "arn"), "known after apply", "aws_sns_topic.t.arn")
	e.replace("values.tftpl", "arn", "arm")
	d := e.diagnosed("values.tftpl", "undefined-reference")[0]
	contains(t, d.Message, "Did you mean arn?")
	if got := e.text("values.tftpl", d.Range); got != "arm" {
		t.Errorf("the diagnostic is on %q", got)
	}
	e.diagnosed("main.tf", "undefined-reference")
}

func TestStackOutputs(t *testing.T) {
	e := start(t, `
-- main.tf --
resource "aws_cloudformation_stack" "s" {
  name          = "s"
  template_body = file("stack.yaml")
}
output "url" { value = aws_cloudformation_stack.s.outputs.QueueURL$0 }
-- stack.yaml --
Outputs:
  QueueUrl:
    Value: !Ref Queue
`, "", nil)
	contains(t, e.diagnosed("main.tf", "unknown-key")[0].Message, "Did you mean QueueUrl?")
	contains(t, e.hoverAt("main.tf", "outputs"), "`QueueUrl`")
}

func TestInlayHintKinds(t *testing.T) {
	const archive = `
resource "terraform_data" "a" { count = 1 + 1 }
output "n" { value = length(terraform_data.a) }
output "id" { value = terraform_data.a[0].id }$0
`
	for off, want := range map[string]string{"": "→ 2 instances|→ 2|after apply", "values": "→ 2 instances|after apply", "afterApply": "→ 2 instances|→ 2", "instances": "→ 2|after apply"} {
		e := start(t, archive, "", obj{"inlayHints": obj{off: false}})
		if got := e.hints("main.tf"); got != want {
			t.Errorf("without %q: %s", off, got)
		}
	}
}

func TestIgnoreCommentAndProjectFile(t *testing.T) {
	e := start(t, `
-- main.tf --
output "a" { value = var.a }$0
output "b" { value = { a = 1 }.b }
-- .hcl-ls.hcl --
severity = { unknown-key = "off" }
`, "", nil)
	e.diagnosed("main.tf", "undefined-reference")
	e.replace("main.tf", "var.a }", "var.a } # hcl-ls:ignore undefined-reference")
	e.diagnosed("main.tf")
}
