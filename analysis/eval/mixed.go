package eval

import (
	"maps"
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

// mayBeSet reports whether the plan may have a set for v. One that holds an unknown has no length.
func mayBeSet(v cty.Value) bool {
	return v.Type().IsSetType() || v.Type() == cty.DynamicPseudoType && value.ShapeOf(v) == value.AnyShape
}

// shapeKnown says whether the plan knows the keys of v. The type of an unknown tuple or object gives them away.
func shapeKnown(v cty.Value) value.May {
	if inexact(v) && v.Type() == cty.DynamicPseudoType {
		return unknownIfAny(v) | value.Whole
	}
	return unknownIfAny(v)
}

func (c *invocation) length() cty.Value {
	may := shapeKnown(c.args[0])
	if mayBeSet(c.args[0]) && mayHavePart(c.args[0]) {
		may |= value.Unknown
	}
	return c.hole(value.Hole{May: may})
}

func (c *invocation) keys() cty.Value {
	return c.hole(value.Hole{May: shapeKnown(c.args[0]), Shape: value.Sequence})
}

func (c *invocation) sameElements() cty.Value {
	return c.hole(value.Hole{May: value.MayOf(c.args[0]), Shape: value.Sequence, Elem: value.Elem(c.args[0])})
}

// sort keeps the length of a list that holds an unknown, and none of its elements.
func (c *invocation) sort() cty.Value {
	may := value.MayOf(c.args[0])
	if may.Has(value.Whole) {
		element := value.Hole{May: value.Whole | value.Unknown, Origins: c.Origins}
		if may == value.Whole {
			element.May = may
		}
		if c.bare.IsKnown() {
			return value.Label(c.bare, element)
		}
		return c.hole(value.Hole{May: may, Elem: element.New(cty.String)})
	}
	element := value.Hole{May: value.Unknown, Exact: true, Origins: c.Origins}
	if c.bare.IsKnown() {
		return value.Label(c.bare, element)
	}
	// An unknown list may still have a known length.
	if may.Has(value.Unknown) && inexact(c.args[0]) {
		may |= value.Part
	}
	return c.hole(value.Hole{May: may, Elem: element.New(cty.String)})
}

// together returns the set of a collection that has the elements of two with these sets.
func together(a, b value.May) value.May {
	if a == value.Unknown || b == value.Unknown {
		return value.Unknown
	}
	return a&b&value.Whole | (a|b)&(value.Part|value.Unknown)
}

func (c *invocation) concat() cty.Value {
	h := value.Hole{May: value.Whole}
	if c.Name == "concat" {
		h.Shape = value.Sequence
	}
	for _, arg := range c.args {
		h.May, h.Elem = together(h.May, value.MayOf(arg)), value.Join(h.Elem, value.Elem(arg), nil)
	}
	return c.hole(h)
}

func (c *invocation) merge() cty.Value {
	h := value.Hole{Shape: value.Mapping, Fields: map[string]cty.Value{}}
	// unseen is the set of the entries whose keys we can't see.
	unseen := value.Whole
	for _, arg := range c.args {
		if value.IsUnknown(arg) {
			return c.hole(value.Hole{May: value.Unknown})
		}
		element := value.Elem(arg)
		if element != cty.NilVal {
			unseen |= value.Whole
		}
		h.Elem = value.Join(h.Elem, element, nil)
		if arg.IsKnown() {
			maps.Copy(h.Fields, value.Fields(arg))
			continue
		}
		unseen = together(unseen, value.MayOf(arg))
		for key, earlier := range h.Fields {
			h.Fields[key] = value.Join(earlier, value.At(arg, key), value.HoleOf(arg).Origins)
		}
	}
	h.May = together(unseen, value.MayOf(cty.ObjectVal(h.Fields)))
	return c.hole(h)
}

func (c *invocation) flatten() cty.Value {
	may, element := flattened(c.args[0])
	return c.hole(value.Hole{May: may, Shape: value.Sequence, Elem: element})
}

// flattened returns the set of what v adds to a flat list, and any of those elements.
func flattened(v cty.Value) (value.May, cty.Value) {
	t := v.Type()
	untyped := t == cty.DynamicPseudoType && !v.IsKnown()
	if v.IsNull() || !untyped && !t.IsSetType() && value.ShapeOf(v) != value.Sequence {
		return value.Whole.With(value.MayOf(v)), v
	}
	if v.IsKnown() {
		may, all := value.Whole, cty.NilVal
		for _, item := range value.Elements(v) {
			m, element := flattened(item)
			may, all = together(may, m), value.Join(all, element, nil)
		}
		if t.IsSetType() && may != value.Whole {
			may |= value.Unknown
		}
		return may, all
	}
	h := value.HoleOf(v)
	switch {
	case value.IsSecret(v) && h.May.Has(value.Unknown):
		return value.Any, value.Hole{May: value.Any, Origins: h.Origins}.New(cty.DynamicPseudoType)
	case h.May == value.Unknown && untyped && !h.Exact:
		// The plan may know that it is a string, and keep it as an element.
		return value.Part | value.Unknown, v
	case h.May == value.Unknown:
		return value.Unknown, cty.NilVal
	case untyped && h.Shape == value.Mapping:
		return value.Whole.With(h.May) | h.May&value.Unknown, v
	case h.Elem == cty.NilVal || untyped && h.Shape == value.AnyShape || t.IsSetType():
		if h.May == value.Whole {
			if t.IsCollectionType() && !t.ElementType().IsCollectionType() && !t.ElementType().IsTupleType() {
				return h.May, value.Elem(v)
			}
			return h.May, value.Hole{May: h.May, Origins: h.Origins}.New(cty.DynamicPseudoType)
		}
		may := h.May
		if may.Has(value.Part) || untyped {
			may |= value.Part | value.Unknown
		}
		return may, value.Hole{May: value.Any, Origins: h.Origins}.New(cty.DynamicPseudoType)
	}
	may, element := flattened(h.Elem)
	if may != value.Whole {
		may &^= value.Whole
	}
	return may | h.May&^value.Part, element
}

// maxSlice is the longest slice of an unseen list whose elements are spelt out.
const maxSlice = 256

func (c *invocation) slice() cty.Value {
	list, element := c.args[0], value.Elem(c.args[0])
	if element == cty.NilVal {
		return cty.NilVal
	}
	if !isPlain(c.args[1]) || !isPlain(c.args[2]) {
		return c.hole(value.Hole{May: value.Whole | value.Whole.With(value.MayOf(element)), Shape: value.Sequence, Elem: element})
	}
	from, _ := c.args[1].AsBigFloat().Int64()
	to, _ := c.args[2].AsBigFloat().Int64()
	if to <= from || from < 0 || to-from > maxSlice {
		return cty.NilVal
	}
	// It has that length if it plans at all.
	items := make([]cty.Value, to-from)
	for i := range items {
		if items[i] = element; !element.IsKnown() && !list.IsKnown() && value.HoleOf(list).Label != "" {
			items[i] = narrow(element, cty.DynamicPseudoType, nil, value.HoleOf(list).Label+"["+value.Format(cty.NumberIntVal(from+int64(i)), value.Brief)+"]")
		}
	}
	if list.Type().IsListType() {
		return value.Inherit(cty.ListVal(items), list)
	}
	return value.Inherit(cty.TupleVal(items).Mark(value.Loose), list)
}

func (c *invocation) zipmap() cty.Value {
	keys, values := value.MayOf(c.args[0]), value.MayOf(c.args[1])
	if !keys.Has(value.Whole) {
		return c.hole(value.Hole{May: value.Unknown})
	}
	// A repeated key drops a value.
	h := value.Hole{May: values | value.Whole, Shape: value.Mapping, Elem: value.Elem(c.args[1])}
	if keys != value.Whole {
		h.May |= value.Unknown
	}
	return c.hole(h)
}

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
		if arg.IsNull() || isEmpty(arg, c.Name == "coalescelist") {
			continue
		}
		picked := c.picked(arg)
		if value.MayBeUnknown(arg) && (c.Inexact || c.Name == "coalescelist") {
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

// textOf returns the set of a string that is made from all of a value with that set.
func textOf(may value.May) value.May {
	if may.Has(value.Part) {
		return may&^value.Part | value.Unknown
	}
	return may
}

// liftMarks moves the marks of the lists that we can't see to the list around
// them, as flatten will. The library takes a marked unknown list for an element.
func liftMarks(list cty.Value) cty.Value {
	if !value.IsContainer(list) || value.ShapeOf(list) != value.Sequence || !value.Scan(list).Secret() {
		return list
	}
	var lifted []cty.Value
	out := value.Map(list, func(_, item cty.Value) cty.Value {
		item = liftMarks(item)
		if t := item.Type(); !value.IsSecret(item) || t.IsPrimitiveType() || value.ShapeOf(item) == value.Mapping || !inexact(item) {
			return item
		}
		lifted = append(lifted, item)
		h := *value.HoleOf(item)
		if h.May.Has(value.Unknown) {
			// Where it is unknown in the plan too, Terraform does the same.
			h.May, h.Elem = value.Any, cty.NilVal
		}
		return h.On(value.Bare(item))
	})
	return value.Inherit(out, lifted...)
}
