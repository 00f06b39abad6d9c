package diagnostics

import (
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/value"
)

// choice is what one reader of a workaround becomes.
type choice struct {
	spot
	// step reads a key, after what the splats read. With otherwise, it is a lookup of key.
	step, key, otherwise string
	// fallback is the text of the last result, if there is one.
	fallback string
	// typed says that a conditional converts none of its results.
	typed bool
}

// choices returns a choice for each member, where that can be exact, and else for the first element itself.
func (w *workaround) choices(s *analysis.Snapshot) []choice {
	var all []choice
	for _, f := range w.firsts {
		var members []choice
		for _, m := range f.members {
			members = append(members, w.memberChoice(s, m))
		}
		if len(members) > 0 && !slices.ContainsFunc(members, func(c choice) bool { return !c.typed }) {
			all = append(all, members...)
			continue
		}
		c, t := choice{spot: f.spot}, w.elementType(s)
		if w.fallback.n == nil {
			c.typed = !t.HasDynamicTypes()
		} else if v, ok := constant(w.fallback); ok {
			c.fallback, c.typed = w.fallback.operand(), absorbs(t, v) || v.Type() == cty.DynamicPseudoType && len(w.sources) == 1
		} else {
			c.fallback, c.typed = w.fallback.operand(), !t.HasDynamicTypes() && t.Equals(typeOf(s, w.fallback))
		}
		all = append(all, c)
	}
	return all
}

// absorbs reports whether a conditional leaves a value of a type as it is, when its other result is that constant.
// The constant itself is never converted: when it is chosen, the other result fails and has no type.
func absorbs(t cty.Type, other cty.Value) bool {
	if t.HasDynamicTypes() || other.Type() == cty.DynamicPseudoType {
		return !t.HasDynamicTypes()
	}
	common := funcs.Unify([]cty.Type{t, other.Type()})
	return common != cty.NilType && common.Equals(t)
}

// elementType returns the type that some more steps lead to in every source, or dynamic.
func (w *workaround) elementType(s *analysis.Snapshot, more ...hcl.Traverser) cty.Type {
	var common cty.Type
	for i, source := range w.sources {
		t := (&form{s: s}).memberType(source.of, slices.Concat(source.steps, more))
		if i > 0 && !t.Equals(common) {
			return cty.DynamicPseudoType
		}
		common = t
	}
	return common
}

func (w *workaround) memberChoice(s *analysis.Snapshot, m member) choice {
	c := choice{spot: m.spot, step: keyStep(m.key), key: literal(cty.StringVal(m.key))}
	t := w.elementType(s, hcl.TraverseAttr{Name: m.key})
	if w.fallback.n == nil || !t.IsPrimitiveType() {
		return c
	}
	fallback, ok := constant(w.fallback)
	if !ok || !value.IsContainer(fallback) || value.ShapeOf(fallback) != value.Mapping {
		return c
	}
	v, held := value.Field(fallback, m.key)
	if m.otherwise != cty.NilVal {
		// lookup converts its default to the type of a map's elements.
		converts := fallback.Type().IsMapType() && fallback.LengthInt() > 0 && fallback.Type().ElementType() != t
		if m.otherwise.Type() != t || converts || !w.elementType(s).IsMapType() {
			return c
		}
		if c.otherwise = literal(m.otherwise); !held {
			v, held = m.otherwise, true
		}
	}
	if c.typed = held && v.Type() == t && !v.IsNull(); c.typed {
		c.fallback = literal(v)
	}
	return c
}

// results returns what read makes of the first instance of each source, and then the fallback.
func (w *workaround) results(c choice, read func(c choice, first string) string) []string {
	var results []string
	for _, source := range w.sources {
		results = append(results, read(c, source.pick("0")))
	}
	if c.fallback != "" {
		results = append(results, c.fallback)
	}
	return results
}

func (c choice) byStep(first string) string { return first + c.step }

func (c choice) byLookup(first string) string {
	if c.otherwise == "" {
		return c.byStep(first)
	}
	return "lookup(" + first + ", " + c.key + ", " + c.otherwise + ")"
}

func (c choice) byTry(first string) string {
	if c.otherwise == "" {
		return c.byStep(first)
	}
	return "try(" + c.byStep(first) + ", " + c.otherwise + ")"
}

// tried gives the same values with try in the place of lookup.
func (w *workaround) tried(c choice) edit.Edit {
	results := w.results(c, choice.byTry)
	if c.otherwise != "" && c.otherwise == c.fallback {
		// The last try also serves for when its source has no instance.
		results = results[:len(results)-1]
	}
	return c.conditional(w.sources, results)
}

func looksUp(choices []choice) bool {
	return slices.ContainsFunc(choices, func(c choice) bool { return c.otherwise != "" })
}

func (w *workaround) fixes(x *fixer, proof *tryProof) []Fix {
	choices := w.choices(x.s)
	fix := func(title string, safe bool, rewrite func(choice) edit.Edit) Fix {
		var edits []edit.Edit
		for _, c := range choices {
			edits = append(edits, rewrite(c))
		}
		return Fix{title, safe, x.withoutLeftovers(w.call.n.Module, edits)}
	}
	conditional := fix("Use a conditional", true, func(c choice) edit.Edit { return c.conditional(w.sources, w.results(c, choice.byLookup)) })
	try := fix("Use try(…), which hides other errors and makes a partly known value unknown", false, func(c choice) edit.Edit { return c.try(w.results(c, choice.byStep)) })
	switch {
	case slices.ContainsFunc(choices, func(c choice) bool { return !c.typed }):
		conditional.Title, conditional.Safe = "Use a conditional, which converts its results to one type", false
	case w.mixesSecrets(x):
		conditional.Title, conditional.Safe = "Use a conditional, which may change what is sensitive", false
	}
	fixes := []Fix{conditional, try}
	if conditional.Safe && looksUp(choices) && proof.holds(x) {
		fixes[0] = fix("Read the key inside try(…)", true, w.tried)
		if slices.Equal(fixes[0].Edits, try.Edits) {
			fixes = fixes[:1]
		}
	}
	if len(w.sources) == 1 && w.sources[0].optional() {
		fixes = append(fixes, fix("Use one(…), which gives null in place of the default", false, func(c choice) edit.Edit { return edit.Replace(c.at, w.sources[0].one(c.step)) }))
	}
	return fixes
}

// mixesSecrets reports whether a conditional could make another part of the result sensitive.
func (w *workaround) mixesSecrets(x *fixer) bool {
	// A result that is not chosen makes the one that is chosen sensitive.
	subject, mixes := w.call, func(v cty.Value) bool { return value.Scan(v).Secret() }
	if len(w.sources) == 1 && isConstant(w.fallback) {
		call := w.call.call("coalescelist")
		if call == nil {
			return false
		}
		// coalescelist spreads any secret over all of its result.
		subject, mixes = w.call.down(call.Args[0]), func(list cty.Value) bool {
			return value.IsContainer(list) && value.Bare(list).LengthInt() > 0 && value.Scan(list).Secret() && !value.IsSecret(value.Inherit(value.Bare(list).Index(cty.Zero), list))
		}
	}
	mixed := false
	x.trace(subject, func(_ *analysis.Instance, v cty.Value) { mixed = mixed || mixes(v) })
	return mixed
}

func isConstant(p site) bool {
	_, ok := constant(p)
	return ok
}

// tryProof tells whether the lookups of some workarounds can all become calls
// of try, which drops the type of an unknown. One trial serves them all.
type tryProof struct {
	workarounds []*workaround
	once        sync.Once
	proved      bool
}

// maxProofRoots bounds that trial. With more roots the conditional is used, which needs none.
const maxProofRoots = 8

func (t *tryProof) holds(x *fixer) bool {
	t.once.Do(func() {
		var edits []edit.Edit
		for _, w := range t.workarounds {
			if choices := w.choices(x.s); looksUp(choices) {
				for _, c := range choices {
					edits = append(edits, w.tried(c))
				}
			}
		}
		roots := x.s.AllRoots(t.workarounds[0].call.n.Module.Dir)
		edit.Sort(edits)
		t.proved = len(roots) <= maxProofRoots && !edit.Overlap(edits) && x.samePlans(x.s.WithEdits(edits), roots)
	})
	return t.proved
}
