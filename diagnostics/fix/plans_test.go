package fix

import (
	"encoding/json"
	"flag"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"hcl-ls/analysis/problem"
	"hcl-ls/internal/fixture"
)

var recordPlans = flag.Bool("record-plans", false, "rewrite the records in testdata/fixes/plans, using terraform from PATH")

const (
	plansDir  = fixesDir + "/plans"
	formsFile = "forms/main.tf"
	failed    = "fails\n"
)

// TestSafeFixesKeepThePlan checks that the safe fixes give the very text that
// Terraform planned, and that it planned the same as before, or failed before.
func TestSafeFixesKeepThePlan(t *testing.T) {
	fixture.Each(t, plansDir+"/*.txtar", func(t *testing.T, f *fixture.Fixture) {
		lockProviders(t, f)
		fixed := fixedAll(t, f.Snapshot(), f.Dir)
		for _, d := range diagnose(t, fixed, f.Dir) {
			if d.Severity == problem.Error || d.Remedy.Propose != nil {
				t.Errorf("%s is left at %s: %s", d.Code, d.At, d.Message)
			}
		}
		text := fixed.File(f.Join(formsFile)).Text
		if *recordPlans {
			version, _, _ := strings.Cut(terraform(t, f.Dir, "version"), "\n")
			f.Sections = map[string]string{"fixed": text, "plan-before": realPlan(t, f.Dir), "version": version + "\n"}
			f.Write(t, formsFile, text)
			f.Sections["plan-fixed"] = realPlan(t, f.Dir)
			setSections(t, plansDir, f.Sections)
		}
		if text != f.Sections["fixed"] {
			t.Error(udiff.Unified("planned", "fixed", f.Sections["fixed"], text))
		}
		before := f.Sections["plan-before"]
		after := f.Sections["plan-fixed"]
		if wantsFailure := strings.Contains(f.Comment, "fails before"); after == "" || after == failed || wantsFailure != (before == failed) {
			t.Errorf("the plan was %.40q, and is %.40q", before, after)
		} else if !wantsFailure && before != after {
			t.Error(udiff.Unified("before", "fixed", before, after))
		}
	})
}

func terraform(t *testing.T, dir string, args ...string) string {
	cmd := exec.CommandContext(t.Context(), "terraform", args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Logf("terraform %s: %v\n%s", args[0], err, out)
		return failed
	}
	return string(out)
}

// realPlan returns a line for each form in each scenario, with ? for an unknown.
func realPlan(t *testing.T, dir string) string {
	if terraform(t, dir, "init", "-no-color") == failed || terraform(t, dir, "plan", "-no-color", "-out=plan") == failed {
		return failed
	}
	var plan struct {
		Outputs map[string]struct {
			After   any
			Unknown any `json:"after_unknown"`
		} `json:"output_changes"`
	}
	if err := json.Unmarshal([]byte(terraform(t, dir, "show", "-json", "plan")), &plan); err != nil {
		t.Fatal(err)
	}
	var lines []string
	for scenario, forms := range withUnknowns(plan.Outputs["forms"].After, plan.Outputs["forms"].Unknown).(map[string]any) {
		for name, v := range forms.(map[string]any) {
			text, _ := json.Marshal(v)
			lines = append(lines, fmt.Sprintf("%s %s %s\n", name, scenario, strings.ReplaceAll(string(text), `"?"`, "?")))
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

func withUnknowns(v, unknown any) any {
	switch unknown := unknown.(type) {
	case bool:
		if unknown {
			return "?"
		}
	case []any:
		for i := range unknown {
			v.([]any)[i] = withUnknowns(v.([]any)[i], unknown[i])
		}
	case map[string]any:
		for key := range unknown {
			v.(map[string]any)[key] = withUnknowns(v.(map[string]any)[key], unknown[key])
		}
	}
	return v
}
