package rules

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/diagnostics/form"
)

// bareKey explains a key that lacks its quotes, and so is a reference:
//
//	var.tags[Name]
//	lookup(var.tags, Name)
var bareKey = rule{codes: []problem.Code{problem.UndefinedReference}, explain: explainBareKey}

func explainBareKey(l *linter, r *Report, p form.Path) bool {
	name, ok := bareName(p)
	if !ok || config.IsBuiltin(name) || slices.Contains([]string{"var", "local", "module", "data"}, name) {
		return false
	}
	key, ok := quoteKey(l.snapshot, p, name)
	if !ok {
		return false
	}
	references := referencesCalled(p, name)
	advice := fmt.Sprintf("For the key, write %s.", key.quoted.Text)
	if len(references) > 0 {
		advice = fmt.Sprintf("Write %s for its value, or %s for the key.", references[0], key.quoted.Text)
	}
	r.reword(problem.BareKey, r.At, fmt.Sprintf("Without quotes, %s is a reference, and nothing of that name is declared. %s", name, advice))
	r.Remedy.Propose = func(q *Request) []Fix {
		quote := safe("Write "+key.quoted.Text, key.quoted)
		switch {
		case len(references) > 0:
			quote = quote.Risking(Risk("which is the key itself and not the value of " + references[0]))
		case key.missIsSilent && !hasKey(q.Snapshot, key.collection, name):
			quote = quote.Risking("which gives no error if there is no such key")
		}
		return append(writeReferences(p, references), quote)
	}
	return true
}

// quotedKey is a bare name, taken as the key that it spells.
type quotedKey struct {
	quoted     edit.Edit
	collection form.Path
	// missIsSilent says that a wrong key would not fail the plan, as in lookup(m, "k", "default").
	missIsSilent bool
}

// quoteKey returns false unless the name at p stands where a string key can.
func quoteKey(s *analysis.Snapshot, p form.Path, name string) (quotedKey, bool) {
	key := quotedKey{quoted: edit.Replace(p.Span(), form.Quote(name)), missIsSilent: p.MayBeSkipped()}
	if lookup := p.ArgumentOf("lookup", 1); lookup != nil {
		key.collection = p.Outer().Up().Down(lookup.Args[0])
		key.missIsSilent = key.missIsSilent || len(lookup.Args) > 2
		return key, true
	}
	index, ok := p.Up().Last().(*hclsyntax.IndexExpr)
	if !ok || index.Key != p.Last() {
		return key, false
	}
	key.collection = p.Up().Down(index.Collection)
	block := key.collection.Repeated()
	isSplat := form.Is[*hclsyntax.SplatExpr](index.Collection)
	isList := !isSplat && value.IsListSetOrTuple(form.Likely(s).Of(key.collection))
	if isList || block != nil && block.Count != nil {
		return key, false
	}
	// An instance key can't be written as an attribute, and 1.k would not parse.
	if _, isLiteral := syntax.Literal(index.Collection); block == nil && !isLiteral {
		key.quoted = edit.Replace(p.Owner.Span(index.BracketRange), form.KeyStep(name))
	}
	return key, true
}

// hasKey reports whether a collection has a key for all inputs.
func hasKey(s *analysis.Snapshot, collection form.Path, key string) bool {
	if object, ok := collection.ThroughLocals().Expr().(*hclsyntax.ObjectConsExpr); ok {
		return slices.ContainsFunc(object.Items, func(item hclsyntax.ObjectConsItem) bool {
			name, named := syntax.KeyName(item.KeyExpr)
			return named && name == key
		})
	}
	t := form.Proven(s).Of(collection)
	return t.IsObjectType() && t.HasAttribute(key)
}
