package main

import (
	"errors"
	"flag"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"hcl-ls/internal/fixture"
	"hcl-ls/internal/recording"
)

var (
	recordPlans = flag.Bool("record", false, "plan the roots in testdata/plans and testdata/changes again, using terraform and moto_server from PATH")
	updatePlans = flag.Bool("update", false, "rewrite the lists of what is undecided in testdata/plans and testdata/changes")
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
		saveInArchive(t, planArchive(t), name, text)
	}
	tf := recording.Init(t, f.Dir)
	version, lock := tf.Versions()
	saveInArchive(t, planArchive(t), "terraform-version", version+"\n")
	if lock != "" {
		saveFile(lockFile, lock)
	}
	if vars, applied := f.Sections["apply-vars"]; applied {
		saveFile(stateFile, tf.Apply(vars))
	}
	f.Sections["plan"] = tf.Plan(f.Sections["plan-vars"]).String()
	saveInArchive(t, planArchive(t), "plan", f.Sections["plan"])
}

// planArchive returns the path of the archive of the running subtest.
func planArchive(t *testing.T) string { return path.Join(plansDir, path.Base(t.Name())+".txtar") }

// saveInArchive replaces or adds a file or a section in an archive.
func saveInArchive(t *testing.T, archivePath, name, text string) {
	archive, err := txtar.ParseFile(archivePath)
	if err != nil {
		t.Fatal(err)
	}
	saved := txtar.File{Name: name, Data: []byte(text)}
	if i := slices.IndexFunc(archive.Files, func(file txtar.File) bool { return file.Name == name }); i >= 0 {
		archive.Files[i] = saved
	} else {
		archive.Files = slices.Insert(archive.Files, endOfFolder(archive, name), saved)
	}
	if err := os.WriteFile(archivePath, txtar.Format(archive), 0o644); err != nil {
		t.Fatal(err)
	}
}

// endOfFolder returns the place after the last file of an archive that lies in the same folder as name, or else its end.
func endOfFolder(archive *txtar.Archive, name string) int {
	for i, file := range slices.Backward(archive.Files) {
		if strings.HasPrefix(file.Name, path.Dir(name)+"/") {
			return i + 1
		}
	}
	return len(archive.Files)
}
