package server

import (
	"os"
	"os/exec"
	"testing"

	"hcl-ls/internal/fixture"
)

func runGit(t *testing.T, f *fixture.Fixture, arguments ...string) {
	t.Helper()
	command := exec.Command("git", append([]string{"-c", "user.name=a", "-c", "user.email=a@example.test"}, arguments...)...)
	command.Dir = f.Dir
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull}
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("git %v: %v\n%s", arguments, err, output)
	}
}

// withNewResource returns a repository on the branch main, in which main.tf is not yet committed.
func withNewResource(t *testing.T) *fixture.Fixture {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	f := fixture.New(t, `
-- backend.tf --
terraform {
  backend "s3" {}
}
-- main.tf --
resource "terraform_data" "key" {}
resource "terraform_data" "policy" { count = terraform_data.key.id == "own" ? 1 : 0 }
`)
	runGit(t, f, "init", "-b", "main")
	runGit(t, f, "add", "backend.tf")
	runGit(t, f, "commit", "-m", "first")
	runGit(t, f, "add", "main.tf")
	return f
}

func TestDiagnosticsFollowTheBase(t *testing.T) {
	for name, capabilities := range map[string]string{"usual": "", "vouching": `{"experimental": {"watchesWorkspaceFolders": true}}`} {
		t.Run(name, func(t *testing.T) {
			f := withNewResource(t)
			e := connect(t, f, capabilities, nil)
			e.open("main.tf")
			e.graded("main.tf", anError)
			runGit(t, f, "commit", "-m", "second")
			e.graded("main.tf", aWarning)

			// As a fetch does, from a remote that lacks the second commit and then has it.
			runGit(t, f, "update-ref", "refs/remotes/origin/main", "HEAD~1")
			runGit(t, f, "symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/main")
			e.graded("main.tf", anError)
			runGit(t, f, "update-ref", "refs/remotes/origin/main", "HEAD")
			e.graded("main.tf", aWarning)
		})
	}
}

func TestBaseSetting(t *testing.T) {
	f := withNewResource(t)
	runGit(t, f, "commit", "-m", "second")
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
