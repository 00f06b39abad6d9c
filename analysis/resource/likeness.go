package resource

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/value"
)

// likeness says whether a provider takes two values for the same. That of several parts together is the greatest of theirs.
type likeness uint8

const (
	alike likeness = iota
	unsure
	unlike
)

// A likener compares what two revisions set an argument to. Both may have holes.
type likener struct {
	// legacy says that the provider can't tell an empty value from none, and may take two spellings for one.
	legacy  bool
	rewrite schema.Rewrite
	// holdsPolicy says that a JSON text is an IAM policy.
	holdsPolicy bool
	// fillsDefaults says that a plain value which only one of two JSON texts has may be what the provider gives the other.
	fillsDefaults bool
	slots         slots
}

// argument compares all of an argument.
func (l *likener) argument(before, after cty.Value) likeness {
	result := l.values(before, after)
	isText := before.Type() == cty.String && after.Type() == cty.String
	switch {
	case result != unlike || !l.legacy || value.MayOf(after) != value.Whole:
		return result
	case isText && mayBeRespelling(l.slots.spell(before), l.slots.spell(after)):
		return unsure
	case isText && l.rewrite == schema.OtherRewrite && !looksLikeJSON(l.slots.spell(after)):
		return unsure
	}
	return result
}

func (l *likener) values(before, after cty.Value) likeness {
	switch {
	case value.TermOf(before) == value.TermOf(after):
		return alike
	case !value.MayOf(after).Has(value.Whole):
		// The plan counts an unknown as a change.
		return unlike
	case l.legacy && isZero(value.Bare(before)) && isZero(value.Bare(after)):
		return alike
	case l.isText(before) && l.isText(after):
		return l.texts(l.slots.spell(before), l.slots.spell(after))
	case before.Type().IsSetType() || after.Type().IsSetType():
		return l.sets(before, after)
	case !before.IsKnown() || !after.IsKnown():
		return l.withHole(before, after)
	case !value.IsContainer(before) || !value.IsContainer(after) || value.ShapeOf(before) != value.ShapeOf(after):
		return unlike
	case value.ShapeOf(after) == value.Mapping:
		return l.mappings(value.Fields(before), value.Fields(after))
	}
	olds := value.Bare(before).AsValueSlice()
	news := value.Bare(after).AsValueSlice()
	if len(olds) != len(news) {
		return unlike
	}
	all := alike
	for i := range news {
		all = max(all, l.values(olds[i], news[i]))
	}
	return all
}

// isText reports whether v can be compared as a string. To the old SDK a null one is empty.
func (l *likener) isText(v cty.Value) bool {
	return v.Type() == cty.String && (l.legacy || value.NotNull(v))
}

// withHole compares two values of which one is a hole, and no string.
func (l *likener) withHole(before, after cty.Value) likeness {
	if !l.legacy && (before.IsNull() && value.NotNull(after) || after.IsNull() && value.NotNull(before)) {
		return unlike
	}
	return unsure
}

func (l *likener) mappings(olds, news map[string]cty.Value) likeness {
	all := alike
	for key, element := range news {
		if old, ok := olds[key]; ok {
			all = max(all, l.values(old, element))
		} else {
			all = max(all, l.lone(element))
		}
	}
	for key, old := range olds {
		if _, ok := news[key]; !ok {
			all = max(all, l.lone(old))
		}
	}
	return all
}

// lone is the likeness of two maps of which only one has the element. The old SDK drops one that turns out null.
func (l *likener) lone(element cty.Value) likeness {
	if l.legacy && mayTurnOutNull(element) && !isRead(element) {
		return unsure
	}
	return unlike
}

func (l *likener) sets(before, after cty.Value) likeness {
	olds, seesOlds := itemsOf(before)
	news, seesNews := itemsOf(after)
	if !seesOlds || !seesNews {
		return unsure
	}
	olds, news = unmatched(olds, news, value.TermOf)
	return unordered(olds, news, l.values)
}

// itemsOf returns the elements of a set. It returns false if they can't be seen.
func itemsOf(set cty.Value) ([]cty.Value, bool) {
	switch h := value.HoleOf(set); {
	case h != nil && h.Term != nil && h.Term.Items != nil:
		return h.Term.Items, true
	case h != nil:
		return nil, false
	case !value.IsContainer(set):
		return nil, set.IsNull()
	}
	return value.Bare(set).AsValueSlice(), true
}

// unmatched returns those of two sets of items that have no equal in the other.
func unmatched[T any](olds, news []T, hashOf func(T) digest.Hash) (gone, added []T) {
	without := func(items, others []T) []T {
		hashes := make(map[digest.Hash]bool, len(others))
		for _, other := range others {
			hashes[hashOf(other)] = true
		}
		return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return hashes[hashOf(item)] })
	}
	return without(olds, news), without(news, olds)
}

// maxPairs bounds the elements of two sets that are compared each with each.
const maxPairs = 10_000

// unordered compares two sets. They differ if either has an element that is unlike all of the other's.
func unordered[T any](olds, news []T, compare func(old, item T) likeness) likeness {
	if len(olds)*len(news) > maxPairs {
		return unsure
	}
	all := alike
	bestOfOlds := slices.Repeat([]likeness{unlike}, len(olds))
	for _, item := range news {
		best := unlike
		for i, old := range olds {
			pair := compare(old, item)
			best = min(best, pair)
			bestOfOlds[i] = min(bestOfOlds[i], pair)
		}
		all = max(all, best)
	}
	return slices.Max(append(bestOfOlds, all))
}
