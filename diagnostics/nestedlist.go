package diagnostics

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

const nestedListMessage = "Brackets round a list make a list of lists. Terraform 0.11 flattened it; later versions don't."

// isFlat reports whether a type is a list or a set whose elements can't be lists.
func isFlat(t cty.Type) bool {
	return (t.IsListType() || t.IsSetType()) && t.ElementType() != cty.DynamicPseudoType && !value.IsSequence(t.ElementType())
}

// nestedList explains the value at p, which holds a list where a flat list is wanted.
func (l *linter) nestedList(d *Diagnostic, p site, v cty.Value, want cty.Type) bool {
	brackets := definition(l.s, p)
	tuple, ok := brackets.node().(*hclsyntax.TupleConsExpr)
	if !ok || !isFlat(want) || !v.Type().IsTupleType() || v.Type().Length() != len(tuple.Exprs) {
		return false
	}
	i := slices.IndexFunc(v.Type().TupleElementTypes(), value.IsSequence)
	if i < 0 {
		return false
	}
	d.reword(NestedList, d.At, nestedListMessage+" This must be a "+value.TypeName(want)+".")
	if l.brackets = append(l.brackets, brackets.span()); brackets.n != p.n {
		d.Related = append(d.Related, Related{brackets.span(), "the brackets"})
	}
	// A warning with no condition only doubts the provider's version.
	certain := d.Severity == eval.Error || d.finding.When == ""
	d.fixes = func(x *fixer) []Fix {
		element := brackets.down(tuple.Exprs[i])
		safe := value.IsSequence(typeOf(x.s, element)) || certain && x.alwaysList(element)
		// Other readers of a local or an output may want the outer list.
		alone := brackets.n == p.n || brackets.n.Kind == config.Local && len(uses(brackets)) == 1
		return []Fix{unnest(brackets, safe && alone && !mayBeSkipped(p))}
	}
	return true
}

// alwaysList reports whether an expression is a list in every instance.
func (x *fixer) alwaysList(p site) bool {
	always, seen := true, false
	x.trace(p, func(_ *analysis.Instance, v cty.Value) { always, seen = always && value.IsSequence(v.Type()), true })
	return always && seen
}

// bracketed looks at brackets that are the whole value of an argument, and that no plan has refused.
func (l *linter) bracketed(p site) {
	tuple := p.node().(*hclsyntax.TupleConsExpr)
	i := slices.IndexFunc(tuple.Exprs, func(x hclsyntax.Expression) bool {
		_, nested := x.(*hclsyntax.TupleConsExpr)
		_, plain := syntax.Literal(x)
		return !nested && !plain && value.IsSequence(typeOf(l.s, p.down(x)))
	})
	if i < 0 || slices.ContainsFunc(l.brackets, func(at syntax.Span) bool { return samePlace(at, p.span()) }) {
		return
	}
	want := cty.DynamicPseudoType
	if member := l.s.Describe(p.n, p.path); member.Attribute != nil {
		want = member.Attribute.Type
	} else if member.Variable != nil {
		want = member.Variable.Var.Type
	}
	_, quoted := tuple.Exprs[i].(*hclsyntax.TemplateWrapExpr)
	all, splat := p.down(tuple.Exprs[i]).instances()
	message := nestedListMessage
	switch {
	case isFlat(want):
		message += " This must be a " + value.TypeName(want) + ", so the plan fails wherever it is used."
	case want != cty.DynamicPseudoType && !want.Equals(someList), len(tuple.Exprs) > 1, !quoted && (!splat || !all.old):
		return
	case slices.ContainsFunc(uses(p), func(u use) bool { return u.inCall("flatten") }):
		return
	default:
		message += " This list has one element, however long the inner one is."
	}
	l.add(p, NestedList, eval.Warning, message, func(*fixer) []Fix { return []Fix{unnest(p, isFlat(want))} })
}

func unnest(brackets site, safe bool) Fix {
	fix := Fix{"Flatten the list", safe, around(brackets.span(), brackets.span(), "flatten(", ")")}
	if elements := brackets.node().(*hclsyntax.TupleConsExpr).Exprs; len(elements) == 1 {
		if edits := hoist(brackets, brackets.down(elements[0]).inner()); !dropsComment(edits) {
			fix.Title, fix.Edits = "Remove the brackets", edits
		}
	}
	if !safe {
		fix.Title += ", which changes the value for all that read it"
	}
	return fix
}
