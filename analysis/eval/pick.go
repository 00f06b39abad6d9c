package eval

import (
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/funcs"
	"hcl-ls/analysis/value"
)

// These rules are for the functions whose result is an argument or an element.

// picked returns v, which the function returns, in the type of the library's result.
func (c *invocation) picked(v cty.Value, from ...cty.Value) cty.Value {
	if v == cty.NilVal {
		return v
	}
	if converted, err := Convert(v, c.bare.Type()); err == nil {
		v = converted
	}
	if !v.IsKnown() && v.Type() != cty.DynamicPseudoType && value.NotNull(c.bare) && !value.NotNull(v) {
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
		return value.OrUnknown(v, c.bare.Type(), c.Origins)
	}
	return v
}

func (c *invocation) element() cty.Value {
	return c.orUnknown(c.picked(value.Elem(c.args[0]), c.args...), c.args...)
}

func (c *invocation) one() cty.Value {
	list := c.args[0]
	v := value.Elem(list)
	if !list.IsKnown() && value.MayOf(list).Has(value.Whole) {
		v = value.Join(c.picked(v), cty.NullVal(c.bare.Type()), c.Origins)
	}
	if !list.IsKnown() && mayBeSet(list) && mayHavePart(list) {
		v = value.OrUnknown(v, c.bare.Type(), c.Origins)
	}
	return c.orUnknown(c.picked(v, list), list)
}

func (c *invocation) lookup() cty.Value {
	of, key := c.args[0], c.args[1]
	v := value.Elem(of)
	if key.IsKnown() {
		v = value.At(of, value.Bare(key).AsString())
	}
	if found := of.IsKnown() && key.IsKnown() && v != cty.NilVal; len(c.args) == 3 && !found {
		v = value.Join(c.picked(v), c.picked(c.args[2]), c.Origins)
	}
	return c.orUnknown(c.picked(v, of, key), of, key)
}

// coalesce serves coalescelist too: each gives its first argument that is not empty.
func (c *invocation) coalesce() cty.Value {
	result := cty.NilVal
	for _, arg := range c.args {
		if arg.IsNull() || isEmpty(arg, c.Rule == funcs.RuleCoalesceList) {
			continue
		}
		picked := c.picked(arg)
		if value.MayBeUnknown(arg) && (c.Inexact || c.Rule == funcs.RuleCoalesceList) {
			// The function gives a fresh unknown, and not this one.
			if picked = value.OrUnknown(picked, c.bare.Type(), nil); value.IsUnknown(arg) {
				picked = value.Hole{May: value.Unknown, Exact: !c.Untyped, Origins: value.HoleOf(arg).Origins}.On(c.bare)
			}
		}
		result = value.Join(result, picked, c.Origins)
		if arg.IsKnown() || !value.MayOf(arg).Has(value.Whole) || arg.Type() == cty.String && value.NotNull(arg) && value.Bare(arg).Range().StringPrefix() != "" {
			break
		}
	}
	return result
}

func isEmpty(v cty.Value, list bool) bool {
	if list {
		return value.IsContainer(v) && value.Bare(v).LengthInt() == 0
	}
	return v.IsKnown() && v.Type() == cty.String && value.Bare(v).AsString() == ""
}

func (c *invocation) convert() cty.Value {
	v, err := Convert(c.args[0], c.bare.Type())
	if err != nil {
		return cty.NilVal
	}
	if value.MayBeUnknown(v) && !c.bare.IsKnown() {
		return value.HoleOf(v).On(c.bare)
	}
	return v
}

func (c *invocation) remark() cty.Value {
	arg := c.args[0]
	if h := value.HoleOf(arg); h != nil {
		return value.Inherit(h.On(value.Bare(arg)), c.bare)
	}
	return value.Inherit(value.Bare(arg), c.bare)
}

// formatlist leaves an element unknown only where an argument's element is.
func (c *invocation) formatlist() cty.Value {
	if !c.bare.IsKnown() {
		if len(c.args) != 2 || !c.args[0].IsKnown() || mayBeSet(c.args[1]) || c.args[1].Type().IsPrimitiveType() {
			return cty.NilVal
		}
		may := value.MayOf(c.args[1])
		element := value.Hole{May: value.Whole, Origins: c.Origins}
		if source := value.Elem(c.args[1]); source != cty.NilVal {
			element.May = textOf(value.MayOf(source))
		}
		return c.hole(value.Hole{May: may, Elem: element.New(cty.String)})
	}
	return value.Map(c.bare, func(index, element cty.Value) cty.Value {
		if element.IsKnown() {
			return element
		}
		var inputs []cty.Value
		for _, arg := range c.args {
			if value.IsContainer(arg) && value.ShapeOf(arg) == value.Sequence {
				arg = value.Bare(arg).Index(index)
			}
			inputs = append(inputs, arg)
		}
		s := value.ScanAll(inputs...)
		return holeFor(s, textOf(s.May)).On(element)
	})
}
