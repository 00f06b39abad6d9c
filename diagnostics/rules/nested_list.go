package rules

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/diagnostics/form"
)

// nestedList reports brackets round a list, which Terraform 0.11 flattened:
//
//	subnet_ids = ["${aws_subnet.all.*.id}"]
var nestedList = rule{
	codes:   []problem.Code{problem.TypeMismatch},
	explain: explainNestedList,
	wants: func(attr *hclsyntax.Attribute) bool {
		tuple, ok := attr.Expr.(*hclsyntax.TupleConsExpr)
		return ok && len(tuple.Exprs) > 0 && attr.Name != "depends_on"
	},
	argument: checkBrackets,
}

const nestedListText = "Brackets round a list make a list of lists. Terraform 0.11 flattened it; later versions don't."

const riskReaders Risk = "which changes the value for all that read it"

// isFlat reports whether a type is a list or a set whose elements can't be lists.
func isFlat(t cty.Type) bool {
	if !t.IsListType() && !t.IsSetType() {
		return false
	}
	return t.ElementType() != cty.DynamicPseudoType && !value.IsListSetOrTuple(t.ElementType())
}

func explainNestedList(l *linter, r *Report, p form.Path) bool {
	for _, m := range misfitsOf(r, p) {
		brackets := m.Definition(l.snapshot)
		element, ok := listInBrackets(brackets, m.value.Type())
		if !ok || !isFlat(m.want) {
			continue
		}
		r.reword(problem.NestedList, r.At, nestedListText+" This must be a "+value.TypeName(m.want)+".")
		l.explainedBrackets = append(l.explainedBrackets, brackets.Span())
		elsewhere := brackets.Owner != m.Owner
		if elsewhere {
			r.relate(brackets.Span(), "the brackets")
		}
		r.Remedy.Ground = Declarations
		r.Remedy.Propose = func(q *Request) []Fix {
			if elsewhere && !isOnlyReader(q.Snapshot, m.Path, brackets.Owner) {
				return []Fix{unnest(brackets).Risking(riskReaders)}
			}
			return []Fix{unnest(brackets).Risking(unnestRisk(q.Snapshot, m.Path, element))}
		}
		return true
	}
	return false
}

// listInBrackets returns the first element that is a list, if brackets spell out a tuple of the type t.
func listInBrackets(brackets form.Path, t cty.Type) (form.Path, bool) {
	tuple, ok := brackets.Last().(*hclsyntax.TupleConsExpr)
	if !ok || !t.IsTupleType() || t.Length() != len(tuple.Exprs) {
		return form.Path{}, false
	}
	i := slices.IndexFunc(t.TupleElementTypes(), value.IsListSetOrTuple)
	if i < 0 {
		return form.Path{}, false
	}
	return brackets.Down(tuple.Exprs[i]), true
}

// checkBrackets looks at brackets that are the whole value of an argument, and that no plan has refused.
func checkBrackets(l *linter, argument form.Path) {
	tuple := argument.Last().(*hclsyntax.Attribute).Expr.(*hclsyntax.TupleConsExpr)
	brackets := argument.Down(tuple)
	i := slices.IndexFunc(tuple.Exprs, func(x hclsyntax.Expression) bool {
		_, isLiteral := syntax.Literal(x)
		isSpeltOut := isLiteral || form.Is[*hclsyntax.TupleConsExpr](x)
		return !isSpeltOut && value.IsListSetOrTuple(form.Likely(l.snapshot).Of(brackets.Down(x)))
	})
	if i < 0 || slices.ContainsFunc(l.explainedBrackets, brackets.Span().Same) {
		return
	}
	element := brackets.Down(tuple.Exprs[i])
	want := cty.DynamicPseudoType
	if member := brackets.Describe(l.snapshot); member.Attribute != nil {
		want = member.Attribute.Type
	} else if member.Variable != nil {
		want = member.Variable.Var.Type
	}
	takesAnyList := want == cty.DynamicPseudoType || want.Equals(form.SomeList)
	text := nestedListText
	switch {
	case isFlat(want):
		text += " This must be a " + value.TypeName(want) + ", so the plan fails wherever it is used."
	case takesAnyList && len(tuple.Exprs) == 1 && isInOldStyle(element) && !isFlattened(brackets):
		text += " This list has one element, however long the inner one is."
	default:
		return
	}
	r := l.add(brackets, problem.NestedList, problem.Warning, text)
	r.Remedy.Ground = Declarations
	r.Remedy.Propose = func(q *Request) []Fix {
		if !isFlat(want) {
			return []Fix{unnest(brackets).Risking(riskReaders)}
		}
		return []Fix{unnest(brackets).Risking(unnestRisk(q.Snapshot, brackets, element))}
	}
}

// isInOldStyle reports whether an expression is written as in Terraform 0.11: "${x}" or x.*.id.
func isInOldStyle(p form.Path) bool {
	splat, ok := p.Splat()
	return ok && splat.Legacy || form.Is[*hclsyntax.TemplateWrapExpr](p.Last())
}

// isFlattened reports whether some reader of a value flattens it.
func isFlattened(p form.Path) bool {
	return slices.ContainsFunc(p.Uses(), func(u form.Use) bool { return u.InCall("flatten") })
}

func unnest(brackets form.Path) Fix {
	if elements := brackets.Last().(*hclsyntax.TupleConsExpr).Exprs; len(elements) == 1 {
		if edits := form.Hoist(brackets, brackets.Down(elements[0]).Inner()); !edit.DropsComment(edits) {
			return safe("Remove the brackets", edits...)
		}
	}
	return safe("Flatten the list", edit.Wrap(brackets.Span(), "flatten(", ")")...)
}

// unnestRisk returns why a plan may pass although element lies in brackets. Reader takes their value, and wants a flat list.
func unnestRisk(s *analysis.Snapshot, reader, element form.Path) Risk {
	wantedByProvider := form.HasSchema(reader.Owner) && !slices.ContainsFunc(reader.Nodes, form.Is[*hclsyntax.FunctionCallExpr])
	switch {
	case !value.IsListSetOrTuple(form.Proven(s).Of(element)):
		return "which is wrong if the element is ever a single value"
	case wantedByProvider && !form.HasExactSchema(s, reader.Owner):
		return RiskVersion
	case reader.MayBeSkipped():
		return riskCaught
	}
	return NoRisk
}

// isOnlyReader reports whether nothing but reader reads n. An output may have readers anywhere.
func isOnlyReader(s *analysis.Snapshot, reader form.Path, n *config.Node) bool {
	if target, _ := reader.Reference(); target != n || n.Kind != config.Local {
		return false
	}
	return !slices.ContainsFunc(form.Mentions(s, n), func(at syntax.Span) bool { return !reader.Span().Contains(at) })
}
