package main

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/schema"
)

func testTrial(t *testing.T) *trial {
	t.Helper()
	providers, err := schema.Parse([]byte(`{"provider_schemas": {"acme/cloud": {"resource_schemas": {"cloud_disk": {"block": {
		"attributes": {
			"kind": {"type": "string", "required": true},
			"a": {"type": "string", "optional": true},
			"b": {"type": "string", "optional": true}
		},
		"block_types": {"source": {"nesting_mode": "list", "block": {"attributes": {"url": {"type": "string", "optional": true}}}}}
	}}}}}}`))
	if err != nil {
		t.Fatal(err)
	}
	trial := newTrial("cloud_disk", providers[0].Resource(schema.Managed, "cloud_disk"))
	trial.render("cloud", "t")
	return trial
}

func TestRepair(t *testing.T) {
	for _, c := range []struct {
		messages []string
		want     string
	}{
		{[]string{"\"a\": one of `a,b` must be specified", "\"b\": one of `a,b` must be specified"}, "a kind"},
		{[]string{"\"kind\": all of `a,b,kind` must be specified", `"b": conflicts with a`}, "a kind"},
		{[]string{"one of `source.0.url,typo` must be specified"}, "kind source source.url"},
		{[]string{"No attribute specified when one (and only one) of [source[0].url.<.<.b] is required"}, "b kind"},
		{[]string{"Block source must have a configuration value"}, "kind source"},
	} {
		trial := testTrial(t)
		for _, message := range c.messages {
			trial.repair(complaint{"", message})
			trial.render("cloud", "t")
		}
		if got := strings.Join(slices.Sorted(maps.Keys(trial.written)), " "); got != c.want {
			t.Errorf("after %q it writes %q, want %q", c.messages, got, c.want)
		}
	}
	trial := testTrial(t)
	trial.supply(complaint{"", "a and b must be set when kind is ssd"})
	if !trial.chosen["a"] || !trial.chosen["b"] || len(trial.chosen) != 2 {
		t.Errorf("an error from a plan added %v", trial.chosen)
	}
	trial.errors = []complaint{{"kind", `expected kind to be one of ["ssd" "hdd"], got probe2`}}
	for _, want := range []string{`kind = "ssd"`, "kind = " + unknown} {
		trial = trial.repaired()
		if text := trial.render("cloud", "t").text.String(); !strings.Contains(text, want) {
			t.Errorf("no %s in:\n%s", want, text)
		}
	}
	if trial.repaired() != nil {
		t.Error("a trial beyond repair is tried again")
	}
}

func TestMeasure(t *testing.T) {
	const (
		null  = `{"after": {"a": null}}`
		x     = `{"after": {"a": "x"}}`
		y     = `{"after": {"a": "y"}}`
		later = `{"after": {}, "after_unknown": {"a": true}}`
	)
	for _, c := range []struct {
		plans []string
		want  schema.Fact
	}{
		{[]string{null, null}, schema.Empty},
		{[]string{x, x}, schema.Defaulted},
		{[]string{x, y}, schema.ProviderFills},
		{[]string{later, later}, schema.Unknown},
		{[]string{later, x}, schema.Varies},
		{[]string{x}, schema.Unprobed},
	} {
		var trials []*trial
		for config, text := range c.plans {
			trial := testTrial(t)
			trial.config = config
			if err := json.Unmarshal([]byte(text), &trial.planned); err != nil {
				t.Fatal(err)
			}
			trials = append(trials, trial)
		}
		got := measure(trials, nil).Inside["cloud_disk"].Inside["a"]
		if got.Unset != c.want || got.Unset == schema.Defaulted && !got.Default.RawEquals(cty.StringVal("x")) {
			t.Errorf("%v gave %+v, want fact %d", c.plans, got, c.want)
		}
	}
}
