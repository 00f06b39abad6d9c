package diagnostics

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// likelyResults are what a test most likely gives for a value that a new resource supplies:
// that is not null, not empty, and none of the constants that it is compared with.
var likelyResults = map[*hclsyntax.Operation]bool{
	hclsyntax.OpEqual:       false,
	hclsyntax.OpNotEqual:    true,
	hclsyntax.OpGreaterThan: true,
}

// decidedByBool puts a new variable in the place of the test that is unknown.
func (x *fixer) decidedByBool(f *analysis.Finding) []Fix {
	test, ok := x.unknownTest(f)
	if !ok {
		return nil
	}
	m, name := f.Node.Module, "create_"+f.Node.Name
	likely := likelyResults[test.node().(*hclsyntax.BinaryOpExpr).Op]
	// Only a test that is the whole condition, with the instances on its true side, says whether to create.
	if choice, ok := test.outer().up().node().(*hclsyntax.ConditionalExpr); !ok || test.n.Index != f.Node.Index || isNone(test.down(choice.TrueResult)) {
		name = f.Node.Name + "_condition"
	}
	for base, i := name, 2; m.Variable(name) != nil; i++ {
		name = base + "_" + strconv.Itoa(i)
	}
	edits, title := []edit.Edit{edit.Replace(test.span(), "var."+name)}, "Decide from a new bool variable "+name
	calls := callsOf(x.s, m)
	if len(calls) == 0 || slices.ContainsFunc(refsIn(test), func(ref config.Ref) bool { return m.Variable(strings.TrimPrefix(ref.Target, "var.")) == nil }) {
		text := strconv.FormatBool(likely)
		return []Fix{{title + ", which defaults to " + text, false, append(edits, declare(m, name, "type    = bool", "default = "+text)...)}}
	}
	results := map[string]cty.Value{}
	x.trace(test, func(in *analysis.Instance, v cty.Value) {
		if in.Call != nil {
			key := in.Call.Module.Dir + " " + in.Call.Address
			results[key] = value.Join(results[key], v, nil)
		}
	})
	for _, call := range calls {
		text := substituted(test, call)
		if v := results[call.Module.Dir+" "+call.Address]; v != cty.NilVal && value.IsUnknown(v) {
			text = strconv.FormatBool(likely)
		}
		edits = append(edits, appendLines(call, call.Block, name+" = "+text)...)
	}
	title += ", passed by every caller (" + strconv.FormatBool(likely) + " where the value is not yet known)"
	return []Fix{{title, false, append(edits, declare(m, name, "type = bool")...)}}
}

func isNone(p site) bool {
	v, ok := constant(p)
	return ok && (isNumber(v, 0) || value.IsContainer(v) && v.LengthInt() == 0)
}

// unknownTest returns the first comparison that may be unknown, in the count or for_each or in the locals on its chain.
func (x *fixer) unknownTest(f *analysis.Finding) (site, bool) {
	n := f.Node
	places := sitesOf(n, []hcl.Range{f.Range})
	for _, step := range f.Chain {
		if step.Node == nil || step.Node.Kind != config.Local || step.Node.Module.Dir != n.Module.Dir {
			break
		}
		places = append(places, valueOf(step.Node))
	}
	for _, place := range slices.Backward(places) {
		var tests []site
		syntax.Walk(place.node(), func(path []hclsyntax.Node) {
			if op, ok := path[len(path)-1].(*hclsyntax.BinaryOpExpr); ok && len(tests) < maxHops {
				if _, known := likelyResults[op.Op]; known {
					tests = append(tests, newSite(place.n, path))
				}
			}
		})
		for _, test := range tests {
			// One bool can't stand for a test that each element of a loop makes.
			unknown, looped := false, slices.ContainsFunc(test.path, func(node hclsyntax.Node) bool { _, ok := node.(*hclsyntax.ForExpr); return ok })
			x.trace(test, func(_ *analysis.Instance, v cty.Value) { unknown = unknown || value.MayBeUnknown(v) })
			if unknown && !looped {
				return test, true
			}
		}
	}
	return site{}, false
}

// refsIn returns the references in an expression, in order.
func refsIn(p site) []config.Ref {
	refs := slices.DeleteFunc(slices.Clone(p.n.Refs), func(ref config.Ref) bool { return !within(p.span(), p.n.Span(ref.Expr.SrcRange)) })
	slices.SortFunc(refs, func(a, b config.Ref) int { return a.Expr.SrcRange.Start.Byte - b.Expr.SrcRange.Start.Byte })
	return refs
}

// substituted returns a test of variables as a caller would write it, or its result if that is constant.
func substituted(test site, call *config.Node) string {
	var edits []edit.Edit
	for _, ref := range refsIn(test) {
		given := test.n.Module.Lookup(ref.Target)
		if argument := call.Argument(given.Name); argument != nil {
			given = argument
		}
		text := "null"
		if given.Expr != nil {
			text = valueOf(given).operand()
		}
		edits = append(edits, edit.Replace(test.n.Span(ref.Range()), text))
	}
	text := edit.Apply(test.span(), edits)
	if x, fault := syntax.ParseExpression(text, ""); fault == nil {
		if v, failed := eval.Constant(x); failed == nil && v.Type() == cty.Bool && v.IsKnown() {
			return literal(value.Bare(v))
		}
	}
	if breaksLine(text) {
		return "(" + text + ")"
	}
	return text
}
