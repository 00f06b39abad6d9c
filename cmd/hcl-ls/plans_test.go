package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"hcl-ls/internal/fixture"
	"hcl-ls/internal/recording"
)

const plansDir = "../../testdata/plans"

// prediction is the output of values.
type prediction struct {
	Resources  map[string]map[string]predictedFact
	Outputs    map[string]predictedFact
	Unexpanded []string
}

type predictedFact struct {
	State     string
	Value     any
	Preview   string
	Sensitive bool
}

// A grade says how a prediction stands to a fact of the plan. The README in plansDir explains each.
type grade string

const (
	gradeRight      grade = "right"
	gradeWrong      grade = "wrong"
	gradeDepends    grade = "depends"
	gradeNoValue    grade = "no value"
	gradeHidden     grade = "hidden"
	gradeConfigured grade = "as configured"
)

// TestPlans holds values and check against plans that Terraform made. Nothing may be wrong, and
// all that falls short of the plan must be listed in the archive.
func TestPlans(t *testing.T) {
	fixture.Each(t, plansDir+"/*.txtar", func(t *testing.T, f *fixture.Fixture) {
		if *recordPlans {
			recordPlan(t, f)
		}
		plan, err := recording.Parse(f.Sections["plan"])
		if err != nil || len(plan) == 0 {
			t.Fatalf("no plan is recorded: %v", err)
		}
		checkHidden(t, f, secretsOf(plan))
		predicted := executeJSON[prediction](t, "values", f.Dir)
		undecided := compareValues(t, predicted, plan) + compareCheck(t, diagnose(t, f), plan)
		if *recordPlans || *updatePlans {
			saveInArchive(t, planArchive(t), "undecided", undecided)
		} else if listed := f.Sections["undecided"]; undecided != listed {
			t.Errorf("if this is a gain, run the test with -update:\n%s", udiff.Unified("listed", "undecided", listed, undecided))
		}
	})
}

// secretsOf returns the word that is in every configured secret, and the secrets that providers made up.
func secretsOf(plan recording.Plan) []string {
	// A shorter text may turn up by chance.
	const shortest = 12
	secrets := []string{"canary"}
	for _, instance := range plan {
		for _, fact := range instance.Facts {
			v, _ := fact.Value()
			if text, _ := v.(string); fact.Sensitive && len(text) >= shortest {
				secrets = append(secrets, text)
			}
		}
	}
	return secrets
}

// compareValues fails for what is wrong, and returns the lines that list what is undecided.
func compareValues(t *testing.T, predicted prediction, plan recording.Plan) (undecided string) {
	for _, address := range predicted.Unexpanded {
		undecided += address + " unexpanded\n"
	}
	for address := range predicted.Resources {
		if _, planned := plan[address]; !planned {
			t.Errorf("the plan has no %s", address)
		}
	}
	predicted.Resources[recording.Outputs] = predicted.Outputs
	for _, address := range slices.Sorted(maps.Keys(plan)) {
		if said, listed := predicted.Resources[address]; listed {
			undecided += compareFacts(t, address, said, plan[address].Facts)
		} else if !isUnder(address, predicted.Unexpanded) {
			t.Errorf("%s is not predicted", address)
		}
	}
	return undecided
}

// isUnder reports whether the instance at address is, or is in, an instance of one of the resources or module calls.
func isUnder(address string, resourcesOrCalls []string) bool {
	return slices.ContainsFunc(resourcesOrCalls, func(prefix string) bool {
		return address == prefix || strings.HasPrefix(address, prefix+"[") || strings.HasPrefix(address, prefix+".")
	})
}

func compareFacts(t *testing.T, address string, said map[string]predictedFact, facts map[string]recording.Fact) (undecided string) {
	for name := range said {
		if _, planned := facts[name]; !planned {
			t.Errorf("the plan has no %s.%s", address, name)
		}
	}
	names := map[grade][]string{}
	for _, name := range slices.Sorted(maps.Keys(facts)) {
		g := gradeOf(said[name], facts[name])
		// An output shows what other expressions get, which has to be the provider's version.
		if g == gradeWrong && address != recording.Outputs && isAsConfigured(said[name], facts[name]) {
			g = gradeConfigured
		}
		if g == gradeWrong {
			encoded, _ := json.Marshal(said[name])
			t.Errorf("%s.%s: said %s, planned %+v", address, name, encoded, facts[name])
		}
		names[g] = append(names[g], name)
	}
	for _, g := range []grade{gradeDepends, gradeNoValue, gradeHidden, gradeConfigured} {
		for _, list := range recording.Wrap(names[g]) {
			undecided += fmt.Sprintf("%s %s: %s\n", address, g, list)
		}
	}
	return undecided
}

func gradeOf(said predictedFact, fact recording.Fact) grade {
	planned, known := fact.Value()
	var statesAgree bool
	switch {
	case known:
		statesAgree = said.State == "known" || said.State == "plan"
	case fact.Unknown():
		statesAgree = said.State == "apply"
	default:
		statesAgree = said.State == "partial"
	}
	switch {
	case fact.Sensitive && (said.Value != nil || said.Preview != ""):
		return gradeWrong
	case said.State == "depends":
		return gradeDepends
	case !statesAgree:
		return gradeWrong
	case said.State == "plan":
		return gradeNoValue
	case said.Sensitive && !fact.Sensitive:
		return gradeHidden
	case known && !said.Sensitive && !reflect.DeepEqual(said.Value, planned):
		return gradeWrong
	}
	return gradeRight
}

// isAsConfigured reports whether a prediction differs from the plan only in that values shows an argument as it was written.
func isAsConfigured(said predictedFact, fact recording.Fact) bool {
	// One unknown element makes the whole argument unknown in many resources:
	//   subnet_ids = [aws_subnet.a.id]
	if said.State == "partial" {
		return fact.Unknown()
	}
	planned, known := fact.Value()
	isShown := said.State == "known" && said.Value != nil
	return isShown && known && !fact.Sensitive && completes(planned, said.Value)
}

// completes reports whether planned is configured with nested defaults filled in, sets in any order and JSON respaced.
func completes(planned, configured any) bool {
	switch configured := configured.(type) {
	case nil:
		return true
	case string:
		text, _ := planned.(string)
		return planned == configured || sameJSON(text, configured)
	case []any:
		elements, _ := planned.([]any)
		isMissing := func(wanted any) bool {
			return !slices.ContainsFunc(elements, func(element any) bool { return completes(element, wanted) })
		}
		return len(elements) == len(configured) && !slices.ContainsFunc(configured, isMissing)
	case map[string]any:
		fields, _ := planned.(map[string]any)
		return maps.EqualFunc(fields, configured, completes)
	}
	return planned == configured
}

func sameJSON(a, b string) bool {
	var first, second any
	if json.Unmarshal([]byte(a), &first) != nil || json.Unmarshal([]byte(b), &second) != nil {
		return false
	}
	return reflect.DeepEqual(first, second)
}

// dataSourceName finds a data source in an address or a message, without its module and its instance key.
var dataSourceName = regexp.MustCompile(`data\.\w+\.\w+`)

// compareCheck fails for an error, and for a deferred read that the plan lacks. It returns the lines that list
// the warnings, and the deferred reads that check does not tell of.
func compareCheck(t *testing.T, found []reported, plan recording.Plan) (undecided string) {
	deferred := map[string]bool{}
	for address, instance := range plan {
		if instance.Deferred {
			deferred[dataSourceName.FindString(address)] = true
		}
	}
	untold := maps.Clone(deferred)
	for _, d := range found {
		switch {
		case d.Severity == "error":
			t.Errorf("false error: %+v", d)
		case d.Severity == "warning":
			undecided += fmt.Sprintf("%s:%d warning: %s\n", d.File, d.Line, d.Code)
		case d.Code == "deferred-read":
			name := dataSourceName.FindString(d.Message)
			if !deferred[name] {
				t.Errorf("the plan does not defer this: %+v", d)
			}
			delete(untold, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(untold)) {
		undecided += name + " deferred without a hint\n"
	}
	return undecided
}
