package fix

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"hcl-ls/analysis"
	"hcl-ls/analysis/plan"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/workspace"
	"hcl-ls/diagnostics"
	"hcl-ls/diagnostics/rules"
	"hcl-ls/internal/fixture"
)

var (
	safetySeed  = flag.Uint64("safety-seed", 1, "the seed of TestSafeFixesKeepPredictions")
	safetyDraws = flag.Int("safety-draws", 6, "the configurations that TestSafeFixesKeepPredictions draws for each form")
)

// drawnRoot passes known, unknown, null and sensitive values, as its variable file chooses.
const drawnRoot = `
variable "n" {}
variable "m" {}
variable "on" {}
variable "key" {}
variable "loose" {}
variable "kinds" {}

resource "random_pet" "new" {}

locals {
  texts = { known = "ab", unknown = random_pet.new.id, null = null, secret = sensitive("cd") }
}

module "drawn" {
  source = "./drawn"
  n      = var.n
  m      = var.m
  on     = var.on
  key    = var.key
  loose  = var.loose
  quoted = { a = var.loose }
  texts  = [for kind in var.kinds : local.texts[kind]]
}
`

// drawnModule is what every drawn form can read.
const drawnModule = `
variable "n" { type = number }
variable "m" { type = number }
variable "on" { type = bool }
variable "key" { type = string }
variable "loose" {}
variable "texts" {}

resource "random_pet" "x" {
  count   = var.n
  prefix  = var.texts[count.index]
  length  = 2
  keepers = count.index == 0 ? { k = var.texts[0] } : { other = "o" }
}

resource "random_pet" "y" {
  count  = var.m > 0 ? 1 : 0
  prefix = var.texts[1]
}

resource "aws_cloudformation_stack" "s" {
  count = var.m
  name  = "s"
}

locals {
  sizes = { key = "by name", k = "by value", Name = "a" }
}
`

// drawnForm is some text that has a fix. Meant is what its author wanted, if the text can fail.
type drawnForm struct {
	text, meant string
	// title starts that of the safe fix that it must get at least once. It is empty for a trap, which needs none.
	title string
}

// drawnExpressions go in the places of drawnPlaces.
var drawnExpressions = []drawnForm{
	{text: `concat(random_pet.x.*.prefix, [""])[0]`, title: "Use a conditional"},
	{text: `element(concat(random_pet.x.*.length, [0]), 0)`, title: "Use a conditional"},
	{text: `concat(random_pet.x.*.prefix, random_pet.y.*.id, [""])[0]`, title: "Use a conditional"},
	{text: `coalescelist(random_pet.y.*.prefix, [""])[0]`, title: "Use a conditional"},
	{text: `concat(random_pet.x.*.keepers.k, [""])[0]`, title: "Use a conditional"},
	{text: `lookup(concat(random_pet.x.*.keepers, [{}])[0], "k", "d")`, title: "Use a conditional"},
	{text: `lookup(coalescelist(aws_cloudformation_stack.s.*.outputs, [{}])[0], "Url", "")`, title: "Read the key inside try"},
	{text: `concat(random_pet.x.*.length, [""])[0]`},
	{text: `concat(random_pet.x.*.prefix, [var.texts[1]])[0]`},
	{text: `concat(random_pet.x.*.prefix, random_pet.y.*.prefix, [""])[0]`},
	{text: `coalescelist(random_pet.x.*.prefix, [""])[0]`},
	{text: `join("", random_pet.y.*.prefix)`},
	{text: `element(random_pet.x.*.prefix, count.index)`, title: "Write random_pet.x[count.index]"},
	{text: `random_pet.x.*.keepers.k[count.index]`, title: "Write random_pet.x[count.index]"},
	{text: `"${var.loose}"`, title: `Remove the "${…}"`},
	{`random_pet.x.*.keepers["k"]`, `random_pet.x[*].keepers.k`, "Read the key from each element"},
	{text: `random_pet.x.*.keepers[var.key]`},
	{`list("")`, `tolist([""])`, "Write tolist"},
	{`map("a", var.texts[0])`, `tomap({ a = var.texts[0] })`, "Write tomap"},
	{`random_pet.x.count`, `length(random_pet.x)`, "Write the number of instances"},
	{`local.sizes[Name]`, `local.sizes["Name"]`, "Write .Name"},
	{`lookup(local.sizes, Name, "")`, `lookup(local.sizes, "Name", "")`, `Write "Name"`},
	{text: `lookup(local.sizes, key, "tiny")`, meant: `lookup(local.sizes, var.key, "tiny")`},
	{`join(",", [random_pet.x.*.id])`, `join(",", random_pet.x.*.id)`, "Remove the brackets"},
	{`join(",", [random_pet.x.*.id, "c"])`, `join(",", flatten([random_pet.x.*.id, "c"]))`, "Flatten the list"},
	{text: `join(",", [var.loose])`, meant: `join(",", flatten([var.loose]))`},
}

var drawnPlaces = []string{`%s`, `try(%s, "caught")`, `var.on ? [80] : [%s]`, `var.on ? %s : 1`, `can(%s)`, `[for i in range(var.m) : %s]`}

// drawnBlocks stand as they are.
var drawnBlocks = []drawnForm{
	{text: "resource \"random_pet\" \"p\" {\n  provider = \"random\"\n}", title: "Write random"},
	{"resource \"random_pet\" \"p\" {\n  keepers {\n    k = var.key\n  }\n}", "resource \"random_pet\" \"p\" {\n  keepers = { k = var.key }\n}", "Write keepers = "},
	{
		"variable \"quoted\" {\n  type    = \"map\"\n  default = { a = \"1\" }\n}\nresource \"terraform_data\" \"p\" { input = var.quoted }",
		"variable \"quoted\" { type = map(any) }\nresource \"terraform_data\" \"p\" { input = var.quoted }",
		"Write map(",
	},
	{text: "locals { all = concat(random_pet.x.*.prefix, [\"\"]) }\nresource \"terraform_data\" \"p\" { input = local.all[0] }", title: "Use a conditional"},
	{text: "locals { all = concat(random_pet.x.*.prefix, [\"\"]) }\ndata \"local_file\" \"p\" { filename = \"f${local.all[0]}\" }"},
}

// probed puts an expression where a plan shows its value, and the type of an unknown.
func probed(expression string) string {
	return fmt.Sprintf("resource \"terraform_data\" \"p\" {\n  count = var.n\n  input = %s\n}\n", expression) +
		"resource \"terraform_data\" \"type\" {\n  count = var.n\n  input = (" + expression + ") == []\n}\n"
}

// moduleWith returns the text of the drawn module with some blocks.
func moduleWith(blocks string) string {
	if !strings.Contains(blocks, `variable "quoted"`) {
		blocks += "\nvariable \"quoted\" {}"
	}
	return drawnModule + blocks + "\n"
}

func drawInputs(random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	kind := func() string { return pick("known", "known", "unknown", "null", "secret", "secret") }
	return fmt.Sprintf("n = %s\nm = %s\non = %s\nkey = %q\nloose = %s\nkinds = [%q, %q]\n",
		pick("0", "1", "2", "2"), pick("0", "1", "1"), pick("true", "false"), pick("k", "0"), pick(`"a"`, `["a", "b"]`), kind(), kind())
}

// predicted returns what a root's plan knows of each attribute, or false if the plan fails.
func predicted(t *testing.T, s *analysis.Snapshot, dir string) (map[string]plan.Fact, bool) {
	if slices.ContainsFunc(diagnose(t, s, dir), func(d diagnostics.Diagnostic) bool { return d.Severity == problem.Error }) {
		return nil, false
	}
	p, err := plan.Predict(t.Context(), s, workspace.EnvironmentID{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	facts := map[string]plan.Fact{}
	for address, attributes := range p.Resources {
		for name, fact := range attributes {
			facts[address+"."+name] = fact
		}
	}
	return facts, true
}

// agree reports whether two predictions can both be true of one plan.
func agree(a, b plan.Fact) bool {
	states := []value.State{a.State, b.State}
	switch {
	case a.Sensitive != b.Sensitive:
		return false
	case slices.Contains(states, value.Depends):
		return true
	case slices.Contains(states, value.Known) && slices.Contains(states, value.Plan):
		return true
	}
	return a.State == b.State && reflect.DeepEqual(a.Value, b.Value)
}

// difference describes the first way in which two predictions disagree, or is empty.
func difference(want, got map[string]plan.Fact) string {
	if len(want) != len(got) {
		return fmt.Sprintf("%d attributes became %d", len(want), len(got))
	}
	for _, name := range slices.Sorted(maps.Keys(want)) {
		before := want[name]
		after := got[name]
		if !agree(before, after) {
			facts, _ := json.Marshal([]plan.Fact{before, after})
			return fmt.Sprintf("%s, before and after: %s", name, facts)
		}
	}
	return ""
}

// hasSafeFix reports whether some diagnostic has a safe fix whose title starts so.
func hasSafeFix(t *testing.T, s *analysis.Snapshot, dir, title string) bool {
	return slices.ContainsFunc(diagnose(t, s, dir), func(d diagnostics.Diagnostic) bool {
		return slices.ContainsFunc(Answers(t.Context(), s, d), func(fix rules.Fix) bool { return fix.Safe && strings.HasPrefix(fix.Title, title) })
	})
}

// checkDrawn fixes a module under one variable file, and compares its plans under others. Where the
// module planned, the fixed one must plan the same. Where it failed, the fixed one must plan as meant does.
// It returns the number of plans that it compared after the form's own safe fix.
func checkDrawn(t *testing.T, f *fixture.Fixture, base *analysis.Snapshot, random *rand.Rand, form drawnForm) (compared int) {
	const otherInputs = 8
	module := f.Join("drawn/main.tf")
	with := func(text, inputs string) *analysis.Snapshot {
		return base.WithText(module, text).WithText(f.Join("terraform.tfvars"), inputs)
	}
	text := moduleWith(form.text)
	inputs := drawInputs(random)
	fixed := fixedAll(t, with(text, inputs), f.Dir).File(module).Text
	if fixed == text {
		return 0
	}
	ownFix := hasSafeFix(t, with(text, inputs), f.Dir, form.title)
	for range 1 + otherInputs {
		want, planned := predicted(t, with(text, inputs), f.Dir)
		if !planned && form.meant != "" {
			want, planned = predicted(t, with(moduleWith(form.meant), inputs), f.Dir)
		}
		if planned {
			got, _ := predicted(t, with(fixed, inputs), f.Dir)
			if differs := difference(want, got); differs != "" {
				t.Fatalf("with\n%s\nthis fix changes the plan:\n%s\n%s", inputs, udiff.Unified("before", "fixed", text, fixed), differs)
			}
			compared++
		}
		inputs = drawInputs(random)
	}
	if !ownFix {
		return 0
	}
	return compared
}

// placed returns a form whose expression stands in a place.
func (form drawnForm) placed(place string) drawnForm {
	form.text = probed(fmt.Sprintf(place, form.text))
	if form.meant != "" {
		form.meant = probed(fmt.Sprintf(place, form.meant))
	}
	return form
}

func TestSafeFixesKeepPredictions(t *testing.T) {
	for i, form := range slices.Concat(drawnExpressions, drawnBlocks) {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			t.Parallel()
			f := fixture.New(t, "-- main.tf --\n"+drawnRoot+"-- drawn/main.tf --\n-- terraform.tfvars --\n")
			lockProviders(t, f)
			base := f.Snapshot()
			random := rand.New(rand.NewPCG(*safetySeed, uint64(i)))
			compared := 0
			for draw := range *safetyDraws {
				drawn := form
				if i < len(drawnExpressions) {
					drawn = form.placed(drawnPlaces[draw%len(drawnPlaces)])
				}
				compared += checkDrawn(t, f, base, random, drawn)
			}
			if form.title != "" && compared == 0 {
				t.Errorf("no plan was compared after the safe fix %q of %s", form.title, form.text)
			}
		})
	}
}

// TestRaisedSeverityProvesNothing makes an error of a warning, as a project file can.
func TestRaisedSeverityProvesNothing(t *testing.T) {
	f := fixture.New(t, `
-- .hcl-ls.hcl --
severity = { legacy-syntax = "error" }
-- main.tf --
output "o" {
  value = true ? [80] : list("")
}
`)
	if found := diagnose(t, f.Snapshot(), f.Dir); len(found) != 1 || found[0].Severity != problem.Error {
		t.Fatalf("got %v", found)
	}
	if hasSafeFix(t, f.Snapshot(), f.Dir, "") {
		t.Error("the fix is safe")
	}
}
