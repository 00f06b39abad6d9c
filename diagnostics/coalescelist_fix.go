package diagnostics

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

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
	// keyType is the type of what step reads.
	keyType cty.Type
}

// choices returns a choice for each member, where that can be exact, and else for the first element itself.
func (w *workaround) choices(x *fixer) []choice {
	var all []choice
	for _, f := range w.firsts {
		var members []choice
		for _, m := range f.members {
			members = append(members, w.memberChoice(x, m))
		}
		if len(members) > 0 && !slices.ContainsFunc(members, func(c choice) bool { return !c.typed }) {
			all = append(all, members...)
			continue
		}
		c, t := choice{spot: f.spot}, w.elementType(x)
		if w.fallback.n == nil {
			c.typed = !t.HasDynamicTypes()
		} else if v, ok := constant(w.fallback); ok {
			c.fallback, c.typed = w.fallback.operand(), absorbs(t, v) || v.Type() == cty.DynamicPseudoType && len(w.sources) == 1
		} else {
			c.fallback = w.fallback.operand()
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
func (w *workaround) elementType(x *fixer, more ...hcl.Traverser) cty.Type {
	var common cty.Type
	for i, source := range w.sources {
		t := x.exact().memberType(source.of, slices.Concat(source.steps, more))
		if i > 0 && !t.Equals(common) {
			return cty.DynamicPseudoType
		}
		common = t
	}
	return common
}

func (w *workaround) memberChoice(x *fixer, m member) choice {
	c := choice{spot: m.spot, step: keyStep(m.key), key: literal(cty.StringVal(m.key))}
	t := w.elementType(x, hcl.TraverseAttr{Name: m.key})
	c.keyType = t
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
		if m.otherwise.Type() != t || converts || !w.elementType(x).IsMapType() {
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

// typedTry writes a lookup in the only source as a call of try. The conversion
// gives an unknown its type back, which decides what flatten and == can tell.
func (w *workaround) typedTry(c choice) edit.Edit {
	read := c.byStep(w.sources[0].pick("0"))
	return edit.Replace(c.at, "to"+c.keyType.FriendlyName()+"(try("+read+", "+c.otherwise+"))")
}

func (w *workaround) fixes(x *fixer) []Fix {
	choices := w.choices(x)
	rewritten := func(rewrite func(choice) edit.Edit) []edit.Edit {
		var edits []edit.Edit
		for _, c := range choices {
			edits = append(edits, rewrite(c))
		}
		return x.withoutLeftovers(w.call.n.Module, edits)
	}
	conditional := func(c choice) edit.Edit { return c.conditional(w.sources, w.results(c, choice.byLookup)) }
	try := func(c choice) edit.Edit { return c.try(w.results(c, choice.byStep)) }
	one := func(c choice) edit.Edit { return edit.Replace(c.at, w.sources[0].one(c.step)) }

	best := Fix{"Use a conditional", true, rewritten(conditional)}.unless(w.risk(x, choices))
	if best.Safe && w.tryIsExact(x, choices) {
		best = Fix{"Read the key inside try(…)", true, rewritten(w.typedTry)}
	}
	fixes := []Fix{best}
	if x.safeOnly {
		return fixes
	}
	fixes = append(fixes, Fix{"Use try(…), which hides other errors and makes a partly known value unknown", false, rewritten(try)})
	if len(w.sources) == 1 && w.sources[0].optional() {
		fixes = append(fixes, Fix{"Use one(…), which gives null in place of the default", false, rewritten(one)})
	}
	return fixes
}
