package hover

import (
	"strings"
	"testing"

	"hcl-ls/internal/fixture"
)

const policies = `
resource "aws_s3_bucket" "logs" {}
data "aws_iam_policy_document" "read" {
  statement {
    actions = ["s3:GetObject"]
  }
  statement {
    actions   = ["s3:ListBucket"]
    resources = [aws_s3_bucket.logs.arn]
  }
}
data "aws_iam_policy_document" "own" {
  for_each = toset(["a", "b"])
  statement { sid = each.key }
}
resource "aws_iam_policy" "b" {
  policy = data.aws_iam_policy_document.own["b"].json
}
locals {
  all = { read = data.aws_iam_policy_document.read.json, none = "{}" }
}
`

const readPolicy = `{
  "Version": "2012-10-17",
  "Statement": [
    {
      "Effect": "Allow",
      "Action": "s3:GetObject"
    },
    {
      "Effect": "Allow",
      "Action": "s3:ListBucket",
      "Resource": "${aws_s3_bucket.logs.arn}"
    }
  ]
}`

// preview returns the one at the cursor, having checked that its anchor gives the same.
func preview(t *testing.T, archive string) Preview {
	t.Helper()
	f := fixture.New(t, archive)
	s := f.Snapshot()
	file := s.File(f.Path)
	p, err := Show(t.Context(), s, file.Span(f.Offset, f.Offset), "")
	if p == nil {
		t.Fatalf("no preview: %v", err)
	}
	if again, err := Show(t.Context(), s, file.Span(0, 0), p.Anchor); again == nil || *again != *p {
		t.Errorf("the anchor %q gives %+v (%v), and the cursor %+v", p.Anchor, again, err, p)
	}
	return *p
}

func cursorAt(text, before string) string { return strings.Replace(text, before, "$0"+before, 1) }

func TestPolicyPreviews(t *testing.T) {
	for _, at := range []string{`data "aws_iam_policy_document" "read"`, `"read"`, "statement", "read.json"} {
		p := preview(t, cursorAt(policies, at))
		if p.Text != readPolicy || p.Language != "json" || p.Title != "data.aws_iam_policy_document.read" {
			t.Errorf("at %s: %+v", at, p)
		}
	}
	if p := preview(t, cursorAt(policies, `own["b"]`)); !strings.Contains(p.Text, `"Sid": "b"`) {
		t.Errorf("a use of one instance shows %s", p.Text)
	}
}

func TestPreviewOfLaterBlock(t *testing.T) {
	p := preview(t, cursorAt(policies, `"s3:ListBucket"`))
	if p.Text != "s3:ListBucket" || p.Title != "data.aws_iam_policy_document.read.statement[1].actions" {
		t.Errorf("got %+v", p)
	}
}

func TestPreviewNamesItsInstance(t *testing.T) {
	for archive, want := range map[string]string{
		cursorAt(policies, `"own"`):  `data.aws_iam_policy_document.own["a"], one of several instances`,
		cursorAt(policies, `"read"`): "the root module",
		"-- main.tf --\nmodule \"app\" { source = \"./app\" }\n-- app/main.tf --\nlocals { a = $01 }": "module.app",
	} {
		if got := preview(t, archive).Caption; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestPolicyAroundSecrets(t *testing.T) {
	const archive = `
variable "account" {
  default   = "canary"
  sensitive = true
}
data "aws_caller_identity" "current" {}
data "aws_iam_policy_document" "$0trust" {
  source_policy_documents = [jsonencode({ Statement = [{ Sid = var.account }] })]
  statement {
    sid       = "SID"
    actions   = ["sts:AssumeRole"]
    resources = ["arn:aws:iam::${var.account}:root"]
    dynamic "condition" {
      for_each = sensitive(["canary"])
      content {
        test     = "StringEquals"
        variable = "sts:ExternalId"
        values   = [condition.value]
      }
    }
  }
}
`
	for _, sid := range []string{"Known", "${data.aws_caller_identity.current.id}"} {
		text := preview(t, strings.Replace(archive, "SID", sid, 1)).Text
		if strings.Contains(text, "canary") || strings.Count(text, `"${(sensitive)}"`) != 3 || !strings.Contains(text, `"Sid": "`+sid) {
			t.Errorf("with the sid %s:\n%s", sid, text)
		}
	}
}

func TestPolicyOfLateInstance(t *testing.T) {
	p := preview(t, `
-- main.tf --
module "role" {
  source = "./role"
  count  = 30
  attach = count.index == 20
}
-- role/main.tf --
variable "attach" {}
data "aws_iam_policy_document" "$0dns" {
  count = var.attach ? 1 : 0
  statement { sid = "Dns" }
}
`)
	if !strings.Contains(p.Text, `"Sid": "Dns"`) || p.Caption != "module.role[20].data.aws_iam_policy_document.dns[0]" {
		t.Errorf("got %+v", p)
	}
}

func TestPreviewOfAnotherEnvironment(t *testing.T) {
	const archive = `
-- main.tf --
variable "on" {}
data "aws_iam_policy_document" "$0dns" {
  count = var.on ? 1 : 0
  statement { sid = "Dns" }
}
-- dev.tfvars --
on = DEV
-- prod.tfvars --
on = true
`
	for dev, want := range map[string]string{
		"true":  "dev: data.aws_iam_policy_document.dns[0]",
		"false": "prod: data.aws_iam_policy_document.dns[0]. The environment in use has none",
	} {
		if got := preview(t, strings.Replace(archive, "DEV", dev, 1)).Caption; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestPreviewIndentsJSON(t *testing.T) {
	for expression, want := range map[string]string{
		`jsonencode({ a = [1] })`:                           "{\n  \"a\": [\n    1\n  ]\n}\n",
		`jsonencode({ a = "x${var.n}", b = var.n })`:        "{\n  \"a\": \"x${var.n}\",\n  \"b\": ${var.n}\n}\n",
		`"{\"a\":\n1}"`:                                     "{\"a\":\n1}",
		`"{\"a\": no JSON}"`:                                `{"a": no JSON}`,
		`jsonencode({ a = ` + holeInJSON + `, b = var.n })`: `{"a":` + holeInJSON + `,"b":${var.n}}`,
	} {
		if got := preview(t, "variable \"n\" { type = number }\nlocals { text = $0"+expression+" }").Text; got != want {
			t.Errorf("%s gives %q, want %q", expression, got, want)
		}
	}
}

func TestPreviewMarksBadHole(t *testing.T) {
	for _, c := range []struct{ line, want, fault string }{
		{"${prot}", "${error: prot}", "The template uses prot"},
		{"${upper(prot)}", "${error}", "The template uses prot"},
		{"${name + 1}", "${error}", "must be a number"},
		{"${null}", "${error}", "This is null"},
		{"%{ for x in [1, name] }${x + 1} %{ endfor }", "2 ${error} ", "must be a number"},
		{"%{ if true }a${name.b}%{ endif }", "a${error: name.b}", "access attributes"},
		{"${name +} ${name}", "${syntax error} web", "syntax error"},
		{"${upper(name", "${syntax error}", "syntax error"},
		{"${.} $${a} ${.}", "${syntax error} ${a} ${syntax error}", "syntax error"},
		{"%{ if true }${name}", "${syntax error}web", "syntax error"},
	} {
		const archive = "-- main.tf --\nlocals { text = templatefile(\"t.yaml\", { name = \"web\" }) }\n-- t.yaml --\nfirst: ${name}\nport: PORT\nlast: ${name}\n"
		for _, at := range []string{"templatefile", "first"} {
			p := preview(t, cursorAt(strings.Replace(archive, "PORT", c.line, 1), at))
			if p.Text != "first: web\nport: "+c.want+"\nlast: web\n" || !strings.Contains(p.Fault, c.fault) || p.Paused {
				t.Errorf("%s, from %s: %+v", c.line, at, p)
			}
		}
	}
}

func TestPreviewMarksHoleAtTheEnd(t *testing.T) {
	p := preview(t, "-- main.tf --\nlocals { text = templatefile(\"t.tpl\", { a = 1 }) }\n-- t.tpl --\n$0a: ${a}\nb: ${a\n")
	if p.Text != "a: 1\nb: ${syntax error}\n" {
		t.Errorf("got %+v", p)
	}
}

func TestPreviewPauses(t *testing.T) {
	halfTyped := strings.Replace(policies, `["s3:GetObject"]`, `["s3:GetObject"] +`, 1)
	for archive, want := range map[string]string{
		cursorAt(halfTyped, `"read"`): "data.aws_iam_policy_document.read has a syntax error.",
		halfTyped + `output "o" { value = $0data.aws_iam_policy_document.read.json }`: "data.aws_iam_policy_document.read has an error.",
		`data "aws_iam_policy_document" "$0none" { count = 0 }`:                       "no instance evaluates",
		// The rest of this hole is code, and must not be shown as text.
		"-- main.tf --\nlocals { text = templatefile(\"t.json\", {}) }\n-- t.json --\n$0${jsonencode({\n  password = \"canary\"\n  b =\n})}\n": "The template has a syntax error.",
	} {
		if p := preview(t, archive); !p.Paused || !strings.Contains(p.Fault, want) || strings.Contains(p.Text, "canary") {
			t.Errorf("got %+v, want the fault %q", p, want)
		}
	}
}
