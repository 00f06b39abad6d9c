package eval

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/value"
)

// trait is a fact about what a function does with unknowns.
type trait uint8

const (
	// moves says that it only moves elements about, and leaves their marks on them.
	moves trait = 1 << iota
	// picks says that its result is an argument or an element, so its rule also serves exact arguments.
	picks
	// strict says that any unknown inside an argument makes the whole result unknown.
	strict
	// total says that it can't fail on arguments of the right types that are not null.
	total
	// unmarks says that its result may be plain though an argument is secret.
	unmarks
)

var traits = map[string]trait{
	"merge": moves | total, "concat": moves | total, "flatten": moves | total, "values": moves | total,
	"reverse": moves | total, "slice": moves, "chunklist": moves, "zipmap": moves, "setproduct": moves,
	"ephemeralasnull": moves | total | unmarks,
	"one":             picks, "coalesce": picks, "coalescelist": picks, "lookup": picks, "element": picks,
	"tostring": picks | total, "tonumber": picks, "tobool": picks, "tolist": picks | total, "tomap": picks | total, "toset": picks | total,
	"sensitive": picks | total, "nonsensitive": picks | total | unmarks, "issensitive": unmarks, "formatlist": picks,
	"jsonencode": strict | total, "yamlencode": strict | total, "join": strict, "format": strict, "compact": strict | total,
	"distinct": strict | total, "sum": strict, "transpose": strict, "setintersection": strict, "setsubtract": strict,
	"length": total, "keys": total, "contains": total, "lower": total, "upper": total, "title": total, "split": total,
	"trim": total, "trimspace": total, "trimprefix": total, "trimsuffix": total, "substr": total, "md5": total,
	"startswith": total, "endswith": total, "strcontains": total, "base64encode": total, "max": total, "min": total,
}

// rules label a result for which the traits are not enough. One that returns cty.NilVal leaves it to them.
var rules = map[string]func(*invocation) cty.Value{
	"length": (*invocation).length, "keys": (*invocation).keys,
	"values": (*invocation).sameElements, "reverse": (*invocation).sameElements, "sort": (*invocation).sort,
	"merge": (*invocation).merge, "concat": (*invocation).concat, "setunion": (*invocation).concat,
	"flatten": (*invocation).flatten, "slice": (*invocation).slice, "zipmap": (*invocation).zipmap,
	"element": (*invocation).element, "one": (*invocation).one, "lookup": (*invocation).lookup,
	"coalesce": (*invocation).coalesce, "coalescelist": (*invocation).coalesce,
	"tostring": (*invocation).convert, "tonumber": (*invocation).convert, "tobool": (*invocation).convert,
	"tolist": (*invocation).convert, "tomap": (*invocation).convert, "toset": (*invocation).convert,
	"sensitive": (*invocation).remark, "nonsensitive": (*invocation).remark, "formatlist": (*invocation).formatlist,
}

func (c *invocation) cannotFail() bool {
	return traits[c.Name]&total != 0 && !slices.ContainsFunc(c.args, func(arg cty.Value) bool {
		return inexact(arg) && !value.IsUnknown(arg) && !value.NotNull(arg) && (arg.Type() != cty.DynamicPseudoType || value.ShapeOf(arg) == value.AnyShape)
	})
}

// label puts holes on the unknowns in the library's result.
func (c *invocation) label() cty.Value {
	trait := traits[c.Name]
	if trait&moves != 0 && c.bare.IsKnown() && !slices.ContainsFunc(c.args, isHole) {
		// Marks show where each unknown went, but they can also change the result.
		if marked, err := c.Call(nil, c.args); err == nil && value.Strip(marked).RawEquals(c.bare) {
			return value.Settle(marked, c.vague())
		}
	}
	needed := c.needed()
	if needed == value.Unknown {
		return value.Label(c.bare, c.certainlyUnknown())
	}
	if rule := rules[c.Name]; rule != nil && !c.refusesNull() && (c.Inexact || trait&picks != 0) {
		if v := rule(c); v != cty.NilVal && (c.Inexact || !value.Scan(v).Inexact && value.Strip(v).RawEquals(c.bare)) {
			if needed.Has(value.Unknown) {
				v = value.OrUnknown(v, c.bare.Type(), c.Origins)
			}
			return value.Inherit(v, c.bare)
		}
	}
	if trait&strict != 0 && !c.May.Has(value.Whole) {
		return value.Label(c.bare, c.certainlyUnknown())
	}
	return value.Label(c.bare, c.vague())
}

// refusesNull reports a null that the library did not get to, because an earlier argument has no type.
func (c *invocation) refusesNull() bool {
	for i, arg := range c.args {
		if arg.IsNull() && !parameter(c.Func, i).AllowNull {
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
		if !parameter(c.Func, i).AllowUnknown {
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
	exact := !c.Inexact || !c.Untyped && !c.bare.Type().HasDynamicTypes() && (c.Name != "format" || c.args[0].IsKnown())
	return value.Hole{May: value.Unknown, Exact: exact, Origins: origins}
}

// vague is the hole when no rule applies.
func (c *invocation) vague() value.Hole {
	if c.bare.Type().IsPrimitiveType() || traits[c.Name]&strict != 0 || !slices.ContainsFunc(c.args, mayHavePart) {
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
