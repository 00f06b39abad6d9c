package value

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/digest"
)

// Chosen gives terms to v, which is the join of some choices. chooser is the term of what picks one of them by its name.
// Each part of v gets a term of only the same parts of the choices. So an edit of a size leaves this as it was:
//
//	local.accounts[terraform.workspace].name
func Chosen(v cty.Value, chooser digest.Hash, choices map[string]cty.Value) cty.Value {
	if HoleOf(v) == nil {
		if !IsContainer(v) || v.IsWhollyKnown() {
			return v
		}
		return Map(v, func(key, element cty.Value) cty.Value { return Chosen(element, chooser, partsOf(choices, key)) })
	}
	hash := chooser
	for _, name := range slices.Sorted(maps.Keys(choices)) {
		hash = hash.Text(name).Mix(TermOf(choices[name]))
	}
	return WithTerm(v, &Term{Hash: hash, choices: choices, chooser: chooser})
}

// Accessed gives terms to v, which has been taken from a collection under a key. One of those two is a hole.
func Accessed(v, collection, key cty.Value) cty.Value {
	h := HoleOf(collection)
	switch {
	case h == nil && IsContainer(collection):
		choices := map[string]cty.Value{}
		for name, element := range Elements(collection) {
			choices[Spelling(name)] = element
		}
		return Chosen(v, TermOf(key), choices)
	case h != nil && h.Term != nil && h.Term.choices != nil && key.IsKnown():
		return Chosen(v, h.Term.chooser, partsOf(h.Term.choices, Bare(key)))
	}
	return Identified(Anonymous(v), digest.Of("access").Mix(TermOf(collection)).Mix(TermOf(key)))
}

// partsOf returns what each of some values holds under a key. One that lacks the key is left out.
func partsOf(values map[string]cty.Value, key cty.Value) map[string]cty.Value {
	parts := make(map[string]cty.Value, len(values))
	for name, v := range values {
		if HoleOf(v) != nil {
			parts[name] = Accessed(Blank(cty.DynamicPseudoType), v, key)
		} else if part, diags := hcl.Index(Bare(v), key, nil); !diags.HasErrors() {
			parts[name] = part
		}
	}
	return parts
}
