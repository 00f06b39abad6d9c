package recording

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Settle applies the root module, and refreshes it once, as some resources change on their first read. It returns the state file.
func (tf *Terraform) Settle(vars string) string {
	tf.Apply(vars)
	tf.run("apply", "-no-color", "-input=false", "-auto-approve", "-refresh-only", tf.varFileFlag(vars))
	return string(tf.run("state", "pull"))
}

// Changes plans the root module in dir from the state of the applied one. It returns a line for each instance that changes, in order:
//
//	replace aws_vpc.main
//	move aws_subnet.public from aws_subnet.old
//
// A plan that prevent_destroy refuses still has its changes.
func (tf *Terraform) Changes(dir, vars string) string {
	edited := &Terraform{t: tf.t, dir: tf.t.TempDir(), env: os.Environ()}
	state := tf.run("state", "pull")
	if err := os.CopyFS(edited.dir, os.DirFS(dir)); err != nil {
		tf.t.Fatal(err)
	}
	// The lock file of a test has no hashes.
	_ = os.Remove(filepath.Join(edited.dir, ".terraform.lock.hcl"))
	if err := os.WriteFile(filepath.Join(edited.dir, "terraform.tfstate"), state, 0o600); err != nil {
		tf.t.Fatal(err)
	}
	edited.run("init", "-no-color", "-input=false")
	edited.env = tf.env
	// If it fails for any other reason, it writes no plan to show.
	_ = edited.command("plan", "-no-color", "-input=false", "-refresh=false", "-out=plan", tf.varFileFlag(vars)).Run()
	var shown shownPlan
	if err := json.Unmarshal(edited.run("show", "-json", "plan"), &shown); err != nil {
		tf.t.Fatal(err)
	}
	var lines []string
	for _, r := range shown.Resources {
		action := r.Change.Actions[0]
		switch {
		case r.Mode != "managed" || action == "no-op" && r.Previous == "":
			continue
		case action == "no-op":
			action = "move"
		case len(r.Change.Actions) > 1:
			action = "replace"
		}
		line := action + " " + r.Address
		if r.Previous != "" {
			line += " from " + r.Previous
		}
		lines = append(lines, line+"\n")
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}
