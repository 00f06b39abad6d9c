package server

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"hcl-ls/internal/canary"
	"hcl-ls/internal/fixture"
)

const deployedQueues = `
-- app/main.tf --
terraform {
  backend "s3" {}
}
variable "prefix" {}
module "queues" {
  source = "../queues"
  prefix = var.prefix
}
-- app/envs/dev.tfvars --
prefix = "dev"
-- app/envs/prod.tfvars --
prefix = "prod"
-- queues/main.tf --
variable "prefix" {}
resource "aws_sqs_queue" "jobs" {
  count         = 2
  name          = "${var.prefix}-jobs-${count.index}"
  delay_seconds = 1
}
`

// startDeployed starts a server in a repository that has committed an archive, and opens a file.
func startDeployed(t *testing.T, archive, name string) *editor {
	f := fixture.New(t, archive)
	f.Commit(t)
	e := connect(t, f, takesActions, nil)
	e.open(name)
	return e
}

// marked waits until the latest version of a file has marks with just these beginnings.
func (e *editor) marked(name string, messages ...string) (marks []shown) {
	e.t.Helper()
	e.await(func() bool {
		last := e.published[name]
		marks = slices.DeleteFunc(slices.Clone(last.Diagnostics), func(d shown) bool { return d.Code != "destroys" })
		return last.Version == e.versions[name] && slices.EqualFunc(marks, messages, func(d shown, start string) bool { return strings.HasPrefix(d.Message, start) })
	})
	return marks
}

func (e *editor) wholeChange(name string) string {
	e.t.Helper()
	var preview struct{ Text string }
	e.call("workspace/executeCommand", obj{"command": diffCommand, "arguments": []obj{e.document(name)}}, &preview)
	return preview.Text
}

func TestMarkInASharedModule(t *testing.T) {
	const name = "queues/main.tf"
	e := startDeployed(t, deployedQueues, name)
	e.replace(name, "-jobs-", "-work-")
	marks := e.marked(name, "replaces 4 instances in dev and prod")
	contains(t, e.text(name, marks[0].Range), "-work-")
	contains(t, e.wholeChange(name), "app#prod: 2 to replace", `name goes from "prod-jobs-1" to "prod-work-1", set at queues/main.tf:4`)

	// An update makes no noise.
	e.replace(name, "-work-", "-jobs-")
	e.replace(name, "= 1", "= 5")
	e.marked(name)
	contains(t, e.wholeChange(name), "2 to update in each")
}

func TestMarkInAVariableFile(t *testing.T) {
	const name = "app/envs/prod.tfvars"
	e := startDeployed(t, deployedQueues, name)
	e.replace(name, `"prod"`, `"live"`)
	e.marked(name, "replaces 2 instances in prod")
}

func TestMarkFollowsTheBase(t *testing.T) {
	const name = "queues/main.tf"
	e := startDeployed(t, deployedQueues, name)
	e.replace(name, "-jobs-", "-work-")
	e.marked(name, "replaces 4 instances")

	e.Write(t, name, e.Files[name])
	e.Git(t, "commit", "--all", "--message", "Rename the queues")
	e.marked(name)

	e.replace(name, "-work-", "-jobs-")
	e.marked(name, "replaces 4 instances")
}

func TestMovedFixEndsTheDestruction(t *testing.T) {
	const name = "queues/main.tf"
	e := startDeployed(t, deployedQueues, name)
	e.replace(name, `"jobs"`, `"work"`)
	e.replace(name, "= 1\n}", "= 1\n} /* no block can go\nin here */")
	e.diagnosed(name, "unintended-destroy")
	actions, _ := e.actionsAt(name, `"work"`, nil)
	e.perform(actions[0])
	e.diagnosed(name)
	e.marked(name)
	contains(t, e.Files[name], "from = aws_sqs_queue.jobs\n", "to   = aws_sqs_queue.work\n")
	contains(t, e.wholeChange(name), "In 2 environments: 4 to move.")
}

func TestMarksHideSecrets(t *testing.T) {
	e := startDeployed(t, `
-- main.tf --
variable "a" {
  default   = "canary"
  sensitive = true
}
locals { db_password = "canary" }
resource "terraform_data" "a" { triggers_replace = "id-${var.a}" }
resource "terraform_data" "b" { triggers_replace = [local.db_password] }
`, "main.tf")
	e.replace("main.tf", `= "canary"`, `= "2 canary"`)
	e.replace("main.tf", `= "canary"`, `= "3 canary"`)
	marks, _ := json.Marshal(e.marked("main.tf", "replaces", "replaces"))
	if all := string(marks) + e.wholeChange("main.tf"); canary.In(all) {
		t.Error(all)
	}
}
