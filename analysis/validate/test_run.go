package validate

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/workspace"
)

func runsModuleUnderTest(run *hclsyntax.Block) bool { return len(blocksOf(run.Body, "module")) == 0 }

// moduleOf returns the module that a run block plans, or nil if that can't be told.
func (t *TestFile) moduleOf(run *hclsyntax.Block) *config.Module {
	if runsModuleUnderTest(run) {
		return t.module
	}
	source, _ := syntax.String(syntax.Argument(blocksOf(run.Body, "module")[0].Body, "source"))
	if t.root == nil || !workspace.IsLocal(source) {
		return nil
	}
	return readable(t.root.Module(filepath.Join(t.root.Dir, source)))
}

func (t *TestFile) checkRun(e *eval.Evaluator, run *hclsyntax.Block) {
	checkName(e, run.Labels[0], run.LabelRanges[0])
	m := t.moduleOf(run)
	t.runs[run.Labels[0]] = m
	checkExpectedFailures(e, syntax.Argument(run.Body, "expect_failures"), m)
	t.checkProviders(e, run, m)
	for _, block := range run.Body.Blocks {
		switch block.Type {
		case "module":
			checkSource(e, block)
		case "plan_options":
			checkPlanOptions(e, block)
		case "variables":
			checkInputs(e, block, m)
			for _, attr := range syntax.Attributes(block.Body) {
				t.checkRunOutputs(e, attr.Expr)
			}
		case "assert":
			for _, attr := range syntax.Attributes(block.Body) {
				t.checkRunOutputs(e, attr.Expr)
				t.checkAssertion(e, attr.Expr, run, m)
			}
		default:
			checkOverride(e, block, m)
		}
	}
}

func checkPlanOptions(e *eval.Evaluator, block *hclsyntax.Block) {
	x := syntax.Argument(block.Body, "refresh")
	if refresh, ok := syntax.Literal(x); ok && refresh.RawEquals(cty.False) && keywordOf(syntax.Argument(block.Body, "mode")) == "refresh-only" {
		e.Report(failure(problem.InvalidArgument, x.Range(), "A refresh-only plan can't have refresh = false. Remove one of the two."))
	}
}

// checkExpectedFailures reports the elements of expect_failures that have no conditions, or that m lacks. x and m may be nil.
func checkExpectedFailures(e *eval.Evaluator, x hclsyntax.Expression, m *config.Module) {
	if x == nil {
		return
	}
	for _, traversal := range x.Variables() {
		target, _ := config.Target(traversal)
		if root := traversal.RootName(); target == "" || root == "local" || root == "module" || config.IsBuiltin(target) {
			const message = "Only what has conditions can be expected to fail: a variable, an output, a check, a resource or a data source."
			e.Report(failure(problem.InvalidExpression, traversal.SourceRange(), message))
		} else if m != nil {
			e.Report(lookUpInTest(traversal, m))
		}
	}
}

// lookUpInTest returns the problem of a reference that m does not answer to. A test may also name outputs and checks.
func lookUpInTest(traversal hcl.Traversal, m *config.Module) problem.Problem {
	target, steps := config.Target(traversal)
	address := target
	candidates := m.AddressesNear(target)
	if row := schema.ReferencedInTests(traversal.RootName()); row != nil && row.TestRoot != "" {
		address = row.Address(strings.TrimPrefix(target, row.TestRoot+"."))
		candidates = nil
		for _, n := range m.All(row.Kind) {
			candidates = append(candidates, n.Title())
		}
	}
	if target == "" || m.Lookup(address) != nil {
		return none
	}
	return notDeclared(traversal[:steps].SourceRange(), target, candidates)
}

// checkRunOutputs reports the references in x to a run that has not come yet, or to an output that its module lacks.
func (t *TestFile) checkRunOutputs(e *eval.Evaluator, x hclsyntax.Expression) {
	for _, traversal := range x.Variables() {
		if traversal.RootName() != "run" || len(traversal) < 2 {
			continue
		}
		name, _ := syntax.StepName(traversal[1])
		m, earlier := t.runs[name]
		if !earlier {
			p := notDeclared(traversal[:2].SourceRange(), name, slices.Collect(maps.Keys(t.runs)))
			p.Message = "No run before this is called " + value.Printable(name) + "."
			e.Report(p)
		}
		if m == nil || len(traversal) < 3 {
			continue
		}
		if output, _ := syntax.StepName(traversal[2]); m.Output(output) == nil {
			p := notDeclared(traversal[2].SourceRange(), output, m.Names(config.Output))
			p.Message = "The module of run." + value.Printable(name) + " has no output " + value.Printable(output) + "."
			e.Report(p)
		}
	}
}

// checkAssertion reports the references in x, an argument of an assert block in run, that m does not answer to. m may be nil.
func (t *TestFile) checkAssertion(e *eval.Evaluator, x hclsyntax.Expression, run *hclsyntax.Block, m *config.Module) {
	if m == nil {
		return
	}
	n := m.Adopt(config.Expression(x, ""), t.file)
	providers := t.root.Providers(m)
	for _, ref := range n.Refs {
		switch target := n.TargetOf(ref); {
		case target != nil && target.Kind == config.Resource && !target.Broken:
			e.Report(resourceReference(ref, target, providers[target.ProviderName]))
		case ref.Expr.Traversal.RootName() == "run" || config.IsBuiltin(ref.Target) || t.setsVariable(run, ref.Target):
		default:
			e.Report(lookUpInTest(ref.Expr.Traversal, m))
		}
	}
}

// setsVariable reports whether an address is that of a variable which the file or one of its runs gives a value.
func (t *TestFile) setsVariable(run *hclsyntax.Block, address string) bool {
	name, isVariable := strings.CutPrefix(address, "var.")
	sets := func(block *hclsyntax.Block) bool {
		declares := block.Type == "variable" && slices.Contains(block.Labels, name)
		return declares || block.Type == "variables" && block.Body.Attributes[name] != nil
	}
	return isVariable && (slices.ContainsFunc(t.all.Blocks, sets) || slices.ContainsFunc(run.Body.Blocks, sets))
}

// checkProviders compares the providers that a run hands to its module m, which may be nil, with those of the file and of m.
func (t *TestFile) checkProviders(e *eval.Evaluator, run *hclsyntax.Block, m *config.Module) {
	var configured []string
	for _, block := range append(blocksOf(&t.all, "provider"), blocksOf(&t.all, "mock_provider")...) {
		configured = append(configured, providerNameOf(block))
	}
	passed, isMap := syntax.Argument(run.Body, "providers").(*hclsyntax.ObjectConsExpr)
	if !isMap {
		// The module gets each under its own name.
		for _, name := range configured {
			e.Report(t.providerMismatch(run.DefRange(), name, m, name))
		}
		return
	}
	for _, item := range passed.Items {
		name := config.StaticName(item.ValueExpr)
		if slices.Contains(configured, name) {
			e.Report(t.providerMismatch(item.ValueExpr.Range(), name, m, config.StaticName(item.KeyExpr)))
		} else if name != "" {
			p := notDeclared(item.ValueExpr.Range(), name, configured)
			p.Message = "No provider block in this file has the name " + name + "."
			e.Report(p)
		}
	}
}

// providerMismatch returns the problem, at r, of a provider of the file that is of another type than the one which m knows as inModule.
func (t *TestFile) providerMismatch(r hcl.Range, name string, m *config.Module, inModule string) problem.Problem {
	if m == nil || t.module == nil {
		return none
	}
	local, _, _ := strings.Cut(inModule, ".")
	_, required := m.RequiredProviders()[local]
	// The names in a test file mean what they do in the module under test.
	have := t.module.Requirement(name).Source
	want := m.Requirement(inModule).Source
	if !required || have == want {
		return none
	}
	const format = "%s is the provider %s here, and the run's module needs %s as %s. Pass that one in providers."
	return failure(problem.InvalidArgument, r, fmt.Sprintf(format, name, have, want, inModule))
}
