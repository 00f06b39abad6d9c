package rules

import (
	"fmt"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/problem"
	"hcl-ls/diagnostics/form"
)

// splatOfMap explains a splat of a block that has for_each:
//
//	aws_subnet.by_zone[*].id
var splatOfMap = rule{codes: []problem.Code{problem.UnknownKey, problem.InvalidExpression}, explain: explainSplatOfMap}

func explainSplatOfMap(_ *linter, r *Report, p form.Path) bool {
	for !p.IsTop() && !form.Is[*hclsyntax.SplatExpr](p.Last()) {
		p = p.Up()
	}
	splat, ok := p.Last().(*hclsyntax.SplatExpr)
	if !ok {
		return false
	}
	source := p.Down(splat.Source)
	marker := p.Owner.Span(splat.MarkerRange)
	target := source.Repeated()
	if target == nil || target.ForEach == nil || r.At.Start != marker.End {
		return false
	}
	at := p.Span()
	r.reword(problem.MissingInstanceKey, at, fmt.Sprintf(
		"%s has for_each, so it is a map, and a splat wraps a map in a list of one. To go through its instances, write values(%[1]s)[*].", target.Address))
	byKey := "{ for key, instance in " + target.Address + " : key => instance" + at.File.Text[marker.End:at.End] + " }"
	r.Remedy.Propose = always(
		offer("Make a list, in the order of the keys", edit.Wrap(source.Span(), "values(", ")")...),
		offer("Make a map by instance key", edit.Replace(at, byKey)),
	)
	return true
}
