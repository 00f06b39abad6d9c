package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"hcl-ls/internal/fixture"
)

// execute runs a command, and returns its output, its messages and its exit status.
func execute(t *testing.T, args ...string) (stdout, stderr string, status int) {
	t.Helper()
	var out, messages strings.Builder
	status = run(t.Context(), args, &out, &messages)
	return out.String(), messages.String(), status
}

func executeJSON[T any](t *testing.T, args ...string) (result T) {
	t.Helper()
	out, messages, status := execute(t, append(args, "--format", "json")...)
	if err := json.Unmarshal([]byte(out), &result); err != nil || status > 1 {
		t.Fatalf("%v: exit %d, %v: %s", args, status, err, messages)
	}
	return result
}

// oneOf is a string, or a list of which any will do.
type oneOf []string

func (o *oneOf) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]string)(o))
}

type line struct {
	File string
	Line int
}

type reported struct {
	line
	Code, Severity, Message string
	Related                 []line
}

type wanted struct {
	line
	Code        oneOf
	Or, Related []line
}

type output struct {
	State     oneOf
	Value     *any
	Preview   *string
	Sensitive bool
}

func diagnose(t *testing.T, f *fixture.Fixture, flags ...string) []reported {
	t.Helper()
	found := executeJSON[struct{ Diagnostics []reported }](t, append([]string{"check", f.Dir}, flags...)...).Diagnostics
	name := func(at *line) {
		path, _ := filepath.Abs(at.File)
		at.File = f.Name(path)
	}
	for i := range found {
		name(&found[i].line)
		for j := range found[i].Related {
			name(&found[i].Related[j])
		}
	}
	return found
}

func (w wanted) matches(d reported) bool {
	return slices.Contains(w.Code, d.Code) && (d.line == w.line || slices.Contains(w.Or, d.line)) &&
		!slices.ContainsFunc(w.Related, func(at line) bool { return at != d.line && !slices.Contains(d.Related, at) })
}

func compareOutputs(t *testing.T, f *fixture.Fixture, want map[string]output, flags ...string) {
	t.Helper()
	got := executeJSON[struct{ Outputs map[string]output }](t, append([]string{"values", f.Dir}, flags...)...).Outputs
	for name, w := range want {
		g := got[name]
		if len(g.State) == 0 || !slices.Contains(w.State, g.State[0]) || g.Sensitive != w.Sensitive ||
			w.Sensitive && (g.Value != nil || g.Preview != nil) ||
			w.Value != nil && g.State[0] == "known" && !reflect.DeepEqual(w.Value, g.Value) ||
			w.Preview != nil && !reflect.DeepEqual(w.Preview, g.Preview) {
			encoded, _ := json.Marshal([]output{g, w})
			t.Errorf("output %s, and what is wanted: %s", name, encoded)
		}
	}
}

func TestCases(t *testing.T) {
	flags := []string{"--schema", "../../testdata/cases/schema.json"}
	fixture.Each(t, "../../testdata/cases/*.txtar", func(t *testing.T, f *fixture.Fixture) {
		var expect struct {
			Errors, Notes []wanted
			Quiet         []string
			Outputs       map[string]output
			Fixed         *struct {
				Absent, Present []string
				Outputs         map[string]output
			}
		}
		if err := json.Unmarshal([]byte(f.Sections["expect"]), &expect); err != nil {
			t.Fatal(err)
		}
		found := diagnose(t, f, flags...)
		for _, d := range found {
			isWanted := slices.ContainsFunc(expect.Errors, func(w wanted) bool { return w.matches(d) })
			if d.Severity == "error" && !isWanted || d.Severity != "error" && slices.Contains(expect.Quiet, d.Code) {
				t.Errorf("unwanted: %+v", d)
			}
		}
		for i, w := range slices.Concat(expect.Errors, expect.Notes) {
			if !slices.ContainsFunc(found, func(d reported) bool { return w.matches(d) && (d.Severity == "error") == (i < len(expect.Errors)) }) {
				t.Errorf("missed: %+v", w)
			}
		}
		compareOutputs(t, f, expect.Outputs, flags...)
		if expect.Fixed == nil {
			return
		}

		execute(t, append([]string{"fix", f.Dir}, flags...)...)
		source := ""
		for name := range f.Files {
			if data, _ := os.ReadFile(f.Join(name)); strings.HasSuffix(name, ".tf") {
				source += string(data)
			}
		}
		for i, text := range slices.Concat(expect.Fixed.Absent, expect.Fixed.Present) {
			if present := i >= len(expect.Fixed.Absent); strings.Contains(source, text) != present {
				t.Errorf("after fix, %q should be present: %v\n%s", text, present, source)
			}
		}
		for _, d := range diagnose(t, f, flags...) {
			if d.Severity == "error" {
				t.Errorf("after fix: %+v", d)
			}
		}
		compareOutputs(t, f, expect.Fixed.Outputs, flags...)
	})
}

// TestExpressions holds each prediction against all the plans that Terraform made of its expression.
func TestExpressions(t *testing.T) {
	data, err := os.ReadFile("../../testdata/expressions.json")
	if err != nil {
		t.Fatal(err)
	}
	var rows [][2]any
	if err := json.Unmarshal(data, &rows); err != nil {
		t.Fatal(err)
	}
	var module strings.Builder
	for name, typed := range map[string][2]string{
		"s": {"string", `"x"`}, "n": {"number", "1"}, "b": {"bool", "true"},
		"l": {"list(string)", `tolist(["x"])`}, "m": {"map(string)", `tomap({ x = "y" })`},
	} {
		fmt.Fprintf(&module, "variable %q {\n  type = %s\n  nullable = false\n}\nresource \"terraform_data\" %[1]q { input = %[3]s }\n", name, typed[0], typed[1])
	}
	for i, row := range rows {
		fmt.Fprintf(&module, "output \"o%d\" { value = %s }\n", i, row[0])
	}
	f := fixture.New(t, module.String())
	for _, d := range diagnose(t, f) {
		if d.Severity == "error" {
			t.Errorf("false error: %+v", d)
		}
	}
	outputs, undecided := executeJSON[struct{ Outputs map[string]output }](t, "values", f.Dir).Outputs, 0
	for i, row := range rows {
		said, states, right := outputs[fmt.Sprint("o", i)], map[any]bool{}, true
		for _, text := range row[1].([]any) {
			var outcome [2]any
			if err := json.Unmarshal([]byte(text.(string)), &outcome); err != nil {
				t.Fatal(err)
			}
			states[outcome[0]] = true
			switch state := said.State[0]; state {
			case "known":
				right = right && outcome[0] == "known" && (said.Value == nil && outcome[1] == nil || said.Value != nil && reflect.DeepEqual(*said.Value, outcome[1]))
			case "plan", "depends":
				right = right && strings.Contains(row[0].(string), "var.") && (state == "depends" || outcome[0] == "known")
			default:
				right = right && outcome[0] == state
			}
		}
		if !right {
			t.Errorf("%s: said %s, planned %s", row[0], said.State, row[1])
		}
		if said.State[0] == "depends" && len(states) == 1 {
			undecided++
		}
	}
	if undecided*100 > 3*len(rows) {
		t.Errorf("%d of %d are undecided, which is over 3%%", undecided, len(rows))
	}
}
