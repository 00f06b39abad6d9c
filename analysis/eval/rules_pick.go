package eval

import (
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/value"
)

// These rules are for the functions whose result is an argument or an element.

// picked returns v, which the function gives, with the type of the library's result and the marks of from. v may be cty.NilVal.
func (c *invocation) picked(v cty.Value, from ...cty.Value) cty.Value {
	if v == cty.NilVal {
		return v
	}
	if converted, err := Convert(v, c.raw.Type()); err == nil {
		v = converted
	}
	mayBeRefined := !v.IsKnown() && !isUntyped(v) && !value.NotNull(v)
	if mayBeRefined && value.NotNull(c.raw) {
		v = value.Inherit(value.HoleOf(v).On(value.Bare(v).RefineNotNull()), v)
	}
	return value.Inherit(v, from...)
}

// orUnknown widens v, which was taken from args, by the plans that don't know them.
func (c *invocation) orUnknown(v cty.Value, args ...cty.Value) cty.Value {
	switch may := unknownIfAny(args...); {
	case may == value.Unknown:
		return c.hole(value.Hole{May: may})
	case may.Has(value.Unknown):
		return value.OrUnknown(v, c.raw.Type(), c.Origins)
	}
	return v
}

// element gives any element, so the plan knows the result if it knows them all:
//
//	element(["a", "b"], var.index)
func (c *invocation) element() cty.Value {
	return c.orUnknown(c.picked(value.Elem(c.args[0]), c.args...), c.args...)
}

func (c *invocation) one() cty.Value {
	list := c.args[0]
	v := value.Elem(list)
	if !list.IsKnown() && value.MayOf(list).Has(value.Whole) {
		// The list may be empty: one(aws_vpc.optional[*].id)
		v = value.Join(c.picked(v), cty.NullVal(c.raw.Type()), c.Origins)
	}
	if !list.IsKnown() && mayBeSet(list) && mayHavePart(list) {
		// A set that holds an unknown has no length.
		v = value.OrUnknown(v, c.raw.Type(), c.Origins)
	}
	return c.orUnknown(c.picked(v, list), list)
}

// lookup gives the element, and also the default unless the key is certainly there:
//
//	lookup(var.ids, "main", aws_vpc.new.id) # depends
func (c *invocation) lookup() cty.Value {
	of := c.args[0]
	key := c.args[1]
	v := value.Elem(of)
	if key.IsKnown() {
		v = value.At(of, value.Bare(key).AsString())
	}
	found := of.IsKnown() && key.IsKnown() && v != cty.NilVal
	if !found && len(c.args) == 3 {
		v = value.Join(c.picked(v), c.picked(c.args[2]), c.Origins)
	}
	return c.orUnknown(c.picked(v, of, key), of, key)
}

// coalesce serves coalescelist too. Each gives its first argument that is not
// empty, so the result is any of them up to the first at which it must stop:
//
//	coalesce(var.name, "default", aws_vpc.new.id) # known at plan
func (c *invocation) coalesce() cty.Value {
	ofLists := c.Rule == funcs.RuleCoalesceList
	isEmpty := isEmptyString
	if ofLists {
		isEmpty = isEmptyCollection
	}
	result := cty.NilVal
	for _, arg := range c.args {
		if arg.IsNull() || isEmpty(arg) {
			continue
		}
		picked := c.picked(arg)
		// For an unknown argument the function gives a fresh unknown, and not that one.
		switch isFresh := c.Inexact || ofLists; {
		case isFresh && value.IsUnknown(arg):
			picked = value.Hole{May: value.Unknown, Exact: !c.Untyped, Origins: value.HoleOf(arg).Origins}.On(c.raw)
		case isFresh && value.MayBeUnknown(arg):
			picked = value.OrUnknown(picked, c.raw.Type(), nil)
		}
		result = value.Join(result, picked, c.Origins)
		if !mayBeEmpty(arg) {
			break
		}
	}
	if ofLists && result != cty.NilVal && planMayKnow(result) {
		h := *value.HoleOf(result)
		h.NonEmpty = true
		return h.On(result)
	}
	return result
}

func isEmptyString(v cty.Value) bool {
	return v.IsKnown() && v.Type() == cty.String && value.Bare(v).AsString() == ""
}

// mayBeEmpty reports whether v is a hole for which the plan may have null or an empty value. "app-${var.name}" is not.
func mayBeEmpty(v cty.Value) bool {
	if v.IsKnown() || !value.MayOf(v).Has(value.Whole) {
		return false
	}
	hasPrefix := v.Type() == cty.String && value.NotNull(v) && value.Bare(v).Range().StringPrefix() != ""
	return !hasPrefix
}

// convert serves tolist, tostring and their like.
func (c *invocation) convert() cty.Value {
	v, err := Convert(c.args[0], c.raw.Type())
	if err != nil {
		return cty.NilVal
	}
	if value.MayBeUnknown(v) && !c.raw.IsKnown() {
		// The function forgets the element type and the refinements of an unknown.
		return value.HoleOf(v).On(c.raw)
	}
	return v
}

// remark serves sensitive and nonsensitive: the argument keeps its hole, and gets the result's marks.
func (c *invocation) remark() cty.Value {
	arg := c.args[0]
	if h := value.HoleOf(arg); h != nil {
		return value.Inherit(value.Bare(arg).Mark(h), c.raw)
	}
	return value.Inherit(value.Bare(arg), c.raw)
}

// formatlist leaves an element unknown only where an argument's element is:
//
//	formatlist("id-%s", [var.name, aws_vpc.new.id]) # the plan knows the first
func (c *invocation) formatlist() cty.Value {
	if !c.raw.IsKnown() {
		return c.formatUnseenList()
	}
	return value.Map(c.raw, func(index, element cty.Value) cty.Value {
		if element.IsKnown() {
			return element
		}
		var inputs []cty.Value
		for _, arg := range c.args {
			if isSequence(arg) {
				arg = value.Bare(arg).Index(index)
			}
			inputs = append(inputs, arg)
		}
		s := value.ScanAll(inputs...)
		return holeFor(s, textOf(s.May)).On(element)
	})
}

// formatUnseenList is formatlist for a known format and one list whose length we can't see.
func (c *invocation) formatUnseenList() cty.Value {
	if len(c.args) != 2 || !c.args[0].IsKnown() {
		return cty.NilVal
	}
	list := c.args[1]
	if mayBeSet(list) || list.Type().IsPrimitiveType() {
		return cty.NilVal
	}
	element := value.Hole{May: value.Whole, Origins: c.Origins}
	if source := value.Elem(list); source != cty.NilVal {
		element.May = textOf(value.MayOf(source))
	}
	return c.hole(value.Hole{May: value.MayOf(list), Elem: element.New(cty.String)})
}
