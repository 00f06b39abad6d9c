package eval

import (
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/value"
)

// This file has what all operations share in reading their operands' holes, and in making their result's.

// exactUnknown returns the hole of an unknown that the plan has just as we do.
func exactUnknown(origins value.Origins) value.Hole {
	return value.Hole{May: value.Unknown, Exact: true, Origins: origins}
}

// holeFor returns the hole of a result whose operands s summarises. mixed is what the plan may hold if they are mixed.
func holeFor(s value.Summary, mixed value.May) value.Hole {
	switch {
	case !s.Inexact:
		return exactUnknown(s.Origins)
	case s.May == value.Whole:
		return value.Hole{May: value.Whole, Origins: s.Origins}
	}
	return value.Hole{May: mixed, Origins: s.Origins}
}

// label puts the hole that [holeFor] gives on each unknown in result.
func label(result cty.Value, s value.Summary, mixed value.May) cty.Value {
	return value.Label(result, holeFor(s, mixed))
}

// unknownIfAny returns what the plan may hold for an operation that needs each operand to be known.
func unknownIfAny(operands ...cty.Value) value.May {
	may := value.Whole
	for _, operand := range operands {
		if value.IsUnknown(operand) {
			return value.Unknown
		}
		if value.MayBeUnknown(operand) {
			may |= value.Unknown
		}
	}
	return may
}

// together returns what the plan may hold for a collection that has the elements of two others, for which it may hold a and b.
func together(a, b value.May) value.May {
	if a == value.Unknown || b == value.Unknown {
		return value.Unknown
	}
	wholeIfBoth := a & b & value.Whole
	return wholeIfBoth | (a|b)&(value.Part|value.Unknown)
}

// textOf returns what the plan may hold for a string that is made from all of a value, given what it may hold for that value.
func textOf(may value.May) value.May {
	if may.Has(value.Part) {
		return may&^value.Part | value.Unknown
	}
	return may
}

// collectionOf returns the hole of a collection that has one element for each of source's.
// element stands for them, or is cty.NilVal. It may be empty, unless source holds an unknown.
func collectionOf(element cty.Value, source *value.Hole, shape value.Shape) value.Hole {
	h := value.Hole{May: value.Whole, Shape: shape, Elem: element, Origins: source.Origins.OfKeys(source.May)}
	if element != cty.NilVal {
		s := value.Scan(element)
		h.May = value.Whole.With(s.May)
		h.Origins = s.Origins.With(h.Origins)
	}
	h.May |= source.May & (value.Whole | value.Unknown)
	return h
}

func isHole(v cty.Value) bool { return !v.IsKnown() }

func isUntyped(v cty.Value) bool { return v.Type() == cty.DynamicPseudoType }

// isShapeless reports whether v may be anything at all: neither its type nor its hole tells.
func isShapeless(v cty.Value) bool { return isUntyped(v) && value.ShapeOf(v) == value.AnyShape }

// isPlain reports whether v is a primitive that is known, unmarked and not null.
func isPlain(v cty.Value) bool {
	return !v.IsMarked() && isPresent(v) && v.Type().IsPrimitiveType()
}

// isPresent reports whether v is known and not null.
func isPresent(v cty.Value) bool { return v.IsKnown() && !v.IsNull() }

// isEmptyCollection reports whether v is known, and has no element.
func isEmptyCollection(v cty.Value) bool {
	return value.IsContainer(v) && value.Bare(v).LengthInt() == 0
}

// isSequence reports whether v is a known list or tuple.
func isSequence(v cty.Value) bool { return value.IsContainer(v) && value.ShapeOf(v) == value.Sequence }

// isLooseList reports whether the plan may have a list or a set where we have the tuple v.
func isLooseList(v cty.Value) bool {
	return v.HasMark(value.Loose) && value.ShapeOf(v) == value.Sequence
}

// inexact reports whether v is an unknown in whose place the plan may have something else.
func inexact(v cty.Value) bool { return !v.IsKnown() && !value.HoleOf(v).Exact }

// planMayKnow reports whether v is an unknown for which the plan may have a value.
func planMayKnow(v cty.Value) bool { return inexact(v) && !value.IsUnknown(v) }

// isUnbounded reports whether the plan knows nothing of v but its type, and perhaps that it is not null.
func isUnbounded(v cty.Value) bool {
	if v.IsKnown() || !value.HoleOf(v).Exact {
		return false
	}
	bare := value.Bare(v)
	unrefined := cty.UnknownVal(v.Type())
	return bare.RawEquals(unrefined) || !isUntyped(v) && bare.RawEquals(unrefined.RefineNotNull())
}

func mayBeNull(v cty.Value) bool { return v.IsNull() || planMayKnow(v) && !value.NotNull(v) }

// mayBeSet reports whether the plan may have a set for v. One that holds an unknown has no length.
func mayBeSet(v cty.Value) bool { return v.Type().IsSetType() || isShapeless(v) }

func mayHavePart(v cty.Value) bool { return value.MayOf(v).Has(value.Part) }

// riskUnless counts a risk if the plan may have, for v, a null or a value of another type than t.
func (e *Evaluator) riskUnless(v cty.Value, t cty.Type) {
	if planMayKnow(v) && (!value.NotNull(v) || !v.Type().Equals(t)) {
		e.risks++
	}
}

// markLike marks a result as its inexact operands are. The library drops the
// marks of some unknowns, which it would not do with the values that the plan has.
func markLike(result cty.Value, operands []cty.Value) cty.Value {
	for _, operand := range operands {
		if planMayKnow(operand) && !value.IsUnknown(result) {
			result = value.Inherit(result, operand)
		}
	}
	return result
}

// withoutHoles returns values, which s summarises, as the library should see them.
func withoutHoles(values []cty.Value, s value.Summary) []cty.Value {
	if !s.Holes {
		return values
	}
	stripped := make([]cty.Value, len(values))
	for i, v := range values {
		stripped[i] = value.Strip(v)
	}
	return stripped
}

// unknownNotNull returns an unknown of type t that is not null, and has no hole yet.
func unknownNotNull(t cty.Type) cty.Value { return cty.UnknownVal(t).RefineNotNull() }
