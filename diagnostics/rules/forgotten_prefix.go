package rules

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/diagnostics/form"
)

// forgottenPrefix answers a bare name that is short for a reference:
//
//	name = env   # var.env
var forgottenPrefix = rule{codes: []problem.Code{problem.UndefinedReference}, explain: explainForgottenPrefix}

func explainForgottenPrefix(_ *linter, r *Report, p form.Path) bool {
	name, ok := bareName(p)
	if !ok {
		return false
	}
	references := referencesCalled(p, name)
	if len(references) == 0 {
		return false
	}
	r.Remedy.Propose = always(writeReferences(p, references)...)
	return true
}

// bareName returns false unless the expression is one word.
func bareName(p form.Path) (string, bool) {
	word, ok := p.Last().(*hclsyntax.ScopeTraversalExpr)
	if !ok || len(word.Traversal) != 1 {
		return "", false
	}
	return word.Traversal.RootName(), true
}

// iteratorMembers gives the member of each, or of a dynamic block's iterator, that a bare name may stand for.
var iteratorMembers = map[string]string{"key": "key", "k": "key", "value": "value", "v": "value"}

// referencesCalled returns the references in scope at p that a bare name may be short for, the likeliest first.
func referencesCalled(p form.Path, name string) []string {
	var references []string
	if guess := syntax.NearMiss(name, p.LoopVariables()); guess != "" {
		references = append(references, guess)
	}
	for _, address := range []string{"var." + name, "local." + name} {
		if address != p.Owner.Address && p.Owner.Module.Lookup(address) != nil {
			references = append(references, address)
		}
	}
	iterators := p.Iterators()
	if p.Owner.ForEach != nil {
		iterators = append(iterators, "each")
	}
	if member := iteratorMembers[name]; member != "" {
		for _, iterator := range iterators {
			references = append(references, iterator+"."+member)
		}
	}
	if p.Owner.Count != nil && slices.Contains([]string{"index", "idx", "i"}, name) {
		references = append(references, "count.index")
	}
	if name == "workspace" {
		references = append(references, "terraform.workspace")
	}
	return references
}

// writeReferences offers each of references in the place of the name at p.
func writeReferences(p form.Path, references []string) []Fix {
	var fixes []Fix
	for _, reference := range references {
		fixes = append(fixes, offer("Write "+reference, edit.Replace(p.Span(), reference)))
	}
	return fixes
}
