package diagnostics

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

const nestedListMessage = "Brackets round a list make a list of lists. Terraform 0.11 flattened it; later versions don't."

// isFlat reports whether a type is a list or a set whose elements can't be lists.
func isFlat(t cty.Type) bool {
	return (t.IsListType() || t.IsSetType()) && t.ElementType() != cty.DynamicPseudoType && !value.IsListSetOrTuple(t.ElementType())
}

// nestedList explains the value at p, which holds a list where a flat list is wanted.
func (l *linter) nestedList(d *Diagnostic, p site, v cty.Value, want cty.Type) bool {
	brackets := definition(l.s, p)
	tuple, ok := brackets.node().(*hclsyntax.TupleConsExpr)
	if !ok || !isFlat(want) || !v.Type().IsTupleType() || v.Type().Length() != len(tuple.Exprs) {
		return false
	}
	i := slices.IndexFunc(v.Type().TupleElementTypes(), value.IsListSetOrTuple)
	if i < 0 {
		return false
	}
	d.reword(problem.NestedList, d.At, nestedListMessage+" This must be a "+value.TypeName(want)+".")
	if l.brackets = append(l.brackets, brackets.span()); brackets.n != p.n {
		d.Related = append(d.Related, Related{brackets.span(), "the brackets"})
	}
	d.ground = declarations
	d.fixes = func(x *fixer) []Fix {
		fix := unnest(brackets)
		if brackets.n != p.n && !x.readsAlone(p, brackets.n) {
			return []Fix{fix.unless(riskReaders)}
		}
		return []Fix{fix.unless(x.unnestRisk(p, brackets.down(tuple.Exprs[i])))}
	}
	return true
}

const riskReaders risk = "which changes the value for all that read it"

// unnestRisk returns why a plan may pass although element lies in brackets, whose value goes to p, where a flat list is wanted.
func (x *fixer) unnestRisk(p, element site) risk {
	isCall := func(node hclsyntax.Node) bool {
		_, ok := node.(*hclsyntax.FunctionCallExpr)
		return ok
	}
	wantedByProvider := hasSchema(p.n) && !slices.ContainsFunc(p.path, isCall)
	switch {
	case !value.IsListSetOrTuple(x.exact().typeOf(element)):
		return "which is wrong if the element is ever a single value"
	case wantedByProvider && !x.hasExactSchema(p.n):
		return riskVersion
	case mayBeSkipped(p):
		return riskCaught
	}
	return noRisk
}

// readsAlone reports whether p is the only reader of a declaration. An output may have readers anywhere.
func (x *fixer) readsAlone(p site, n *config.Node) bool {
	if target, _ := p.reference(); target != n || n.Kind != config.Local {
		return false
	}
	return !slices.ContainsFunc(x.mentions(n), func(at syntax.Span) bool { return !within(p.span(), at) })
}

// bracketed looks at brackets that are the whole value of an argument, and that no plan has refused.
func (l *linter) bracketed(p site) {
	tuple := p.node().(*hclsyntax.TupleConsExpr)
	i := slices.IndexFunc(tuple.Exprs, func(x hclsyntax.Expression) bool {
		_, nested := x.(*hclsyntax.TupleConsExpr)
		_, plain := syntax.Literal(x)
		return !nested && !plain && value.IsListSetOrTuple(typeOf(l.s, p.down(x)))
	})
	if i < 0 || slices.ContainsFunc(l.brackets, func(at syntax.Span) bool { return samePlace(at, p.span()) }) {
		return
	}
	want := cty.DynamicPseudoType
	if member := scope.Describe(l.s, p.n, p.path); member.Attribute != nil {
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
	d := l.add(p, problem.NestedList, problem.Warning, message, func(x *fixer) []Fix {
		if !isFlat(want) {
			return []Fix{unnest(p).unless(riskReaders)}
		}
		return []Fix{unnest(p).unless(x.unnestRisk(p, p.down(tuple.Exprs[i])))}
	})
	d.ground = declarations
}

func unnest(brackets site) Fix {
	if elements := brackets.node().(*hclsyntax.TupleConsExpr).Exprs; len(elements) == 1 {
		if edits := hoist(brackets, brackets.down(elements[0]).inner()); !dropsComment(edits) {
			return Fix{"Remove the brackets", true, edits}
		}
	}
	return Fix{"Flatten the list", true, around(brackets.span(), brackets.span(), "flatten(", ")")}
}
