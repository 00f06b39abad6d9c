package rules

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/diagnostics/form"
)

// missingInstanceKey answers an attribute of a block that has count or for_each. Only the user knows which instance is meant.
//
//	aws_subnet.all.id
var missingInstanceKey = rule{
	codes:   []problem.Code{problem.MissingInstanceKey, problem.UnknownKey, problem.InvalidExpression},
	explain: explainMissingInstanceKey,
}

func explainMissingInstanceKey(l *linter, r *Report, p form.Path) bool {
	target, rest := p.Reference()
	if target == nil || !target.Repeated() || len(rest) == 0 {
		return false
	}
	step, ok := rest[0].(hcl.TraverseAttr)
	if !ok {
		return false
	}
	name := p.Owner.Span(step.SrcRange)
	block := name.File.Span(p.Span().Start, name.Start)
	// Validation sees the mistake in a resource. In a module call, it shows only as a step that fails.
	if r.Code != problem.MissingInstanceKey {
		if target.Kind != config.Call || r.At.Start != name.Start {
			return false
		}
		if output, _ := form.OutputOf(l.snapshot, target, rest); output == nil {
			return false
		}
		r.reword(problem.MissingInstanceKey, name.File.Span(block.Start, name.End),
			fmt.Sprintf("%s has count or for_each, so it is not one object. Pick an instance before .%s.", target.Address, step.Name))
	}
	r.Remedy.Propose = func(*Request) []Fix { return instanceChoices(p, target, block) }
	return true
}

// instanceChoices offers the keys that may follow block, which is where the reference at p names target.
func instanceChoices(p form.Path, target *config.Node, block syntax.Span) []Fix {
	withKey := func(key, meaning string) Fix {
		return offer("Read "+meaning+", with ["+key+"]", edit.Insert(block.File, block.End, "["+key+"]"))
	}
	// In count and for_each themselves, there is no count.index or each.key yet.
	hasOwnKey := !p.Owner.RefOf(p.Expr().(*hclsyntax.ScopeTraversalExpr)).Counting
	if target.ForEach != nil {
		every := offer("Read every instance, with values(…)[*]", edit.Wrap(block, "values(", ")[*]")...)
		if p.Owner.ForEach != nil && hasOwnKey {
			return []Fix{withKey("each.key", "the instance with the same key"), every}
		}
		return []Fix{every}
	}
	first := withKey("0", "the first instance")
	same := withKey("count.index", "the instance with the same index")
	every := withKey("*", "every instance")
	switch {
	case p.Owner.Count == nil || !hasOwnKey:
		return []Fix{first, every}
	case form.CountOf(target).AtMostOne():
		return []Fix{first, same, every}
	}
	return []Fix{same, first, every}
}
