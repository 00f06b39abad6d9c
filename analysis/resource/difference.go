package resource

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/value"
)

// Difference is an argument, or a number of blocks, that may not be as the state or the base has it.
type Difference struct {
	// Names lead to it through the block types, and Path spells that with indexes: rule[0].status.
	Names []string
	Path  string
	// Before and After have their secrets marked. Both are cty.NilVal for blocks.
	Before, After cty.Value
	// Sure says that the provider certainly sees it, and Replacement what it then does.
	Sure        bool
	Replacement schema.Replacement
	// InProvider says that it comes from the provider block, as a default tag does.
	InProvider bool
}

// Replaces reports whether the difference certainly replaces the instance.
func (d Difference) Replaces() bool { return d.Sure && d.Replacement == schema.Replaces }

// place is where a body lies in its instance.
type place struct {
	names []string
	path  string
	// ignored holds the paths of ignore_changes that lead into it, from there on.
	ignored []ignoredPath
}

// at returns a difference of one of the body's members.
func (p place) at(name string) Difference {
	return Difference{Names: append(slices.Clip(p.names), name), Path: p.path + name}
}

// inside returns the place of the block with some index, among those of a type.
func (p place) inside(name string, index int) place {
	inner := place{names: p.at(name).Names, path: p.path + name + "[" + strconv.Itoa(index) + "]."}
	for _, path := range (Ignored{paths: p.ignored}).under(name) {
		rest := path[1:]
		if len(rest) > 0 && rest[0].text == strconv.Itoa(index) {
			rest = rest[1:]
		}
		if len(rest) > 0 {
			inner.ignored = append(inner.ignored, rest)
		}
	}
	return inner
}

// bodyDifferences compares two configurations of a body. block is nil if there is no schema.
func (o *Object) bodyDifferences(block *schema.Block, before, after *eval.Config, p place) []Difference {
	if before.Term() == after.Term() {
		return nil
	}
	var all []Difference
	for _, name := range namesIn(before, after) {
		paths := Ignored{paths: p.ignored}.under(name)
		switch {
		case slices.ContainsFunc(paths, ignoredPath.isWhole):
		case before.Blocks[name] != nil || after.Blocks[name] != nil:
			all = append(all, o.blockDifferences(block, name, before, after, p)...)
		default:
			old := argumentOf(before, name)
			given := argumentOf(after, name)
			for _, path := range paths {
				given = path[1:].keepInValue(given, old)
			}
			all = append(all, o.argumentDifferences(block, name, old, given, p)...)
		}
	}
	return all
}

// namesIn returns the members that any of some configurations has, sorted.
func namesIn(configs ...*eval.Config) []string {
	var names []string
	for _, c := range configs {
		names = slices.AppendSeq(slices.AppendSeq(names, maps.Keys(c.Arguments)), maps.Keys(c.Blocks))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// argumentDifferences compares what an argument of block was set to, old, with what it is given now.
func (o *Object) argumentDifferences(block *schema.Block, name string, old, given cty.Value, p place) []Difference {
	var attr *schema.Attribute
	if block != nil {
		attr = block.Attribute(name)
	}
	d := p.at(name)
	switch {
	case value.TermOf(old) == value.TermOf(given):
		return nil
	case attr == nil:
		d.Before, d.After = hiddenAlike(nil, name, old, given)
		return []Difference{d}
	case attr.WriteOnly:
		return nil
	case attr.Nested != nil && value.IsContainer(old) && value.IsContainer(given):
		nested := block.AsBlocks(name)
		return o.itemDifferences(nested, name, objectsOf(nested, old), objectsOf(nested, given), p)
	}
	isUnset := given.IsNull() || block.Legacy && isEmpty(given) && given.Type() == cty.String
	if isUnset && attr.Computed && attr.Unset != schema.Defaulted {
		// What the provider can compute, it keeps. Where it takes that from its own block, the settings are compared.
		return nil
	}
	old = o.stored(block, attr, old, p)
	given = o.stored(block, attr, given, p)
	l := &likener{legacy: block.Legacy, rewrite: attr.Rewrite, holdsPolicy: o.holdsPolicy(name), fillsDefaults: o.fillsDefaults(name)}
	if equivalent := equivalents[subject{o.Provider, "", name}]; equivalent != nil {
		old = equivalent(old)
		given = equivalent(given)
		l.rewrite = schema.AsWritten
	}
	result := l.argument(old, given)
	if result == alike {
		return nil
	}
	d.Before, d.After = hiddenAlike(attr, name, old, given)
	d.Sure = result == unlike
	d.Replacement = o.replacementOf(attr, d)
	return []Difference{d}
}

// stored returns what the state holds once an argument of block has been applied as v, which may be null.
func (o *Object) stored(block *schema.Block, attr *schema.Attribute, v cty.Value, p place) cty.Value {
	switch {
	case !v.IsNull() && !block.Legacy:
		return v
	case !v.IsNull() && v.IsWhollyKnown():
		return withoutNulls(rewritten(attr, v))
	case !v.IsNull():
		return withoutNulls(v)
	case attr.Unset == schema.Defaulted:
		return attr.Default
	case attr.Unset == schema.Empty || !attr.Computed && (!block.Legacy || !attr.Type.IsPrimitiveType()):
		// Only the old SDK has defaults for what is not computed, and none for collections.
		return cty.NullVal(attr.Type)
	case p.path == "" && attr.Computed:
		return o.Before.attribute(attr.Name, expression)
	}
	return o.hole(value.Defaulted, p.path+attr.Name, attr.Type)
}

// hiddenAlike returns two values of an argument for display. If any of either is a secret, all of both is. attr may be nil.
func hiddenAlike(attr *schema.Attribute, name string, before, after cty.Value) (cty.Value, cty.Value) {
	before = secret.Hide(name, before)
	after = secret.Hide(name, after)
	if attr != nil && secret.InAttribute(attr) || value.ScanAll(before, after).Secret() {
		return before.Mark(value.Sensitive), after.Mark(value.Sensitive)
	}
	return before, after
}

// objectsOf returns the objects in a nested attribute as blocks.
func objectsOf(nested *schema.Nested, v cty.Value) *eval.Blocks {
	blocks := &eval.Blocks{Schema: nested.Body()}
	add := func(label string, object cty.Value) {
		if !object.IsKnown() {
			blocks.Unseen = unseenObjects(v)
		}
		if !value.IsContainer(object) {
			return
		}
		fields := value.Fields(object)
		for name, field := range fields {
			fields[name] = value.Inherit(field, object, v)
		}
		blocks.Items = append(blocks.Items, &eval.Config{Arguments: fields})
		blocks.Labels = append(blocks.Labels, label)
	}
	if nested.Nesting.IsSingle() {
		add("", v)
		return blocks
	}
	for key, object := range value.Elements(v) {
		if nested.Nesting == schema.Map {
			add(key.AsString(), object)
		} else {
			add("", object)
		}
	}
	return blocks
}

// blocksIn returns the blocks of a type that a configuration has. It may set the argument that they stand for instead. nested may be nil.
func blocksIn(c *eval.Config, name string, nested *schema.Nested) *eval.Blocks {
	switch v := argumentOf(c, name); {
	case v.IsNull():
		return cmp.Or(c.Blocks[name], &eval.Blocks{})
	case nested == nil || !value.IsContainer(v):
		return &eval.Blocks{Unseen: unseenObjects(v)}
	default:
		return objectsOf(nested, v)
	}
}

// unseenObjects returns the hole that stands for the number of objects in v.
func unseenObjects(v cty.Value) *value.Hole {
	return &value.Hole{May: value.Whole, Term: &value.Term{Hash: value.TermOf(v)}}
}

// blockDifferences compares the blocks of one type in two configurations of the body that block describes.
func (o *Object) blockDifferences(block *schema.Block, name string, before, after *eval.Config, p place) []Difference {
	nested := block.AsBlocks(name)
	olds := blocksIn(before, name, nested)
	news := blocksIn(after, name, nested)
	switch {
	case olds.Term() == news.Term():
		return nil
	case nested == nil:
		return []Difference{p.at(name)}
	case name == "timeouts" && p.path == "" && block.Legacy:
		// The old SDK plans no change for these alone.
		return nil
	}
	isLeftOut := len(news.Items) == 0 && argumentOf(after, name).IsNull()
	if isLeftOut && (nested.Unset == schema.Unknown || nested.Unset == schema.ProviderFills) {
		// The provider computes them, and so keeps what it has.
		return nil
	}
	differences := o.itemDifferences(nested, name, olds, news, p)
	// The old SDK may have filled in blocks that nobody wrote, and often overlooks one that comes or goes with nothing in it.
	mayBeFilledIn := block.Legacy && nested.Unset != schema.Empty && (len(olds.Items) == 0 || isLeftOut)
	for i := range differences {
		d := &differences[i]
		d.Sure = d.Sure && !mayBeFilledIn
		if updatedBlocks[subject{o.Provider, o.Type, d.Names[0]}] {
			d.Replacement = schema.InPlace
		}
		if d.Before != cty.NilVal && (olds.Secret || news.Secret) {
			d.Before = d.Before.Mark(value.Sensitive)
			d.After = d.After.Mark(value.Sensitive)
		}
	}
	return differences
}

// itemDifferences compares the blocks, or the objects, that nested describes.
func (o *Object) itemDifferences(nested *schema.Nested, name string, olds, news *eval.Blocks, p place) []Difference {
	whole := p.at(name)
	if updatesInPlace(nested) {
		whole.Replacement = schema.InPlace
	}
	pairUp := func(olds, news []*eval.Config) (all []Difference) {
		for i := range min(len(olds), len(news)) {
			all = append(all, o.bodyDifferences(nested.Body(), olds[i], news[i], p.inside(name, i))...)
		}
		return all
	}
	gone := olds.Items
	added := news.Items
	switch {
	case olds.Unseen != nil || news.Unseen != nil:
		if olds.Unseen == nil || news.Unseen == nil || olds.Unseen.TermHash() != news.Unseen.TermHash() || len(gone) != len(added) {
			// The blocks that can't be seen set what the items that stand for them do.
			haveItems := (olds.Unseen == nil || len(gone) > 0) && (news.Unseen == nil || len(added) > 0)
			if haveItems && setInPlace(nested, slices.Concat(gone, added)) {
				whole.Replacement = schema.InPlace
			}
			return []Difference{whole}
		}
		differences := pairUp(gone, added)
		for i := range differences {
			// There may be no such block.
			differences[i].Sure = false
		}
		return differences
	case nested.Nesting == schema.Set:
		gone, added = o.unmatchedBlocks(nested, olds.Items, news.Items, p.inside(name, 0))
		if len(gone) == 1 && len(added) == 1 {
			return pairUp(gone, added)
		}
		if len(gone) > 0 && len(added) > 0 {
			if setInPlace(nested, slices.Concat(gone, added)) {
				whole.Replacement = schema.InPlace
			}
			whole.Sure = unordered(gone, added, func(old, item *eval.Config) likeness {
				return likenessOf(o.bodyDifferences(nested.Body(), old, item, p.inside(name, 0)))
			}) == unlike
			return []Difference{whole}
		}
	case !slices.Equal(olds.Labels, news.Labels) && len(gone) == len(added):
		whole.Sure = true
		return []Difference{whole}
	}
	differences := pairUp(gone, added)
	if len(gone) == len(added) {
		return differences
	}
	shared := min(len(gone), len(added))
	isTelling := func(c *eval.Config) bool {
		return !nested.Body().Legacy || likenessOf(o.bodyDifferences(nested.Body(), &eval.Config{}, c, p.inside(name, shared))) == unlike
	}
	unpaired := slices.Concat(gone[shared:], added[shared:])
	whole.Sure = slices.ContainsFunc(unpaired, isTelling)
	switch {
	case nested.Replacement == schema.Replaces:
		whole.Replacement = schema.Replaces
	case setInPlace(nested, unpaired):
		whole.Replacement = schema.InPlace
	}
	return append(differences, whole)
}

// unmatchedBlocks returns those of two sets of blocks that are not in the other, in any spelling.
func (o *Object) unmatchedBlocks(nested *schema.Nested, olds, news []*eval.Config, p place) (gone, added []*eval.Config) {
	gone, added = unmatched(olds, news, (*eval.Config).Term)
	if len(gone)*len(added) > maxPairs {
		return gone, added
	}
	added = slices.DeleteFunc(added, func(item *eval.Config) bool {
		i := slices.IndexFunc(gone, func(old *eval.Config) bool { return len(o.bodyDifferences(nested.Body(), old, item, p)) == 0 })
		if i >= 0 {
			gone = slices.Delete(gone, i, i+1)
		}
		return i >= 0
	})
	return gone, added
}

func likenessOf(differences []Difference) likeness {
	switch {
	case slices.ContainsFunc(differences, func(d Difference) bool { return d.Sure }):
		return unlike
	case len(differences) > 0:
		return unsure
	}
	return alike
}

// Gravest returns the difference that best explains what the plan does with the instance. It returns false if there is none.
func (o *Object) Gravest() (Difference, bool) {
	if len(o.Differences) == 0 {
		return Difference{}, false
	}
	return slices.MaxFunc(o.Differences, func(a, b Difference) int { return a.Gravity() - b.Gravity() }), true
}

// Gravity ranks a difference by how surely it replaces the instance, and then by how surely it is one.
func (d Difference) Gravity() int {
	switch {
	case d.Replaces():
		return 4
	case d.Replacement != schema.InPlace && d.Sure:
		return 3
	case d.Replacement != schema.InPlace:
		return 2
	case d.Sure:
		return 1
	}
	return 0
}
