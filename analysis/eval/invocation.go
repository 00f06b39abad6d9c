package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/value"
)

// invocation is a call of a built-in function with its arguments converted. Its methods label the result's unknowns.
type invocation struct {
	*funcs.Func
	args []cty.Value
	// Summary is that of the arguments.
	value.Summary
	// raw is what the library gives when it does not see the holes.
	raw cty.Value
}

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

// cannotFail reports whether the call passes, whatever the plan has for its holes.
func (c *invocation) cannotFail() bool {
	mayBeRefused := func(arg cty.Value) bool {
		// A hole that has only a shape was built as a collection, so it is not null.
		hasOnlyShape := isUntyped(arg) && !isShapeless(arg)
		return planMayKnow(arg) && !value.NotNull(arg) && !hasOnlyShape
	}
	switch c.Rule {
	case funcs.RuleCoalesceList:
		mayBeNoList := func(arg cty.Value) bool { return value.ShapeOf(arg) != value.Sequence || isLooseList(arg) }
		return slices.ContainsFunc(c.args, value.IsNonEmpty) && !slices.ContainsFunc(c.args, mayBeNoList)
	case funcs.RuleElement:
		return hasFirst(c.args[0], c.args[1])
	}
	return c.Has(funcs.Total) && !slices.ContainsFunc(c.args, mayBeRefused)
}

// hasFirst reports whether index is 0, and the plan certainly has a list with that element:
//
//	coalescelist(var.names, [""])[0]
func hasFirst(list, index cty.Value) bool {
	isList := value.ShapeOf(list) == value.Sequence && !isLooseList(list)
	return isList && value.IsNonEmpty(list) && index.RawEquals(cty.Zero)
}

// label puts holes on the unknowns in the library's result.
func (c *invocation) label() cty.Value {
	if v := c.moved(); v != cty.NilVal {
		return v
	}
	needed := c.needed()
	if needed == value.Unknown {
		// The library gives up before the function runs: replace(aws_vpc.new.id, var.a, var.b)
		return value.Label(c.raw, c.certainlyUnknown())
	}
	if v := c.byRule(); v != cty.NilVal {
		if needed.Has(value.Unknown) {
			v = value.OrUnknown(v, c.raw.Type(), c.Origins)
		}
		return value.Inherit(v, c.raw)
	}
	if c.Has(funcs.Strict) && !c.May.Has(value.Whole) {
		// One unknown inside is enough: join(",", [var.name, aws_vpc.new.id])
		return value.Label(c.raw, c.certainlyUnknown())
	}
	return value.Label(c.raw, c.vague())
}

// moved calls the function again with the holes left on, so that each goes where its unknown does. It returns cty.NilVal if that won't do.
//
//	concat([var.name], [aws_vpc.new.id]) # the plan knows the first element, and not the second
func (c *invocation) moved() cty.Value {
	if !c.Has(funcs.Moves) || !c.raw.IsKnown() || slices.ContainsFunc(c.args, isHole) {
		return cty.NilVal
	}
	marked, err := c.Call(nil, c.args)
	// Marks can also change the result.
	if err != nil || !value.Strip(marked).RawEquals(c.raw) {
		return cty.NilVal
	}
	return value.Settle(marked, c.vague())
}

// byRule returns what the function's rule gives, or cty.NilVal.
func (c *invocation) byRule() cty.Value {
	if c.Rule == funcs.NoRule || c.refusesNull() {
		return cty.NilVal
	}
	if c.Inexact {
		return rules[c.Rule](c)
	}
	if !c.Has(funcs.Picks) {
		return cty.NilVal
	}
	// With exact arguments the library's result is the plan's. The rule may only say better where it comes from:
	//
	//	one([aws_vpc.new.id])
	v := rules[c.Rule](c)
	if v == cty.NilVal || value.Scan(v).Inexact || !value.Strip(v).RawEquals(c.raw) {
		return cty.NilVal
	}
	return v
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
	sameType := !c.Untyped && !c.raw.Type().HasDynamicTypes()
	// The plan may know how this starts: format(var.pattern, aws_vpc.new.id)
	samePrefix := !c.Has(funcs.Formats) || c.args[0].IsKnown()
	exact := !c.Inexact || sameType && samePrefix
	return value.Hole{May: value.Unknown, Exact: exact, Origins: origins}
}

// vague is the hole when no rule applies.
func (c *invocation) vague() value.Hole {
	if c.raw.Type().IsPrimitiveType() || c.Has(funcs.Strict) || !slices.ContainsFunc(c.args, mayHavePart) {
		return holeFor(c.Summary, value.Whole|value.Unknown)
	}
	return holeFor(c.Summary, value.Any)
}

// hole returns an unknown like the library's result, which carries h and the arguments' origins.
func (c *invocation) hole(h value.Hole) cty.Value {
	h.Origins = h.Origins.With(c.Origins)
	if h.May == value.Unknown {
		h.Elem = cty.NilVal
		h.Fields = nil
	}
	if c.raw.IsKnown() {
		return h.On(unknownNotNull(c.raw.Type()))
	}
	if t := c.raw.Type(); t.IsCollectionType() && h.Elem != cty.NilVal {
		h.Elem, _ = Convert(h.Elem, t.ElementType())
	}
	return h.On(c.raw)
}
