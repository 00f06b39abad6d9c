package resource

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/value"
)

// A change is what the plan makes of members whose configuration may differ from the state. The zero value may be anything.
type change struct {
	// sure says that the provider certainly sees a difference.
	sure bool
	// replacement is what a difference does.
	replacement schema.Replacement
}

// noChange is that of no members.
var noChange = change{replacement: schema.InPlace}

func (c change) replaces() bool { return c.sure && c.replacement == schema.Replaces }

// and returns the change of two members together.
func (c change) and(other change) change {
	switch {
	case c.replaces():
		return c
	case other.replaces():
		return other
	}
	both := change{sure: c.sure || other.sure}
	if c.replacement == schema.InPlace && other.replacement == schema.InPlace {
		both.replacement = schema.InPlace
	}
	return both
}

// changeOf returns the change of a member that does not match old, its value in the state.
func changeOf(block *schema.Block, config *eval.Config, name string, old cty.Value) change {
	old, _ = old.UnmarkDeep()
	attr := block.Attribute(name)
	switch {
	case attr == nil:
		return changeOfBlocks(block, block.Block(name), config.Blocks[name], old)
	case attr.Nested != nil || config.Blocks[name] != nil:
		// The provider has filled in what the objects leave out.
		return change{}
	}
	return change{sure: differs(block, attr, argumentOf(config, name), old), replacement: attr.Replacement}
}

// changeOfBlocks is [changeOf] for a block type of parent. blocks may be nil.
func changeOfBlocks(parent *schema.Block, nested *schema.Nested, blocks *eval.Blocks, old cty.Value) change {
	if blocks == nil {
		blocks = &eval.Blocks{}
	}
	olds := oldBlocks(old)
	var all change
	if updatesInPlace(nested) {
		all.replacement = schema.InPlace
	}
	switch {
	case blocks.Unseen != nil || nested.Nesting == schema.Map:
	case len(blocks.Items) != len(olds):
		// The old SDK also stores blocks that only the API has made, and none for one that is empty.
		isAdded := len(blocks.Items) > len(olds) && !slices.ContainsFunc(blocks.Items, setsNothing)
		all.sure = isAdded || !parent.Legacy
		if nested.Replacement == schema.Replaces {
			all.replacement = schema.Replaces
		}
	case nested.Nesting != schema.Set || len(olds) == 1:
		// The blocks pair up.
		all = noChange
		for i, item := range blocks.Items {
			all = all.and(changeOfBody(nested.Body(), item, olds[i]))
		}
	}
	return all
}

// setsNothing reports whether a block has only what the old SDK takes for unset.
func setsNothing(c *eval.Config) bool {
	for _, v := range c.Arguments {
		if v.IsKnown() && !isZero(value.Bare(v)) {
			return false
		}
	}
	return true
}

// changeOfBody returns the change of the members that the object old has.
func changeOfBody(block *schema.Block, config *eval.Config, old cty.Value) change {
	all := noChange
	for _, name := range namesOf(block) {
		if field, ok := value.Field(old, name); ok && !matches(block, config, name, field) {
			all = all.and(changeOf(block, config, name, field))
		}
	}
	return all
}

// updatesInPlace reports whether no change to the blocks of a type replaces the instance.
func updatesInPlace(nested *schema.Nested) bool {
	if !countChangesInPlace(nested) {
		return false
	}
	mayReplace := func(attr *schema.Attribute) bool {
		return (attr.Required || attr.Optional) && attr.Replacement != schema.InPlace
	}
	holdsOne := func(inner *schema.Nested) bool { return !updatesInPlace(inner) }
	return !slices.ContainsFunc(nested.Body().Attributes, mayReplace) && !slices.ContainsFunc(nested.Body().Blocks, holdsOne)
}

// countChangesInPlace reports whether a block of a type may come or go without a replacement, whatever its arguments do.
// So it is for a type whose number of blocks can't change.
func countChangesInPlace(nested *schema.Nested) bool {
	return nested.Replacement == schema.InPlace || nested.Min > 0 && (nested.Min == nested.Max || nested.Nesting.IsSingle())
}

// setInPlace reports whether some blocks of a type may come or go without a replacement, given what they set.
func setInPlace(nested *schema.Nested, blocks []*eval.Config) bool {
	if len(blocks) == 0 {
		return true
	}
	if !countChangesInPlace(nested) {
		return false
	}
	body := nested.Body()
	for _, c := range blocks {
		for _, name := range namesIn(c) {
			inner := body.Block(name)
			switch attr := body.Attribute(name); {
			case attr != nil && c.Blocks[name] == nil && c.Arguments[name].IsNull():
			case attr != nil && attr.Replacement == schema.InPlace:
			case inner == nil || c.Blocks[name] == nil:
				return false
			case c.Blocks[name].Unseen != nil && !updatesInPlace(inner):
				return false
			case !setInPlace(inner, c.Blocks[name].Items):
				return false
			}
		}
	}
	return true
}

// differs reports whether the provider certainly sees a change in an argument of block that does not match old.
func differs(block *schema.Block, attr *schema.Attribute, given, old cty.Value) bool {
	if given.IsNull() && attr.Unset == schema.Defaulted {
		given = attr.Default
	}
	switch {
	case !value.MayOf(given).Has(value.Whole):
		return true
	case !given.IsWhollyKnown():
		return false
	case !block.Legacy:
		return !given.IsNull() || !attr.Computed
	case isEmpty(given) || isEmpty(old) && attr.Type.IsPrimitiveType():
		// Providers on the old SDK often overlook these, for the sake of imports.
		return false
	case attr.Rewrite == schema.OtherRewrite:
		return false
	case isEmpty(old):
		return !isEmpty(withoutNulls(given))
	}
	given, _ = withoutNulls(rewritten(attr, given)).UnmarkDeep()
	old, err := eval.Convert(old, given.Type())
	return err == nil && hasNewPart(given, old)
}

// hasNewPart reports whether given holds something that old lacks in any spelling. Both are known, and of one type.
func hasNewPart(given, old cty.Value) bool {
	switch t := given.Type(); {
	case given.IsNull() || old.IsNull():
		return false
	case t == cty.String:
		return !isJSON(given) && !mayMeanTheSame(given.AsString(), old.AsString())
	case t.IsPrimitiveType():
		return !given.RawEquals(old)
	case !t.IsCollectionType():
		return false
	case t.IsMapType():
		for key, element := range value.Fields(given) {
			if field, ok := value.Field(old, key); !ok || hasNewPart(element, field) {
				return true
			}
		}
		return false
	}
	olds := old.AsValueSlice()
	return slices.ContainsFunc(given.AsValueSlice(), func(element cty.Value) bool {
		return !slices.ContainsFunc(olds, func(candidate cty.Value) bool { return !hasNewPart(element, candidate) })
	})
}

// mayMeanTheSame reports whether a provider on the old SDK may take two texts for one value.
// The state holds the API's spelling, which may differ in case and in white space, or be a fuller form:
//
//	network        = "default" # the state has "projects/shop/global/networks/default"
//	engine_version = "8.0"     # the state has "8.0.35"
func mayMeanTheSame(a, b string) bool {
	hasOtherForm := slices.ContainsFunc([]string{"/", ":", "."}, func(separator string) bool {
		return strings.Count(a, separator) != strings.Count(b, separator)
	})
	// A path may name a project by its id or by its number, so only its end tells. A CIDR block is no path.
	if strings.Count(a, "/") > 1 {
		a = a[strings.LastIndex(a, "/")+1:]
		b = b[strings.LastIndex(b, "/")+1:]
	}
	return hasOtherForm || equalInLetters(a, b)
}
