package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/value"
)

// rules label a result for which a function's traits are not enough. One that returns cty.NilVal leaves it to them.
var rules = [...]func(*invocation) cty.Value{
	funcs.RuleCoalesce:     (*invocation).coalesce,
	funcs.RuleCoalesceList: (*invocation).coalesce,
	funcs.RuleConcat:       (*invocation).concat,
	funcs.RuleConversion:   (*invocation).convert,
	funcs.RuleElement:      (*invocation).element,
	funcs.RuleFlatten:      (*invocation).flatten,
	funcs.RuleFormatList:   (*invocation).formatlist,
	funcs.RuleKeys:         (*invocation).keys,
	funcs.RuleLength:       (*invocation).length,
	funcs.RuleLookup:       (*invocation).lookup,
	funcs.RuleMarks:        (*invocation).remark,
	funcs.RuleMerge:        (*invocation).merge,
	funcs.RuleOne:          (*invocation).one,
	funcs.RuleSameElements: (*invocation).sameElements,
	funcs.RuleSlice:        (*invocation).slice,
	funcs.RuleSort:         (*invocation).sort,
	funcs.RuleUnion:        (*invocation).concat,
	funcs.RuleZipmap:       (*invocation).zipmap,
}

func (c *invocation) cannotFail() bool {
	return c.Has(funcs.Total) && !slices.ContainsFunc(c.args, func(arg cty.Value) bool {
		return inexact(arg) && !value.IsUnknown(arg) && !value.NotNull(arg) && (arg.Type() != cty.DynamicPseudoType || value.ShapeOf(arg) == value.AnyShape)
	})
}

// label puts holes on the unknowns in the library's result.
func (c *invocation) label() cty.Value {
	if c.Has(funcs.Moves) && c.bare.IsKnown() && !slices.ContainsFunc(c.args, isHole) {
		// Marks show where each unknown went, but they can also change the result.
		if marked, err := c.Call(nil, c.args); err == nil && value.Strip(marked).RawEquals(c.bare) {
			return value.Settle(marked, c.vague())
		}
	}
	needed := c.needed()
	if needed == value.Unknown {
		return value.Label(c.bare, c.certainlyUnknown())
	}
	if rule := rules[c.Rule]; rule != nil && !c.refusesNull() && (c.Inexact || c.Has(funcs.Picks)) {
		if v := rule(c); v != cty.NilVal && (c.Inexact || !value.Scan(v).Inexact && value.Strip(v).RawEquals(c.bare)) {
			if needed.Has(value.Unknown) {
				v = value.OrUnknown(v, c.bare.Type(), c.Origins)
			}
			return value.Inherit(v, c.bare)
		}
	}
	if c.Has(funcs.Strict) && !c.May.Has(value.Whole) {
		return value.Label(c.bare, c.certainlyUnknown())
	}
	return value.Label(c.bare, c.vague())
}

// refusesNull reports a null that the library did not get to, because an earlier argument has no type.
func (c *invocation) refusesNull() bool {
	for i, arg := range c.args {
		if arg.IsNull() && !c.Param(i).AllowNull {
			return true
		}
	}
	return false
}

func isHole(v cty.Value) bool { return !v.IsKnown() }

// needed returns what the plan holds for the arguments that the function can't do without.
func (c *invocation) needed() value.May {
	var needed []cty.Value
	for i, arg := range c.args {
		if !c.Param(i).AllowUnknown {
			needed = append(needed, arg)
		}
	}
	return unknownIfAny(needed...)
}

// certainlyUnknown is the hole of a result that the plan does not know. Its
// refinements follow from the arguments' types, except for format's prefix.
func (c *invocation) certainlyUnknown() value.Hole {
	origins := c.Origins
	for _, arg := range slices.Backward(c.args) {
		if value.IsUnknown(arg) {
			origins = value.HoleOf(arg).Origins.With(origins)
		}
	}
	exact := !c.Inexact || !c.Untyped && !c.bare.Type().HasDynamicTypes() && (!c.Has(funcs.Formats) || c.args[0].IsKnown())
	return value.Hole{May: value.Unknown, Exact: exact, Origins: origins}
}

// vague is the hole when no rule applies.
func (c *invocation) vague() value.Hole {
	if c.bare.Type().IsPrimitiveType() || c.Has(funcs.Strict) || !slices.ContainsFunc(c.args, mayHavePart) {
		return holeFor(c.Summary, value.Whole|value.Unknown)
	}
	return holeFor(c.Summary, value.Any)
}

func mayHavePart(v cty.Value) bool { return value.MayOf(v).Has(value.Part) }

// hole returns the library's result with that hole.
func (c *invocation) hole(h value.Hole) cty.Value {
	h.Origins = h.Origins.With(c.Origins)
	if h.May == value.Unknown {
		h.Elem, h.Fields = cty.NilVal, nil
	}
	if c.bare.IsKnown() {
		return h.On(cty.UnknownVal(c.bare.Type()).RefineNotNull())
	}
	if t := c.bare.Type(); t.IsCollectionType() && h.Elem != cty.NilVal {
		h.Elem, _ = Convert(h.Elem, t.ElementType())
	}
	return h.On(c.bare)
}

// textOf returns the set of a string that is made from all of a value with that set.
func textOf(may value.May) value.May {
	if may.Has(value.Part) {
		return may&^value.Part | value.Unknown
	}
	return may
}
