package rules

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/compute"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/diagnostics/form"
)

// separateBool puts a new variable in the place of a test that is known only after apply:
//
//	count = var.key_arn != null ? 1 : 0   # var.create_policy ? 1 : 0
var separateBool = wayOut(decidedByBool)

// likelyResults are what a test most likely gives for a value that a new resource supplies:
// that is not null, not empty, and none of the constants that it is compared with.
var likelyResults = map[*hclsyntax.Operation]bool{
	hclsyntax.OpEqual:       false,
	hclsyntax.OpNotEqual:    true,
	hclsyntax.OpGreaterThan: true,
}

// maxTests is the number of comparisons in one expression that are traced.
const maxTests = 32

func decidedByBool(q *Request, f *analysis.Finding) []Fix {
	test, ok := unknownTest(q, f)
	if !ok {
		return nil
	}
	m := f.Node.Module
	name := boolName(f.Node, test)
	likely := strconv.FormatBool(likelyResults[test.Last().(*hclsyntax.BinaryOpExpr).Op])
	title := "Decide from a new bool variable " + name
	edits := []edit.Edit{edit.Replace(test.Span(), "var."+name)}
	calls := q.callsOf(m)
	isNoVariable := func(ref config.Ref) bool { return m.Variable(strings.TrimPrefix(ref.Target, "var.")) == nil }
	if len(calls) == 0 || slices.ContainsFunc(refsIn(test), isNoVariable) {
		edits = append(edits, form.DeclareVariable(m, name, "type    = bool", "default = "+likely)...)
		return []Fix{offer(title+", which defaults to "+likely, edits...)}
	}
	type callKey struct{ dir, address string }
	results := map[callKey]cty.Value{}
	trace(q, test, func(in *analysis.Instance, v cty.Value) {
		if in.Call != nil {
			key := callKey{in.Call.Module.Dir, in.Call.Address}
			results[key] = value.Join(results[key], v, nil)
		}
	})
	for _, call := range calls {
		text := asCallerWrites(test, call)
		if v := results[callKey{call.Module.Dir, call.Address}]; v != cty.NilVal && value.IsUnknown(v) {
			text = likely
		}
		edits = append(edits, form.AppendLines(call, call.Block, name+" = "+text)...)
	}
	edits = append(edits, form.DeclareVariable(m, name, "type = bool")...)
	return []Fix{offer(title+", passed by every caller ("+likely+" where the value is not yet known)", edits...)}
}

// boolName returns a free name for the variable that stands for a test in the count or for_each of n.
func boolName(n *config.Node, test form.Path) string {
	base := n.Name + "_condition"
	// Only a test that is the whole condition, with the instances on its true side, says whether to create.
	choice, isCondition := test.Outer().Up().Last().(*hclsyntax.ConditionalExpr)
	if isCondition && test.Owner.Index == n.Index && !givesNoInstance(test.Down(choice.TrueResult)) {
		base = "create_" + n.Name
	}
	name := base
	for i := 2; n.Module.Variable(name) != nil; i++ {
		name = base + "_" + strconv.Itoa(i)
	}
	return name
}

func givesNoInstance(p form.Path) bool {
	v, ok := p.Constant()
	if !ok {
		return false
	}
	return form.IsNumber(v, 0) || value.IsContainer(v) && v.LengthInt() == 0
}

// unknownTest returns the first comparison that may be unknown, in the locals on a finding's chain or else in its count or for_each.
func unknownTest(q *Request, f *analysis.Finding) (form.Path, bool) {
	expressions := form.PathsTo(f.Node, []hcl.Range{f.Range})
	for _, step := range f.Chain {
		if step.Node == nil || step.Node.Kind != config.Local || step.Node.Module.Dir != f.Node.Module.Dir {
			break
		}
		expressions = append(expressions, form.ValueOf(step.Node))
	}
	for _, expression := range slices.Backward(expressions) {
		for _, test := range testsIn(expression) {
			// One bool can't stand for a test that each element of a loop makes.
			if slices.ContainsFunc(test.Nodes, form.Is[*hclsyntax.ForExpr]) {
				continue
			}
			unknown := false
			trace(q, test, func(_ *analysis.Instance, v cty.Value) { unknown = unknown || value.MayBeUnknown(v) })
			if unknown {
				return test, true
			}
		}
	}
	return form.Path{}, false
}

// testsIn returns the comparisons in an expression that have a likely result.
func testsIn(p form.Path) []form.Path {
	var tests []form.Path
	syntax.Walk(p.Last(), func(nodes []hclsyntax.Node) {
		if x, ok := nodes[len(nodes)-1].(*hclsyntax.BinaryOpExpr); ok && len(tests) < maxTests {
			if _, isTest := likelyResults[x.Op]; isTest {
				tests = append(tests, form.NewPath(p.Owner, nodes))
			}
		}
	})
	return tests
}

// trace calls visit with each value that the expression at p has, in each instance of its module.
func trace(q *Request, p form.Path, visit func(*analysis.Instance, cty.Value)) {
	want := p.Last().Range()
	// If the request is cancelled, so is the trial that follows.
	_ = q.Snapshot.Visit(q.Context, p.Owner.Module.Dir, func(in *analysis.Instance) bool {
		// A finding may come from an earlier module with the same text.
		n := in.Module.Nodes[p.Owner.Index]
		see := func(_ addrs.Key, expr hclsyntax.Expression, at hcl.Range, v cty.Value) {
			if at != expr.Range() {
				return
			}
			if own := p.Owner.Rebase(at, n.Range); own.Start.Byte == want.Start.Byte && own.End.Byte == want.End.Byte {
				visit(in, v)
			}
		}
		in.Trace(n, analysis.AsUsed, compute.Tracer{Focus: n.Rebase(want, p.Owner.Range), Visit: see})
		return true
	})
}

// refsIn returns the references in an expression, in order.
func refsIn(p form.Path) []config.Ref {
	isOutside := func(ref config.Ref) bool { return !p.Span().Contains(p.Owner.Span(ref.Expr.SrcRange)) }
	refs := slices.DeleteFunc(slices.Clone(p.Owner.Refs), isOutside)
	slices.SortFunc(refs, func(a, b config.Ref) int { return a.Expr.SrcRange.Start.Byte - b.Expr.SrcRange.Start.Byte })
	return refs
}

// asCallerWrites returns a test of variables with the arguments of call in their place, or its result if that is constant.
func asCallerWrites(test form.Path, call *config.Node) string {
	var edits []edit.Edit
	for _, ref := range refsIn(test) {
		given := test.Owner.Module.Lookup(ref.Target)
		if argument := call.Argument(given.Name); argument != nil {
			given = argument
		}
		text := "null"
		if given.Expr != nil {
			text = form.ValueOf(given).Operand()
		}
		edits = append(edits, edit.Replace(test.Owner.Span(ref.Range()), text))
	}
	text := edit.Apply(test.Span(), edits)
	if x, fault := syntax.ParseExpression(text, ""); fault == nil {
		if v, failed := eval.Constant(x); failed == nil && v.Type() == cty.Bool && v.IsKnown() {
			return form.Literal(value.Bare(v))
		}
	}
	if form.BreaksLine(text) {
		return "(" + text + ")"
	}
	return text
}
