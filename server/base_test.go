package server

import (
	"testing"

	"hcl-ls/internal/fixture"
)

// withNewResource returns a repository on the branch main, in which main.tf is not yet committed.
func withNewResource(t *testing.T) *fixture.Fixture {
	t.Helper()
	f := fixture.New(t, `
-- backend.tf --
terraform {
  backend "s3" {}
}
-- main.tf --
resource "terraform_data" "key" {}
resource "terraform_data" "policy" { count = terraform_data.key.id == "own" ? 1 : 0 }
`)
	f.Git(t, "init", "-b", "main")
	f.Git(t, "add", "backend.tf")
	f.Git(t, "commit", "-m", "first")
	f.Git(t, "add", "main.tf")
	return f
}

func TestDiagnosticsFollowTheBase(t *testing.T) {
	for name, capabilities := range map[string]string{"usual": "", "vouching": `{"experimental": {"watchesWorkspaceFolders": true}}`} {
		t.Run(name, func(t *testing.T) {
			f := withNewResource(t)
			e := connect(t, f, capabilities, nil)
			e.open("main.tf")
			e.graded("main.tf", anError)
			f.Git(t, "commit", "-m", "second")
			e.graded("main.tf", aWarning)

			// As a fetch does, from a remote that lacks the second commit and then has it.
			f.Git(t, "update-ref", "refs/remotes/origin/main", "HEAD~1")
			f.Git(t, "symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/main")
			e.graded("main.tf", anError)
			f.Git(t, "update-ref", "refs/remotes/origin/main", "HEAD")
			e.graded("main.tf", aWarning)
		})
	}
}

func TestBaseSetting(t *testing.T) {
	f := withNewResource(t)
	f.Git(t, "commit", "-m", "second")
	e := connect(t, f, `{"experimental": {"didEvaluateNotification": true}}`, obj{"base": "HEAD~1"})
	e.open("main.tf")
	e.graded("main.tf", anError)

	e.notify("workspace/didChangeConfiguration", obj{"settings": obj{"base": "nope"}})
	e.graded("main.tf", aWarning)
	e.await(func() bool { return e.settled })
	e.replace("main.tf", "own", "other")
	e.graded("main.tf", aWarning)
	e.await(func() bool { return e.settled })

	e.mu.Lock()
	defer e.mu.Unlock()
	messages := e.received["window/showMessage"]
	if len(messages) != 1 {
		t.Fatalf("the messages are %s", messages)
	}
	contains(t, string(messages[0]), "the setting base", "nope", "no such branch, tag or commit")
}
