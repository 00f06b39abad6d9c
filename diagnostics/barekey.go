package diagnostics

import (
	"fmt"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// bareKey explains the undeclared name in m[Key] and lookup(m, Key).
func (l *linter) bareKey(d *Diagnostic, p site) bool {
	word, ok := p.node().(*hclsyntax.ScopeTraversalExpr)
	if !ok || len(word.Traversal) != 1 {
		return false
	}
	name := word.Traversal.RootName()
	if config.IsBuiltin(name) || name == "var" || name == "local" || name == "module" || name == "data" {
		return false
	}
	quoted := edit.Replace(p.span(), literal(cty.StringVal(name)))
	if index, ok := p.up().node().(*hclsyntax.IndexExpr); ok && index.Key == word {
		collection := p.up().down(index.Collection)
		block := collection.repeated()
		_, splat := index.Collection.(*hclsyntax.SplatExpr)
		if !splat && value.IsSequence(typeOf(l.s, collection)) || block != nil && block.Count != nil {
			return false
		}
		// An instance key can't be written as an attribute.
		if _, number := syntax.Literal(index.Collection); block == nil && !number {
			quoted = edit.Replace(p.n.Span(index.BracketRange), keyStep(name))
		}
	} else if p.argumentOf("lookup", 1) == nil {
		return false
	}
	d.reword(BareKey, d.At, fmt.Sprintf("Without quotes, %s is a reference, and nothing of that name is declared. For the key, write %s.", name, quoted.Text))
	d.fixes = only("Write "+quoted.Text, true, func() []edit.Edit { return []edit.Edit{quoted} })
	return true
}
