package diagnostics

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/problem"
)

// missingKey answers x.a, where x has count or for_each. Only the user knows which instance is meant.
func (l *linter) missingKey(d *Diagnostic, p site) bool {
	target, rest := p.reference()
	if target == nil || !target.Repeated() || len(rest) == 0 {
		return false
	}
	step, ok := rest[0].(hcl.TraverseAttr)
	if !ok {
		return false
	}
	name := p.n.Span(step.SrcRange)
	if d.Code != problem.MissingInstanceKey {
		if output, _ := outputOf(l.s, target, rest); target.Kind != config.Call || output == nil || d.At.Start != name.Start {
			return false
		}
		d.reword(problem.MissingInstanceKey, name.File.Span(p.span().Start, name.End),
			fmt.Sprintf("%s has count or for_each, so it is not one object. Pick an instance before .%s.", target.Address, step.Name))
	}
	d.fixes = func(*fixer) []Fix {
		var fixes []Fix
		offer := func(key, meaning string) {
			fixes = append(fixes, Fix{"Read " + meaning + ", with [" + key + "]", false, []edit.Edit{edit.Insert(name.File, name.Start, "["+key+"]")}})
		}
		counting := p.n.RefOf(p.expr().(*hclsyntax.ScopeTraversalExpr)).Counting
		if target.ForEach != nil {
			if p.n.ForEach != nil && !counting {
				offer("each.key", "the instance with the same key")
			}
			source := name.File.Span(p.span().Start, name.Start)
			return append(fixes, Fix{"Read every instance, with values(…)[*]", false, around(source, source, "values(", ")[*]")})
		}
		if p.n.Count != nil && !counting {
			offer("count.index", "the instance with the same index")
		}
		offer("0", "the first instance")
		offer("*", "every instance")
		if (&form{}).atMostOne(countOf(target)) && fixes[0].Edits[0].Text != "[0]" {
			fixes[0], fixes[1] = fixes[1], fixes[0]
		}
		return fixes
	}
	return true
}

// splatOfMap explains x[*].a, where x has for_each.
func (l *linter) splatOfMap(d *Diagnostic, p site) bool {
	for ; len(p.path) > 1; p = p.up() {
		splat, ok := p.node().(*hclsyntax.SplatExpr)
		if !ok {
			continue
		}
		source, marker := p.down(splat.Source), p.n.Span(splat.MarkerRange)
		target := source.repeated()
		if target == nil || target.ForEach == nil || d.At.Start != marker.End {
			return false
		}
		at := p.span()
		d.reword(problem.MissingInstanceKey, at, fmt.Sprintf("%s has for_each, so it is a map, and a splat wraps a map in a list of one. To go through its instances, write values(%[1]s)[*].", target.Address))
		d.fixes = func(*fixer) []Fix {
			byKey := "{ for key, instance in " + target.Address + " : key => instance" + at.File.Text[marker.End:at.End] + " }"
			return []Fix{
				{"Make a list, in the order of the keys", false, around(source.span(), source.span(), "values(", ")")},
				{"Make a map by instance key", false, []edit.Edit{edit.Replace(at, byKey)}},
			}
		}
		return true
	}
	return false
}
