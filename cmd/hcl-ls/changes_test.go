package main

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"hcl-ls/analysis/change"
	"hcl-ls/analysis/edit"
	"hcl-ls/diagnostics"
	"hcl-ls/diagnostics/fix"
	"hcl-ls/internal/fixture"
	"hcl-ls/internal/recording"
)

const changesDir = "../../testdata/changes"

// predictedChanges is the output of diff.
type predictedChanges struct {
	Environments []struct {
		ID      string
		Changes []predictedChange
		Unseen  []string
	}
}

type predictedChange struct {
	Address, Action string
	Certain         bool
}

// TestChanges holds diff and the fixes of unintended-destroy against plans that Terraform made of edits. The README in changesDir gives the format.
func TestChanges(t *testing.T) {
	fixture.Each(t, changesDir+"/*.txtar", func(t *testing.T, archive *fixture.Fixture) {
		b := &deployedBase{t: t, archive: archive, path: path.Join(changesDir, path.Base(t.Name())+".txtar")}
		if *recordPlans {
			b.apply()
		}
		for _, name := range b.edits() {
			b.checkEdit(name)
		}
	})
}

// deployedBase is one archive.
type deployedBase struct {
	t       *testing.T
	archive *fixture.Fixture
	path    string
	// terraform has applied it, if plans are being recorded.
	terraform *recording.Terraform
}

func (b *deployedBase) apply() {
	_ = os.Remove(b.archive.Join("before/" + lockFile))
	b.terraform = recording.Init(b.t, b.archive.Join("before"))
	if _, lock := b.terraform.Versions(); lock != "" {
		b.archive.Write(b.t, "before/"+lockFile, lock)
		saveInArchive(b.t, b.path, "before/"+lockFile, lock)
	}
	state := b.terraform.Settle(b.archive.Sections["vars"])
	if _, isWanted := b.archive.Sections["state"]; isWanted {
		b.save("state", state)
	}
}

func (b *deployedBase) save(section, text string) {
	b.archive.Sections[section] = text
	saveInArchive(b.t, b.path, section, text)
}

// expect compares a text with a section, which need not be there if the text is empty.
func (b *deployedBase) expect(section, text string) {
	switch wanted := b.archive.Sections[section]; {
	case text == wanted:
	case *recordPlans || *updatePlans:
		b.save(section, text)
	default:
		b.t.Errorf("%s: if this is a gain, run the test with -update:\n%s", section, udiff.Unified("wanted", "got", wanted, text))
	}
}

// lay writes the files that the archive has in one of its folders into a repository.
func (b *deployedBase) lay(repository *fixture.Fixture, folder string) {
	for name, text := range b.archive.Files {
		if inner, isInside := strings.CutPrefix(name, folder+"/"); isInside {
			repository.Write(b.t, inner, text)
		}
	}
	for name := range strings.FieldsSeq(b.archive.Sections[folder+"/deleted"]) {
		repository.Remove(b.t, name)
	}
}

func (b *deployedBase) edits() (names []string) {
	for _, section := range slices.Sorted(maps.Keys(b.archive.Sections)) {
		if name, isEdit := strings.CutSuffix(section, "/about"); isEdit {
			names = append(names, name)
		}
	}
	return names
}

// edited returns a repository that has committed the root, with an edit in its work tree.
func (b *deployedBase) edited(name string) *fixture.Fixture {
	repository := fixture.New(b.t, "-- .gitignore --\n")
	b.lay(repository, "before")
	repository.Commit(b.t)
	b.lay(repository, name)
	return repository
}

func (b *deployedBase) checkEdit(name string) {
	repository := b.edited(name)
	b.expect(name+"/undecided", b.judge(repository, name+"/plan"))
	if state, hasState := b.archive.Sections["state"]; hasState {
		file := filepath.Join(b.t.TempDir(), "state.json")
		if err := os.WriteFile(file, []byte(state), 0o600); err != nil {
			b.t.Fatal(err)
		}
		b.expect(name+"/undecided-from-state", b.judge(repository, name+"/plan", "--state", file))
	}

	story, isFixed := fixDestructions(b.t, repository)
	if isFixed && b.terraform == nil && story != b.archive.Sections[name+"/unintended"] && *updatePlans {
		b.t.Errorf("%s has another fix, which takes -record", name)
	}
	b.expect(name+"/unintended", story)
	if isFixed {
		b.expect(name+"/undecided-once-fixed", b.judge(repository, name+"/plan-once-fixed"))
	}
}

// gravity ranks the actions. A change that is not certain must be at least as grave as the real one.
var gravity = map[string]int{"move": 1, "create": 2, "update": 2, "forget": 2, "replace": 3, "delete": 3}

// judge fails the test for each change that diff gets wrong, given the section with the real plan. It returns those that are undecided.
func (b *deployedBase) judge(repository *fixture.Fixture, section string, flags ...string) string {
	if b.terraform != nil && len(flags) == 0 {
		b.save(section, b.terraform.Changes(repository.Dir, b.archive.Sections["vars"]))
	}
	planned, isRecorded := b.archive.Sections[section]
	if !isRecorded {
		b.t.Fatalf("%s is not recorded", section)
	}
	said := map[string]predictedChange{}
	var undecided, unseen []string
	for _, e := range executeJSON[predictedChanges](b.t, append([]string{"diff", "--base", "HEAD", repository.Dir}, flags...)...).Environments {
		if dir, _ := filepath.Abs(e.ID); dir == repository.Dir {
			for _, c := range e.Changes {
				said[c.Address] = c
			}
			unseen = e.Unseen
		}
	}
	actions := map[string]string{}
	for line := range strings.Lines(planned) {
		action, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		address, previous, _ := strings.Cut(rest, " from ")
		// Terraform moves an instance before it destroys it.
		if action == "delete" && said[previous].Action != "" {
			address = previous
		}
		actions[address] = action
	}
	addresses := slices.AppendSeq(slices.Collect(maps.Keys(actions)), maps.Keys(said))
	for _, address := range slices.Compact(slices.Sorted(slices.Values(addresses))) {
		c := said[address]
		switch {
		case c.Certain && c.Action == actions[address]:
		case !c.Certain && gravity[c.Action] >= gravity[actions[address]]:
			undecided = append(undecided, fmt.Sprintf("may %s %s\n", c.Action, address))
		case !slices.Contains(unseen, address):
			b.t.Errorf("%s %v: diff says %+v of %s, and the plan %q", section, flags, c, address, actions[address])
		}
	}
	for _, address := range unseen {
		undecided = append(undecided, "unseen "+address+"\n")
	}
	return strings.Join(undecided, "")
}

// fixDestructions applies the fixes of unintended-destroy until none is left. It returns the first diagnostics and each fix, as a text.
func fixDestructions(t *testing.T, repository *fixture.Fixture) (story string, isFixed bool) {
	for {
		s := repository.Snapshot()
		plans, err := change.PredictAll(t.Context(), s, s.EnvironmentsOf(repository.Dir))
		if err != nil {
			t.Fatal(err)
		}
		var edits []edit.Edit
		for _, d := range diagnostics.Destructions(s, plans) {
			if !isFixed {
				message, _, _ := strings.Cut(d.Message, " This assumes")
				story += fmt.Sprintf("%s: %s: %s\n", repository.Name(d.At.File.Path), d.At.Text(), message)
			}
			if fixes := fix.Answers(t.Context(), s, d); len(fixes) > 0 && edits == nil {
				edits = fixes[0].Edits
			}
		}
		if edits == nil {
			return story, isFixed
		}
		for _, inFile := range edit.ByFile(edits) {
			file := inFile[0].At.File
			repository.Write(t, repository.Name(file.Path), edit.Apply(file.Span(0, len(file.Text)), inFile))
			for _, e := range inFile {
				story += fmt.Sprintf("fix in %s: %s\n", repository.Name(file.Path), strings.Join(strings.Fields(e.Text), " "))
			}
		}
		isFixed = true
	}
}
