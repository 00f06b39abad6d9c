package main

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"hcl-ls/internal/fixture"
)

// maxUndecidedPercent bounds the expressions that are called depends although all their plans have the same state.
const maxUndecidedPercent = 3

// An expression was planned under several sets of variable values.
type expression struct {
	source   string
	outcomes []outcome
}

// An outcome is what one plan made of an expression.
type outcome struct {
	state string
	value any
}

// UnmarshalJSON reads [source, [outcome, …]], in which each outcome is the JSON text of [state, value].
func (x *expression) UnmarshalJSON(data []byte) error {
	var texts []string
	if err := json.Unmarshal(data, &[]any{&x.source, &texts}); err != nil {
		return err
	}
	for _, text := range texts {
		var o outcome
		if err := json.Unmarshal([]byte(text), &[]any{&o.state, &o.value}); err != nil {
			return err
		}
		x.outcomes = append(x.outcomes, o)
	}
	return nil
}

// allows reports whether the prediction said is true of the outcome o.
func (x expression) allows(said output, o outcome) bool {
	// Only a variable without a value is an excuse for not knowing.
	usesVariable := strings.Contains(x.source, "var.")
	switch said.State[0] {
	case "known":
		var value any
		if said.Value != nil {
			value = *said.Value
		}
		return o.state == "known" && reflect.DeepEqual(value, o.value)
	case "plan":
		return usesVariable && o.state == "known"
	case "depends":
		return usesVariable
	}
	return o.state == said.State[0]
}

// expressionModule has an output o0, o1, … for each expression, and the variables and resources that they use.
func expressionModule(expressions []expression) string {
	var module strings.Builder
	for _, operand := range []struct{ name, constraint, sample string }{
		{"s", "string", `"x"`},
		{"n", "number", "1"},
		{"b", "bool", "true"},
		{"l", "list(string)", `tolist(["x"])`},
		{"m", "map(string)", `tomap({ x = "y" })`},
	} {
		fmt.Fprintf(&module, "variable %q {\n  type = %s\n  nullable = false\n}\n", operand.name, operand.constraint)
		fmt.Fprintf(&module, "resource \"terraform_data\" %q { input = %s }\n", operand.name, operand.sample)
	}
	for i, x := range expressions {
		fmt.Fprintf(&module, "output \"o%d\" { value = %s }\n", i, x.source)
	}
	return module.String()
}

// TestExpressions holds each prediction against all the plans that Terraform made of its expression.
func TestExpressions(t *testing.T) {
	data, err := os.ReadFile("../../testdata/expressions.json")
	if err != nil {
		t.Fatal(err)
	}
	var expressions []expression
	if err := json.Unmarshal(data, &expressions); err != nil {
		t.Fatal(err)
	}
	f := fixture.New(t, expressionModule(expressions))
	for _, d := range diagnose(t, f) {
		if d.Severity == "error" {
			t.Errorf("false error: %+v", d)
		}
	}
	outputs := executeJSON[struct{ Outputs map[string]output }](t, "values", f.Dir).Outputs
	undecided := 0
	for i, x := range expressions {
		said := outputs[fmt.Sprint("o", i)]
		if slices.ContainsFunc(x.outcomes, func(o outcome) bool { return !x.allows(said, o) }) {
			t.Errorf("%s: said %s, planned %v", x.source, said.State, x.outcomes)
		}
		varies := slices.ContainsFunc(x.outcomes, func(o outcome) bool { return o.state != x.outcomes[0].state })
		if said.State[0] == "depends" && !varies {
			undecided++
		}
	}
	if undecided*100 > maxUndecidedPercent*len(expressions) {
		t.Errorf("%d of %d are undecided, which is over %d%%", undecided, len(expressions), maxUndecidedPercent)
	}
}
