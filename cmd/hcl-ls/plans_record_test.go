package main

import (
	"errors"
	"flag"
	"io/fs"
	"os"
	"path"
	"slices"
	"testing"

	"golang.org/x/tools/txtar"

	"hcl-ls/internal/fixture"
	"hcl-ls/internal/recording"
)

var (
	recordPlans = flag.Bool("record", false, "plan the roots in testdata/plans again, using terraform and moto_server from PATH")
	updatePlans = flag.Bool("update", false, "rewrite the lists of what is undecided in testdata/plans")
)

const (
	lockFile  = ".terraform.lock.hcl"
	stateFile = "terraform.tfstate"
)

// recordPlan runs Terraform on the fixture, and puts its answers in the fixture and in the archive.
func recordPlan(t *testing.T, f *fixture.Fixture) {
	recorded := []string{lockFile}
	// Without an apply, a state is one that was written for the test.
	if _, applied := f.Sections["apply-vars"]; applied {
		recorded = append(recorded, stateFile)
	}
	for _, name := range recorded {
		if err := os.Remove(f.Join(name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			t.Fatal(err)
		}
	}
	saveFile := func(name, text string) {
		f.Write(t, name, text)
		saveInArchive(t, name, text)
	}
	tf := recording.Init(t, f.Dir)
	version, lock := tf.Versions()
	saveInArchive(t, "terraform-version", version+"\n")
	if lock != "" {
		saveFile(lockFile, lock)
	}
	if vars, applied := f.Sections["apply-vars"]; applied {
		saveFile(stateFile, tf.Apply(vars))
	}
	f.Sections["plan"] = tf.Plan(f.Sections["plan-vars"]).String()
	saveInArchive(t, "plan", f.Sections["plan"])
}

// saveInArchive replaces or adds a file or a section in the archive of the running subtest.
func saveInArchive(t *testing.T, name, text string) {
	archivePath := path.Join(plansDir, path.Base(t.Name())+".txtar")
	archive, err := txtar.ParseFile(archivePath)
	if err != nil {
		t.Fatal(err)
	}
	saved := txtar.File{Name: name, Data: []byte(text)}
	if i := slices.IndexFunc(archive.Files, func(file txtar.File) bool { return file.Name == name }); i >= 0 {
		archive.Files[i] = saved
	} else {
		archive.Files = append(archive.Files, saved)
	}
	if err := os.WriteFile(archivePath, txtar.Format(archive), 0o644); err != nil {
		t.Fatal(err)
	}
}
