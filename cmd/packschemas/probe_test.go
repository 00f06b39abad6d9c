package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/schema"
	"hcl-ls/cmd/packschemas/plugin"
)

const diskSchema = `{"provider_schemas": {"acme/cloud": {"resource_schemas": {"cloud_disk": {"block": {
	"attributes": {
		"id":       {"type": "string", "optional": true, "computed": true},
		"name":     {"type": "string", "required": true},
		"label":    {"type": "string", "optional": true, "computed": true},
		"zone":     {"type": "string", "optional": true, "computed": true},
		"location": {"type": "string", "optional": true},
		"protocol": {"type": "string", "optional": true},
		"kind":     {"type": "string", "optional": true},
		"image":    {"type": "string", "optional": true},
		"note":     {"type": "string", "optional": true},
		"refused":  {"type": "string", "optional": true},
		"ignored":  {"type": "string", "optional": true},
		"policy":   {"type": "string", "optional": true},
		"snapshot": {"type": "string", "optional": true},
		"tapes":    {"type": "number", "optional": true},
		"serial":   {"type": "string", "computed": true},
		"version":  {"type": "string", "computed": true},
		"updated":  {"type": "string", "computed": true},
		"size":     {"type": "number", "optional": true},
		"shared":   {"type": "bool", "optional": true},
		"readers":  {"type": "number", "optional": true}
	},
	"block_types": {
		"backup": {"nesting_mode": "list", "block": {"attributes": {"days": {"type": "number", "optional": true}}}},
		"cache":  {"nesting_mode": "list", "block": {"attributes": {"key": {"type": "string", "optional": true}}}},
		"mount":  {"nesting_mode": "set", "block": {"attributes": {
			"device": {"type": "string", "required": true},
			"mode":   {"type": "string", "optional": true}
		}}}
	}
}}}}}}`

// A cloud stands in for a provider on the old SDK, configured with a zone.
type cloud struct {
	zone     string
	requests int64
}

func (c *cloud) lookups() int64 { return c.requests }

func (*cloud) validate(plugin.Resource, cty.Value) ([]plugin.Complaint, error) {
	return []plugin.Complaint{{Path: "kind", Summary: `expected kind to be one of ["hdd" "ssd" "tape"], got kind1`}}, nil
}

func (c *cloud) plan(_ plugin.Resource, change plugin.Change) (*plugin.Plan, error) {
	if !change.Config.GetAttr("refused").IsNull() {
		return &plugin.Plan{Complaints: []plugin.Complaint{{Summary: "no"}}}, nil
	}
	planned := c.filled(change.Proposed)
	if change.Prior.IsNull() {
		return &plugin.Plan{Value: cty.ObjectVal(planned), Legacy: true}, nil
	}
	planned["ignored"] = change.Prior.GetAttr("ignored")
	overlookAndRecompute(change.Prior, planned)
	after := cty.ObjectVal(planned)
	return &plugin.Plan{Value: after, Replace: c.forcing(change.Prior, after), Legacy: true}, nil
}

// overlookAndRecompute takes back the changes that the provider does not see, and makes unknown the results that the others alter.
func overlookAndRecompute(prior cty.Value, planned map[string]cty.Value) {
	if policy := planned["policy"]; policy.IsKnown() && !policy.IsNull() && !strings.Contains(policy.AsString(), "Statement") {
		planned["policy"] = prior.GetAttr("policy")
	}
	if !planned["kind"].RawEquals(cty.StringVal("tape")) {
		planned["tapes"] = prior.GetAttr("tapes")
	}
	differs := func(name string) bool { return !planned[name].RawEquals(prior.GetAttr(name)) }
	if !cty.ObjectVal(planned).RawEquals(prior) {
		planned["updated"] = cty.UnknownVal(cty.String)
	}
	if differs("note") || differs("location") && planned["shared"].RawEquals(cty.True) {
		planned["version"] = cty.UnknownVal(cty.String)
	}
}

// filled applies the defaults and the rewrites.
func (c *cloud) filled(proposed cty.Value) map[string]cty.Value {
	planned := proposed.AsValueMap()
	defaults := map[string]cty.Value{
		"id": cty.UnknownVal(cty.String), "zone": cty.StringVal(c.zone), "size": cty.NumberIntVal(8), "label": planned["name"],
	}
	for _, name := range []string{"serial", "version", "updated"} {
		defaults[name] = cty.UnknownVal(cty.String)
	}
	if planned["shared"].RawEquals(cty.False) {
		defaults["readers"] = cty.NumberIntVal(1)
	}
	for name, v := range defaults {
		if planned[name].IsNull() {
			planned[name] = v
		}
	}
	if location := planned["location"]; location.IsKnown() && !location.IsNull() {
		planned["location"] = cty.StringVal(strings.ReplaceAll(strings.ToLower(location.AsString()), " ", ""))
	}
	if planned["protocol"].RawEquals(cty.StringVal("all")) {
		planned["protocol"] = cty.StringVal("-1")
	}
	return planned
}

func (c *cloud) forcing(before, after cty.Value) []string {
	paths := []string{"name", "ignored", "cache.key"}
	if after.GetAttr("size").LessThan(before.GetAttr("size")).RawEquals(cty.True) {
		paths = append(paths, "size")
	}
	if before.GetAttr("snapshot").IsNull() != after.GetAttr("snapshot").IsNull() {
		paths = append(paths, "snapshot")
	}
	if before.GetAttr("kind").RawEquals(cty.StringVal("tape")) {
		paths = append(paths, "kind")
	}
	if !before.GetAttr("image").RawEquals(after.GetAttr("image")) {
		c.requests++
	}
	devices := func(disk cty.Value) cty.Value { return cty.TupleVal(valuesAt(disk, "mount.device")) }
	if !devices(before).RawEquals(devices(after)) {
		paths = append(paths, "mount")
	}
	return paths
}

func probeDisk(t *testing.T) *schema.Measured {
	t.Helper()
	providers, err := schema.Parse([]byte(diskSchema))
	if err != nil {
		t.Fatal(err)
	}
	disk := plugin.Resource{Type: "cloud_disk", Schema: providers[0].Resource(schema.Managed, "cloud_disk")}
	measured, err := newSubject(disk, [2]provider{&cloud{zone: "a"}, &cloud{zone: "b"}}).probe()
	if err != nil {
		t.Fatal(err)
	}
	return measured
}

func TestProbe(t *testing.T) {
	measured := probeDisk(t)
	for _, c := range []struct {
		path, why   string
		unset       schema.Fact
		replacement schema.Replacement
		rewrite     schema.Rewrite
	}{
		{"id", "a result", schema.Unknown, schema.MayReplace, schema.MayRewrite},
		{"name", "it always replaces", schema.Unprobed, schema.Replaces, schema.AsWritten},
		{"note", "a plain argument", schema.Empty, schema.InPlace, schema.AsWritten},
		{"label", "it copies name", schema.Varies, schema.InPlace, schema.AsWritten},
		{"zone", "it comes from the provider block", schema.ProviderFills, schema.InPlace, schema.AsWritten},
		{"readers", "it has a default only if shared is false", schema.ProviderFills, schema.InPlace, schema.MayRewrite},
		{"location", "it is normalised", schema.Empty, schema.InPlace, schema.AzureLocation},
		{"protocol", "one text is rewritten", schema.Empty, schema.InPlace, schema.OtherRewrite},
		{"size", "only shrinking replaces", schema.Defaulted, schema.MayReplace, schema.MayRewrite},
		{"kind", "only leaving the last allowed value replaces", schema.Empty, schema.MayReplace, schema.AsWritten},
		{"image", "an API decides", schema.Empty, schema.MayReplace, schema.AsWritten},
		{"refused", "it was never planned", schema.Empty, schema.MayReplace, schema.MayRewrite},
		{"ignored", "the provider saw no change in the samples", schema.Empty, schema.MayReplace, schema.AsWritten},
		{"policy", "only a policy is a change", schema.Empty, schema.InPlace, schema.AsWritten},
		{"tapes", "it is a change only for one kind", schema.Empty, schema.InPlace, schema.MayRewrite},
		{"snapshot", "only setting or unsetting it replaces", schema.Empty, schema.MayReplace, schema.AsWritten},
		{"backup", "all inside is updated in place", schema.Empty, schema.InPlace, schema.MayRewrite},
		{"backup.days", "a nested argument", schema.Empty, schema.InPlace, schema.MayRewrite},
		{"cache", "the block itself is added in place", schema.Empty, schema.InPlace, schema.MayRewrite},
		{"cache.key", "a nested argument that replaces", schema.Empty, schema.Replaces, schema.AsWritten},
		{"mount", "adding one always replaces", schema.Empty, schema.Replaces, schema.MayRewrite},
		{"mount.device", "the plan names only the set", schema.Unprobed, schema.Replaces, schema.AsWritten},
		{"mount.mode", "its neighbour in the set replaces", schema.Empty, schema.InPlace, schema.AsWritten},
	} {
		got := measured
		for name := range strings.SplitSeq(c.path, ".") {
			got = got.Inside[name]
		}
		if got.Unset != c.unset || got.Replacement != c.replacement || got.Rewrite != c.rewrite {
			t.Errorf("%s (%s) has %+v, want %d, %d and %d", c.path, c.why, *got, c.unset, c.replacement, c.rewrite)
		}
	}
	if got := measured.Inside["size"].Default; got != "8" {
		t.Errorf("size defaults to %s", got)
	}
}

func TestProbeBetweenValues(t *testing.T) {
	measured := probeDisk(t)
	for name, want := range map[string]schema.Replacement{"snapshot": schema.InPlace, "size": schema.MayReplace, "image": schema.MayReplace} {
		if got := measured.Inside[name].BetweenValues; got != want {
			t.Errorf("%s has %d, want %d", name, got, want)
		}
	}
}

func TestProbeRecomputations(t *testing.T) {
	measured := probeDisk(t)
	for name, want := range map[string]schema.RecomputationKind{
		"id": schema.NeverRecomputed, "serial": schema.NeverRecomputed, "updated": schema.AlwaysRecomputed, "version": schema.RecomputedAfterSome,
	} {
		if got := measured.Inside[name].Recomputation; got.Kind != want {
			t.Errorf("%s has %+v, want the kind %d", name, got, want)
		}
	}
	version := measured.Inside["version"].Recomputation
	if !slices.Equal(version.After, []string{"note"}) || !slices.Contains(version.MayAfter, "location") || slices.Contains(version.MayAfter, "protocol") {
		t.Errorf("version has %+v", version)
	}
}

func TestWanted(t *testing.T) {
	for message, want := range map[string]string{
		`expected kind to be one of ["" "ssd" "hdd"], got kind1`:     "ssd hdd",
		`expected tier to be one of [Basic Premium_LRS], got tier1`:  "Basic Premium_LRS",
		`Given Value: mode1 Valid Values: [ON OFF]`:                  "ON OFF",
		`expected n to be one of [0 1 2 3 4 5 6 7 8 9], got 10`:      "0 1 2 3 5 6 7 9",
		`expected ttl to be in the range (30 - 900), got 1`:          "30 900",
		`expected length of name to be in the range (8 - 20), got x`: "",
		`must be lower case`: "",
	} {
		if got := strings.Join(wanted(message), " "); got != want {
			t.Errorf("%s gave %q, want %q", message, got, want)
		}
	}
}
