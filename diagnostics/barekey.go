package diagnostics

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/problem"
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
	if config.IsBuiltin(name) || slices.Contains([]string{"var", "local", "module", "data"}, name) {
		return false
	}
	key, ok := l.quoteKey(p, name)
	if !ok {
		return false
	}
	references := referencesCalled(p, name)
	advice := fmt.Sprintf("For the key, write %s.", key.quoted.Text)
	if len(references) > 0 {
		advice = fmt.Sprintf("Write %s for its value, or %s for the key.", references[0], key.quoted.Text)
	}
	d.reword(problem.BareKey, d.At, fmt.Sprintf("Without quotes, %s is a reference, and nothing of that name is declared. %s", name, advice))
	d.fixes = func(x *fixer) []Fix {
		fixes := writeReferences(p, references)
		quote := Fix{"Write " + key.quoted.Text, true, []edit.Edit{key.quoted}}
		switch {
		case len(references) > 0:
			quote = quote.unless(risk("which is the key itself and not the value of " + references[0]))
		case key.missIsSilent && !x.hasKey(key.collection, name):
			quote = quote.unless("which gives no error if there is no such key")
		}
		return append(fixes, quote)
	}
	return true
}

// quotedKey is a bare name, taken as the key that it spells.
type quotedKey struct {
	quoted     edit.Edit
	collection site
	// missIsSilent says that a wrong key would not fail the plan, as in lookup(m, "k", "default").
	missIsSilent bool
}

// quoteKey returns false unless the name at p stands where a string key can.
func (l *linter) quoteKey(p site, name string) (quotedKey, bool) {
	key := quotedKey{quoted: edit.Replace(p.span(), literal(cty.StringVal(name))), missIsSilent: mayBeSkipped(p)}
	if lookup := p.argumentOf("lookup", 1); lookup != nil {
		key.collection = p.outer().up().down(lookup.Args[0])
		key.missIsSilent = key.missIsSilent || len(lookup.Args) > 2
		return key, true
	}
	index, ok := p.up().node().(*hclsyntax.IndexExpr)
	if !ok || index.Key != p.node() {
		return key, false
	}
	key.collection = p.up().down(index.Collection)
	block := key.collection.repeated()
	_, splat := index.Collection.(*hclsyntax.SplatExpr)
	isList := !splat && value.IsListSetOrTuple(typeOf(l.s, key.collection))
	if isList || block != nil && block.Count != nil {
		return key, false
	}
	// An instance key can't be written as an attribute.
	if _, number := syntax.Literal(index.Collection); block == nil && !number {
		key.quoted = edit.Replace(p.n.Span(index.BracketRange), keyStep(name))
	}
	return key, true
}

// hasKey reports whether a collection has a key for all inputs.
func (x *fixer) hasKey(collection site, key string) bool {
	if object, ok := definition(nil, collection).expr().(*hclsyntax.ObjectConsExpr); ok {
		return slices.ContainsFunc(object.Items, func(item hclsyntax.ObjectConsItem) bool {
			name, named := syntax.KeyName(item.KeyExpr)
			return named && name == key
		})
	}
	t := x.exact().typeOf(collection)
	return t.IsObjectType() && t.HasAttribute(key)
}

// referencesCalled returns the references in scope at p that a bare name may be short for, the likeliest first.
func referencesCalled(p site, name string) []string {
	var references []string
	if guess := syntax.NearMiss(name, p.loopVariables()); guess != "" {
		references = append(references, guess)
	}
	for _, address := range []string{"var." + name, "local." + name} {
		if address != p.n.Address && p.n.Module.Lookup(address) != nil {
			references = append(references, address)
		}
	}
	iterators := p.iterators()
	if p.n.ForEach != nil {
		iterators = append(iterators, "each")
	}
	if member := iteratorMembers[name]; member != "" {
		for _, iterator := range iterators {
			references = append(references, iterator+"."+member)
		}
	}
	if p.n.Count != nil && slices.Contains([]string{"index", "idx", "i"}, name) {
		references = append(references, "count.index")
	}
	if name == "workspace" {
		references = append(references, "terraform.workspace")
	}
	return references
}

// iteratorMembers gives the member of each, or of a dynamic block's iterator, that a bare name may stand for.
var iteratorMembers = map[string]string{"key": "key", "k": "key", "value": "value", "v": "value"}

// writeReferences offers each of some references in the place of the name at p.
func writeReferences(p site, references []string) []Fix {
	var fixes []Fix
	for _, reference := range references {
		fixes = append(fixes, Fix{"Write " + reference, false, []edit.Edit{edit.Replace(p.span(), reference)}})
	}
	return fixes
}

// forgottenPrefix answers any other bare name that is short for a reference, as env is for var.env.
func (l *linter) forgottenPrefix(d *Diagnostic, p site) bool {
	word, ok := p.node().(*hclsyntax.ScopeTraversalExpr)
	if !ok || len(word.Traversal) != 1 {
		return false
	}
	references := referencesCalled(p, word.Traversal.RootName())
	if len(references) == 0 {
		return false
	}
	d.fixes = func(*fixer) []Fix { return writeReferences(p, references) }
	return true
}
