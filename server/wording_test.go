package server

import (
	"strings"
	"testing"
)

const lateCount = `
-- main.tf --
resource "aws_kms_key" "search" {}
module "search" {
  source = "./search"
  key    = aws_kms_key.search.arn
}
module "remote" { source = "acme/network/aws" }
output "id" { value = module.remote.id }
-- search/main.tf --
variable "key" {}
resource "terraform_data" "policy" { count = var.key == "own" ? 1 : 0 }$0
`

const takesRelated = `"textDocument": {"publishDiagnostics": {"relatedInformation": true, "versionSupport": true}, "hover": {"contentFormat": ["markdown"]}}`

func TestAdviceNamesTheEditorsCommands(t *testing.T) {
	for names, want := range map[string][2]string{
		`{"state": ":HclLs state", "fetch": ":HclLs fetch"}`: {"select a state with :HclLs state.", "run :HclLs fetch"},
		`{}`: {"select a state with the setting stateFile.", "run hcl-ls fetch"},
	} {
		e := start(t, lateCount, `{`+takesRelated+`, "experimental": {"commandNames": `+names+`}}`, nil)
		contains(t, e.diagnosed("search/main.tf", "unknown-count")[0].Message, want[0])
		contains(t, e.hoverAt("main.tf", "value"), want[1])
	}
}

func TestHoverDoesNotRepeatDiagnostic(t *testing.T) {
	e := start(t, lateCount, `{`+takesRelated+`, "experimental": {"diagnosticsInHover": true}}`, nil)
	e.diagnosed("search/main.tf", "unknown-count")
	if text := e.hoverAt("search/main.tf", "key =="); !strings.Contains(text, "known after apply") || strings.Contains(text, "aws_kms_key") {
		t.Errorf("under the diagnostic, the hover is:\n%s", text)
	}
	contains(t, e.hoverAt("search/main.tf", "count"), "aws_kms_key.search.arn")
}

func TestTwoFilesOfOneName(t *testing.T) {
	e := start(t, lateCount, "", nil)
	contains(t, e.diagnosed("search/main.tf", "unknown-count")[0].RelatedInformation[0].Message, "passed by module.search (in ../main.tf)")
	contains(t, e.hoverAt("search/main.tf", "count"), "[../main.tf:4]")
}

func TestTemplateOfAnyName(t *testing.T) {
	e := start(t, `
-- main.tf --
locals { text = templatefile("${path.module}/values.yaml", {}) }$0
-- values.yaml --
-- other.yaml --
`, "", nil)
	for name, want := range map[string]bool{"values.yaml": true, "other.yaml": false, "main.tf": false} {
		if got := command[bool](e, "isTemplate", name, nil); got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
