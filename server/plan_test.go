package server

import (
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"
)

const shopPlan = `
-- main.tf --
variable "stage" {}
variable "owner" {}
module "search" {
  source = "./search"
  key    = var.stage == "prod" ? aws_kms_key.main.arn : "none"
}
resource "aws_kms_key" "main" {}
resource "aws_s3_bucket" "logs" {
  bucket = "logs-${var.stage}"
  versioning { enabled = true }
}
data "aws_iam_policy_document" "read" {
  statement { sid = var.stage }
}
resource "terraform_data" "each" { for_each = var.owner }
output "arn" { value = aws_s3_bucket.logs.arn }$0
-- search/main.tf --
variable "key" {}
resource "terraform_data" "policy" { count = var.key == "none" ? 0 : 1 }
-- .hcl-ls.hcl --
environments {
  names     = ["dev", "prod"]
  var_files = ["${name}.tfvars"]
}
-- dev.tfvars --
stage = "dev"
-- prod.tfvars --
stage = "prod"
`

// planIn returns the plan of an environment. Its text becomes the file "plan", so that its ranges can be read.
func planIn(e *editor, environment string, more obj) planDocument {
	e.t.Helper()
	command[evaluationContext](e, "pin", "main.tf", obj{"environment": environment})
	document := command[planDocument](e, "plan", "main.tf", more)
	e.Files["plan"] = document.Text
	return document
}

func TestPlanStartsWithItsSummary(t *testing.T) {
	e := start(t, shopPlan, `{"experimental": {"commandNames": {"state": ":HclLs state"}}}`, nil)
	_, got, _ := strings.Cut(planIn(e, "prod", nil).Text, "#prod\n")
	const want = `#
# Inputs: prod.tfvars
# No value here for: var.owner
# Workspace: "prod"
# State: empty
#
# The plan FAILS, with 1 error:
#   search/main.tf:2
#     count needs var.key, which is known only after apply (from
#     aws_kms_key.main.arn). The plan fails in module.search, in
#     prod. Use a separate bool, or apply -target=aws_kms_key.main
#     first. If this is not a first apply, select a state with
#     :HclLs state.
#
# 2 resources, 1 data source, 1 output.
# Not counted: 2 blocks whose instances can't be seen here.
# What only the provider sets is left out.

inputs {
  stage = "prod"
}

aws_kms_key.main {}

aws_s3_bucket.logs {
  bucket     = "logs-prod"
  versioning = [{ enabled = true }]
}

data.aws_iam_policy_document.read {
  json = <<-EOT
    {
      "Version": "2012-10-17",
      "Statement": [
        {
          "Sid": "prod",
          "Effect": "Allow"
        }
      ]
    }
  EOT
}

# terraform_data.each
#   Its instances can't be seen here. They depend on var.owner.

# module.search

# module.search.terraform_data.policy
#   Its instances can't be seen here. They depend on its count or
#   for_each, which fails in this plan.

outputs {
  arn = (known after apply: aws_s3_bucket.logs.arn)
}
`
	if got != want {
		t.Errorf("got:\n%s", got)
	}
	// The error of prod is not that of dev.
	contains(t, planIn(e, "dev", nil).Text, "# Inputs: dev.tfvars\n", "# Nothing was found that makes the plan fail.\n")
}

func TestPlanWithAllAttributes(t *testing.T) {
	e := start(t, shopPlan, "", nil)
	contains(t, planIn(e, "dev", obj{"all": true}).Text, "bucket_domain_name", "force_destroy", "mfa_delete")
}

func TestPlanOfBrokenVariableFileFails(t *testing.T) {
	e := start(t, strings.Replace(shopPlan, `stage = "dev"`, `stage = "dev" +`, 1), "", nil)
	contains(t, planIn(e, "dev", nil).Text, "The plan FAILS", "#   dev.tfvars:1\n")
}

func TestPlanOutlineAndLinks(t *testing.T) {
	e := start(t, shopPlan, "", nil)
	document := planIn(e, "prod", nil)
	var names []string
	for _, section := range document.Outline {
		names = append(names, section.Name)
		for _, child := range section.Children {
			names = append(names, "  "+child.Name)
		}
	}
	want := []string{
		"Summary", "inputs", "aws_kms_key.main", "aws_s3_bucket.logs", "data.aws_iam_policy_document.read", "terraform_data.each",
		"module.search", "  terraform_data.policy", "outputs",
	}
	if !slices.Equal(names, want) {
		t.Fatalf("the outline is %q", names)
	}
	if got := e.text("plan", document.Outline[2].Range); got != "aws_kms_key.main {}" {
		t.Errorf("the section is %q", got)
	}
	targets := map[string]protocol.Location{}
	for _, link := range document.Links {
		targets[e.text("plan", link.Range)] = link.Target
	}
	for from, to := range map[string][2]string{
		"prod.tfvars":                         {"prod.tfvars", ""},
		"stage":                               {"prod.tfvars", `"prod"`},
		"search/main.tf:2":                    {"search/main.tf", `var.key == "none" ? 0 : 1`},
		"aws_s3_bucket.logs":                  {"main.tf", `"logs"`},
		"module.search":                       {"main.tf", `"search"`},
		"module.search.terraform_data.policy": {"search/main.tf", `"policy"`},
		"arn":                                 {"main.tf", `"arn"`},
	} {
		target := targets[from]
		if name := e.Name(speltPath(target.URI)); name != to[0] || e.text(name, target.Range) != to[1] {
			t.Errorf("%s leads to %+v", from, target)
		}
	}
}
