package rename_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/plan"
	"hcl-ls/analysis/rename"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/workspace"
	"hcl-ls/internal/fixture"
)

var (
	seed  = flag.Uint64("seed", 1, "the seed of the generated configurations")
	draws = flag.Int("draws", 60, "the number of generated configurations")
)

// generator draws a workspace of two roots, one of them skipped, that share two modules.
type generator struct{ *rand.Rand }

func (g generator) pick(options ...string) string { return options[g.IntN(len(options))] }

// whole draws an expression that gives the outputs of the module in m.
func (g generator) whole(depth int) string {
	if depth == 0 {
		return g.pick("module.one", `module.many["a"]`, "local.held")
	}
	return fmt.Sprintf(g.pick("%s", "merge(%s, {})", "try(%s, null)", "[%s][0]", "{ k = %s }.k", "one([for m in [%s] : m])", "(var.on ? %s : null)"), g.whole(depth-1))
}

// use draws a use of that expression. Most are by name.
func (g generator) use(whole string) string {
	if g.IntN(5) > 0 {
		return fmt.Sprintf(g.pick("%s.id", "%s.arn", `lookup(%s, "id", "none")`, `try(%s["id"], "none")`, "length(%s)", "[%s][*].id"), whole)
	}
	return fmt.Sprintf(g.pick("jsonencode(%s)", "keys(%s)", "values(%s)", "[for k, v in %s : k]", `try(%s.fresh, "none")`, `lookup(%s, lower("ID"), "none")`), whole)
}

// files returns the files by name, and the variable files that each root is planned with.
// Much happens only if var.on is true, which it is not by default: evaluating with today's inputs must not be enough.
func (g generator) files() (files map[string]string, inputs map[string][]string) {
	prod := g.pick("envs/prod.tfvars", "app/prod.tfvars", "app/a/b/c/prod.tfvars", ".envs/prod.tfvars")
	dev := g.pick("envs/dev.tfvars.json", "app/dev.tfvars.json")
	legacyVariable := g.pick("size", "tier", "tier")
	constraint := g.pick("any", "any", "map(string)", `object({ id = optional(string, "d") })`, "object({ arn = string })")
	files = map[string]string{
		".hcl-ls.hcl": "skip = [\"legacy\"]\n",
		"m/main.tf": `variable "name" { default = "n" } # one
			variable "z" { default = 0 } # two
			resource "terraform_data" "inner" { input = var.name }
			output "id" { value = "id-${terraform_data.inner.input}" }
			output "arn" { value = "arn-${var.z}" }
			`,
		"n/main.tf": `variable "net" { type = ` + constraint + ` }
			resource "terraform_data" "user" { input = try(` + g.use("var.net") + `, "failed") }
			`,
		"app/main.tf": `variable "on" { default = false }
			variable "size" { default = "small" }
			locals {
			held = module.one # all of it
			label = "${var.size}-x" # a text
			}
			module "one" {
			source = "../m"
			name = local.label
			}
			module "many" {
			source = "../m"
			for_each = { a = 1, b = 2 }
			z = each.value
			}
			module "user" {
			source = "../n"
			count = var.on ? 1 : 0
			net = ` + g.whole(g.IntN(2)) + `
			}
			resource "terraform_data" "top" {
			count = var.on ? 1 : 0
			input = ` + g.use(g.whole(g.IntN(3))) + `
			}
			output "result" { value = [local.label, terraform_data.top[*].input] }
			`,
		"legacy/main.tf": `variable "` + legacyVariable + `" { default = "old" }
			module "old" {
			source = "../m"
			name = var.` + legacyVariable + `
			}
			output "legacy" { value = try(module.old.id, "none") }
			`,
		prod: "on = true # yes\nsize = \"big\" # large\n",
	}
	for name, text := range files {
		files[name] = string(hclwrite.Format([]byte(strings.TrimRight(text, "\t"))))
	}
	files[dev] = `{"on": true, "size": "mid"}`
	inputs = map[string][]string{"app": {"", prod, dev}, "legacy": {""}}
	if !strings.HasPrefix(prod, "app/") {
		inputs["legacy"] = append(inputs["legacy"], prod)
	}
	return files, inputs
}

// plans returns the predicted plan of each root with each of its variable files.
func plans(t *testing.T, f *fixture.Fixture, s *analysis.Snapshot, inputs map[string][]string) map[string]*plan.Plan {
	all := map[string]*plan.Plan{}
	for root, names := range inputs {
		for _, name := range names {
			options := s.Options()
			if name != "" {
				options.VarFiles = []string{f.Join(name)}
			}
			p, err := plan.Predict(t.Context(), s.WithOptions(options), workspace.EnvironmentID{Dir: f.Join(root)})
			if err != nil {
				t.Fatal(err)
			}
			all[root+" with "+name] = p
		}
	}
	return all
}

// show prints a plan. If n is set, its old name is put back into the addresses, and only there.
func show(t *testing.T, p *plan.Plan, n *config.Node) string {
	facts := map[string]any{}
	restore := func(address string) string {
		if n == nil {
			return address
		}
		return strings.ReplaceAll(address, "fresh", n.Name)
	}
	for address, attributes := range p.Resources {
		for name, fact := range attributes {
			facts[restore(address)+"."+name] = []any{fact.State, fact.Value}
		}
	}
	for name, fact := range p.Outputs {
		facts[restore(name)] = []any{fact.State, fact.Value}
	}
	text, err := json.MarshalIndent(facts, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestAcceptedRenamesKeepEveryPlan(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(*seed, 0))}
	accepted := map[config.Kind]int{}
	refused := map[config.Kind]int{}
	for range *draws {
		files, inputs := g.files()
		f := fixture.New(t, "-- empty --\n")
		for name, text := range files {
			f.Write(t, name, text)
		}
		s := f.Snapshot()
		before := plans(t, f, s, inputs)
		app := s.Module(f.Join("app"))
		m := s.Module(f.Join("m"))
		others := []*config.Node{app.Lookup("local.held"), app.Lookup("module.one"), app.Lookup("terraform_data.top"), app.Output("result"), m.Lookup("terraform_data.inner")}
		for _, n := range []*config.Node{m.Output("id"), m.Variable("name"), app.Variable("size"), others[g.IntN(len(others))]} {
			edits, err := rename.Edits(t.Context(), s, n.File, n.Span(n.NameRange).Start+1, "fresh")
			if err != nil {
				refused[n.Kind]++
				continue
			}
			accepted[n.Kind]++
			after := s.WithEdits(edits)
			for name, p := range plans(t, f, after, inputs) {
				if got, want := show(t, p, n), show(t, before[name], nil); got != want {
					t.Fatalf("renaming %s changes the plan of %s from\n%s\nto\n%s\nin %q", n.Title(), name, want, got, files)
				}
			}
			for _, file := range after.Buffers() {
				if !file.IsJSON() && file.Kind != syntax.Plain && string(hclwrite.Format([]byte(file.Text))) != file.Text {
					t.Fatalf("renaming %s leaves %s unformatted:\n%s", n.Title(), f.Name(file.Path), file.Text)
				}
			}
		}
	}
	for _, kind := range []config.Kind{config.Variable, config.Output} {
		if accepted[kind] == 0 || refused[kind] == 0 {
			t.Errorf("of kind %d, %d renames were accepted and %d refused", kind, accepted[kind], refused[kind])
		}
	}
	t.Logf("accepted %v, refused %v", accepted, refused)
}
