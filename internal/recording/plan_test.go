package recording

import (
	"reflect"
	"testing"
)

func TestTextOfShownPlan(t *testing.T) {
	const shown = `{
		"resource_changes": [
			{"address": "a.new", "mode": "managed", "change": {
				"after": {"mark": "?", "none": null, "list": [null, {"n": 1.50}], "keys": {"k": "x"}},
				"after_unknown": {"arn": true, "id": true, "list": [true, {"late": true}]},
				"after_sensitive": {"keys": {"k": true}}}},
			{"address": "a.destroyed", "mode": "managed", "change": {"after": null}},
			{"address": "data.a.late", "mode": "data", "change": {"after": {}, "after_unknown": {"id": true}}}],
		"output_changes": {"o": {"after_unknown": true, "after_sensitive": true}},
		"prior_state": {"values": {"root_module": {"child_modules": [{"resources": [
			{"address": "module.m.a.old", "mode": "managed", "values": {"id": "o"}},
			{"address": "module.m.data.a.read", "mode": "data", "values": {"id": "a = b"}}]}]}}}}`
	const want = `a.new
  arn, id = ?
  sensitive keys = {"k":"x"}
  list = [?,{"late":?,"n":1.50}]
  mark = "?"
  none = null
data.a.late (deferred)
  id = ?
module.m.data.a.read
  id = "a = b"
outputs
  sensitive o = ?
`
	plan, err := readShown([]byte(shown))
	if err != nil || plan.String() != want {
		t.Fatalf("got %v and:\n%s", err, plan)
	}
	parsed, err := Parse(want)
	if err != nil || !reflect.DeepEqual(parsed, plan) {
		t.Errorf("read back as %v and:\n%s", err, parsed)
	}
}
