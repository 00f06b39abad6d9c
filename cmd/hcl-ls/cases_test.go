package main

import (
	"encoding/json"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"hcl-ls/internal/fixture"
)

const casesDir = "../../testdata/cases"

// expectation is the expect section of a case. The README in casesDir gives the meaning of each key.
type expectation struct {
	verdict
	Outputs   map[string]output
	Hidden    []string
	Unchanged bool
	Fixed     *struct {
		Absent, Present []string
		Notes           []wanted
		Outputs         map[string]output
	}
	Bundled bool
	Args    []string
}

// verdict is what check must report.
type verdict struct {
	Errors, Notes []wanted
	Fails         bool
	Flagged       flagged
	Quiet         []string
	Clean         bool
}

// wanted describes a diagnostic. A field that is left out matches anything.
type wanted struct {
	line
	Code, Severity oneOf
	Or, Related    []line
}

// output is a root output, as values prints it or as a case wants it.
type output struct {
	State     oneOf
	Value     *any
	Preview   *string
	Sensitive bool
	// Assumable, in a case, allows another value if the answer says what it Assumes.
	Assumable bool
	Assumes   any
}

// oneOf is a string, or a list of which any will do.
type oneOf []string

func (o *oneOf) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]string)(o))
}

func (o oneOf) allows(word string) bool { return len(o) == 0 || slices.Contains(o, word) }

// flagged wants an error or a warning. It is written as the code, or as true for any code.
type flagged []wanted

func (f *flagged) UnmarshalJSON(data []byte) error {
	*f = flagged{{Severity: oneOf{"error", "warning"}}}
	if string(data) == "true" {
		return nil
	}
	return json.Unmarshal(data, &(*f)[0].Code)
}

func TestCases(t *testing.T) {
	fixture.Each(t, casesDir+"/*.txtar", func(t *testing.T, f *fixture.Fixture) {
		var expect expectation
		decoder := json.NewDecoder(strings.NewReader(f.Sections["expect"]))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&expect); err != nil {
			t.Fatal(err)
		}
		flags := expect.flags(f)
		compareDiagnostics(t, diagnose(t, f, flags...), expect.verdict)
		compareOutputs(t, f, expect.Outputs, flags...)
		checkHidden(t, f, expect.Hidden, flags...)
		if expect.Unchanged && !maps.Equal(fixedFiles(t, f, flags), f.Files) {
			t.Error("fix changes a file")
		}
		if expect.Fixed != nil {
			t.Run("fixed", func(t *testing.T) {
				compareSources(t, fixedFiles(t, f, flags), expect.Fixed.Absent, expect.Fixed.Present)
				compareDiagnostics(t, diagnose(t, f, flags...), verdict{Notes: expect.Fixed.Notes})
				compareOutputs(t, f, expect.Fixed.Outputs, flags...)
			})
		}
	})
}

// flags returns the flags of every command in the case.
func (e expectation) flags(f *fixture.Fixture) []string {
	var flags []string
	if !e.Bundled {
		flags = []string{"--schema", casesDir + "/schema.json"}
	}
	for _, arg := range e.Args {
		// Cases run in parallel, so none can make its own directory the working one.
		if _, isFile := f.Files[arg]; isFile {
			arg = f.Join(arg)
		}
		flags = append(flags, arg)
	}
	return flags
}

// diagnostics returns all that must be reported, each with the severities that will do.
func (v verdict) diagnostics() []wanted {
	all := slices.Clone(v.Flagged)
	if v.Fails {
		all = append(all, wanted{Severity: oneOf{"error"}})
	}
	for _, w := range v.Errors {
		w.Severity = oneOf{"error"}
		all = append(all, w)
	}
	for _, w := range v.Notes {
		if w.Severity == nil {
			w.Severity = oneOf{"warning", "hint"}
		}
		all = append(all, w)
	}
	return all
}

func (w wanted) matches(d reported) bool {
	isPlaced := w.File == "" || d.line == w.line || slices.Contains(w.Or, d.line)
	lacksCause := slices.ContainsFunc(w.Related, func(at line) bool { return at != d.line && !slices.Contains(d.Related, at) })
	isOfKind := w.Code.allows(d.Code) && w.Severity.allows(d.Severity)
	return isOfKind && isPlaced && !lacksCause
}

// compareDiagnostics fails for what is missed, and for any error or warning that want does not list.
func compareDiagnostics(t *testing.T, found []reported, want verdict) {
	t.Helper()
	listed := want.diagnostics()
	for _, w := range listed {
		if !slices.ContainsFunc(found, w.matches) {
			t.Errorf("missed: %+v", w)
		}
	}
	for _, d := range found {
		isListed := slices.ContainsFunc(listed, func(w wanted) bool { return w.matches(d) })
		switch {
		case d.Severity != "hint" && !isListed:
			t.Errorf("not listed: %+v", d)
		case d.Severity == "warning" && want.Clean,
			d.Severity != "error" && slices.Contains(want.Quiet, d.Code):
			t.Errorf("unwanted: %+v", d)
		}
	}
}

func compareOutputs(t *testing.T, f *fixture.Fixture, want map[string]output, flags ...string) {
	t.Helper()
	if len(want) == 0 {
		return
	}
	got := executeJSON[struct{ Outputs map[string]output }](t, append([]string{"values", f.Dir}, flags...)...).Outputs
	for name, w := range want {
		if !w.allows(got[name]) {
			encoded, _ := json.Marshal([]output{got[name], w})
			t.Errorf("output %s, and what is wanted: %s", name, encoded)
		}
	}
}

func (o output) allows(got output) bool {
	switch {
	case len(got.State) == 0, !slices.Contains(o.State, got.State[0]), got.Sensitive != o.Sensitive:
		return false
	case o.Sensitive:
		return got.Value == nil && got.Preview == nil
	case o.Assumable && got.Assumes != nil:
		return true
	case o.Preview != nil && !reflect.DeepEqual(o.Preview, got.Preview):
		return false
	}
	// Where several states will do, the value binds only an answer that claims to know it.
	return o.Value == nil || got.State[0] != "known" || reflect.DeepEqual(o.Value, got.Value)
}

// fixedFiles runs fix, and returns the text that the fixture's files then have.
func fixedFiles(t *testing.T, f *fixture.Fixture, flags []string) map[string]string {
	t.Helper()
	_, messages, status := execute(t, append([]string{"fix", f.Dir}, flags...)...)
	if status > 1 {
		t.Fatalf("fix: exit %d: %s", status, messages)
	}
	files := map[string]string{}
	for name := range f.Files {
		data, err := os.ReadFile(f.Join(name))
		if err != nil {
			t.Fatal(err)
		}
		files[name] = string(data)
	}
	return files
}

// compareSources checks that the .tf files among files lack the texts in absent, and hold those in present.
func compareSources(t *testing.T, files map[string]string, absent, present []string) {
	t.Helper()
	source := ""
	for name, text := range files {
		if strings.HasSuffix(name, ".tf") {
			source += text
		}
	}
	for _, text := range absent {
		if strings.Contains(source, text) {
			t.Errorf("%q is still in:\n%s", text, source)
		}
	}
	for _, text := range present {
		if !strings.Contains(source, text) {
			t.Errorf("%q is not in:\n%s", text, source)
		}
	}
}
