package resource

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/state"
	"hcl-ls/analysis/value"
)

// This file has what references give in two plans that are compared. In that of the base, every instance has been
// applied, so each attribute is one fixed value that we may not see. In the other, an instance that is kept gives those very values.

// CompareWith sets the action of an instance from before, which is the same instance as the base has applied it.
func (o *Object) CompareWith(before *Object, ignored Ignored) {
	o.Before = before
	o.Action = Keep
	switch {
	case before.Type != o.Type:
		// A moved block has the provider convert it.
		o.include(change{})
	case !ignored.all:
		o.Differences = o.bodyDifferences(o.Schema, before.Config, o.Config, place{ignored: ignored.paths})
		o.compareSettingsWithBase(ignored)
	}
	o.decideByDifferences()
}

// decideByDifferences sets the action of an instance that exists.
func (o *Object) decideByDifferences() {
	for _, d := range o.Differences {
		if d.Replaces() {
			o.Replace(d.Names[0])
			return
		}
		o.include(change{sure: d.Sure, replacement: d.Replacement})
	}
}

// compareSettingsWithBase adds the differences that come from the provider block.
func (o *Object) compareSettingsWithBase(ignored Ignored) {
	// under is the instance as it would be with the old provider block.
	under := *o
	under.Settings = o.Before.Settings
	add := func(name string, old, planned cty.Value, replacement schema.Replacement) {
		if result := new(likener).values(old, planned); result != alike && len(ignored.under(name)) == 0 {
			o.differsByProvider(name, old, planned, replacement).Sure = result == unlike
		}
	}
	takes := func(name string) bool {
		return o.Schema != nil && o.Schema.Attribute(name) != nil && o.exceptionFor(name) != nil
	}
	if takes("tags_all") {
		add("tags_all", under.mergedOwnTags().described(), o.mergedOwnTags().described(), o.replacementOfTags())
	}
	if takes("terraform_labels") {
		add("terraform_labels", under.mergedLabels().described(), o.mergedLabels().described(), o.replacementOfTags())
	}
	for _, s := range []setting{defaultProject, defaultRegion, defaultZone} {
		if !o.given(s.argument).IsNull() {
			continue
		}
		old := o.Before.given(s.argument)
		if old.IsNull() {
			old = under.setting(s)
		}
		// A provider that leaves it out takes it from the environment of the plan.
		switch now := o.setting(s); {
		case old.IsNull() || now.IsNull():
		case o.Provider == aws:
			// An instance stays in the region that its state has.
		case takes(s.argument):
			add(s.argument, old, now, schema.MayReplace)
		}
	}
}

// compared is [Object.attribute] for a reference, in a plan that is compared.
func (o *Object) compared(name string) cty.Value {
	if o.Action == Keep && o.Before != nil {
		return o.asBefore(name)
	}
	if o.Mode != schema.Managed {
		v := o.uncompared(name, expression)
		if v != cty.NilVal && o.Action == Read {
			v = value.Spelt(v)
		}
		return o.identified(name, v, o.Identity)
	}
	fresh := *o
	if o.Action != Import {
		fresh.Action = Create
	}
	v := fresh.uncompared(name, expression)
	switch {
	case v == cty.NilVal:
		return v
	case o.Applied:
		return o.applied(name, v)
	case o.Action == Update || o.Action == Change:
		v = o.changed(name, v)
	}
	return o.identified(name, v, o.Identity.Text("new"))
}

// identified gives terms to the holes in the attribute v, which may be cty.NilVal. What the provider makes of
// an argument alone is the same wherever that is. All else belongs to the object with some identity.
func (o *Object) identified(name string, v cty.Value, identity digest.Hash) cty.Value {
	if v == cty.NilVal {
		return v
	}
	if given := o.given(name); !given.IsNull() && value.MayOf(v) == value.Whole && o.Mode == schema.Managed {
		identity = digest.Of(o.Type).Mix(value.TermOf(given))
	}
	return value.Identified(v, identity.Text(name))
}

// asBefore returns an attribute as the base has applied it. It is hidden if this revision hides it.
func (o *Object) asBefore(name string) cty.Value {
	v := o.Before.attribute(name, expression)
	if v == cty.NilVal {
		// Another version of the provider has brought it.
		applied := *o
		applied.Before = nil
		applied.Applied = true
		return applied.attribute(name, expression)
	}
	if given := o.given(name); value.Scan(given).Secret() && !value.Scan(v).Secret() {
		return value.Scan(given).MarkSecrets(v)
	}
	return v
}

// applied returns an attribute as the state has it. planned is what the plan that created the instance had.
func (o *Object) applied(name string, planned cty.Value) cty.Value {
	if source := sameOnceApplied[subject{o.Provider, o.Type, name}]; source != "" && o.Schema != nil && !planned.IsWhollyKnown() {
		if v := o.attribute(source, expression); v != cty.NilVal {
			return v
		}
	}
	if planned.Type().IsSetType() && planned.IsKnown() && !planned.IsWhollyKnown() {
		// Its elements are worth more than its type, since a for_each may go through them.
		planned = value.Map(planned, func(_, element cty.Value) cty.Value { return element })
	}
	v := value.MapHoles(o.identified(name, planned, o.Identity), digest.Hash{}, func(part cty.Value, _ digest.Hash) cty.Value {
		h := value.HoleOf(part)
		if h.May == value.Whole {
			return part
		}
		label := o.origin(value.Deployed, name)
		known := value.Hole{May: value.Whole, Shape: h.Shape, Origins: value.Origins{label}, Label: h.Label}
		return value.WithTerm(value.Inherit(known.New(part.Type()), part), &value.Term{Hash: h.Term.Hash})
	})
	if v.IsKnown() || v.Type() != cty.String || !o.given(name).IsNull() {
		return v
	}
	return o.appliedText(name, v)
}

// appliedText adds to the hole v what is known of a string that the provider has made.
func (o *Object) appliedText(name string, v cty.Value) cty.Value {
	h := *value.HoleOf(v)
	prefix, hasPrefix := textOf(o.given(name + "_prefix"))
	switch {
	case name == "id" || name == "arn":
		term := &value.Term{Hash: h.Term.Hash, Kind: o.Type + "." + name}
		return value.WithTerm(value.Inherit(h.On(cty.UnknownVal(cty.String).RefineNotNull()), v), term)
	case hasPrefix && o.Provider == aws && !value.IsSecret(o.given(name+"_prefix")):
		// name_prefix = "web-" has given a name such as "web-20240102030405000000000001".
		rest := &value.Term{Hash: h.Term.Hash, Kind: "generated name"}
		h.Pieces = []value.Piece{{Kind: value.Text, Text: prefix}, {Kind: value.Slot, Text: "…", Of: rest}}
		return value.Spelt(h.On(cty.UnknownVal(cty.String).RefineNotNull()))
	}
	return v
}

// changed returns an attribute of an instance that may be updated or replaced. planned is what a new one would have.
func (o *Object) changed(name string, planned cty.Value) cty.Value {
	// computed is what the plan holds for whatever the provider computes.
	computed := value.Whole | value.Unknown
	if o.Action == Update {
		computed = o.recomputes(name)
	}
	isOwn := func(h *value.Hole) bool { return h != nil && h.Term == nil && h.May != value.Whole }
	hasOwnHoles := false
	for h := range cty.ValueMarksOfTypeDeep[*value.Hole](planned) {
		hasOwnHoles = hasOwnHoles || isOwn(h)
	}
	if computed == value.Unknown && planned.IsNull() {
		// There is nothing to compute, as for the output of a terraform_data that has lost its input.
		return planned
	}
	if o.Before != nil && o.Before.Type == o.Type && !o.differsIn(name) && (computed == value.Whole || !hasOwnHoles) {
		return o.asBefore(name)
	}
	if o.differsIn(name) && value.HoleOf(planned) != nil && !o.given(name).IsNull() {
		// The hole is that of the argument.
		return planned
	}
	var overlay func(planned, before cty.Value) cty.Value
	overlay = func(planned, before cty.Value) cty.Value {
		switch h := value.HoleOf(planned); {
		case isOwn(h) && computed == value.Whole && before != cty.NilVal && o.Schema != nil && o.Schema.Block(name) != nil && planned.Type().IsPrimitiveType():
			return before
		case isOwn(h):
			may := computed
			if may == value.Whole {
				may |= value.Unknown
			}
			origin := o.origin(value.Changed, name)
			if may == value.Unknown {
				origin.Reason = value.Recomputed
			}
			return value.Inherit(value.Hole{May: may, Origins: value.Origins{origin}, Label: origin.Name()}.New(planned.Type()), planned)
		case h != nil || !value.IsContainer(planned) || planned.IsWhollyKnown():
			return planned
		}
		return value.Map(planned, func(key, element cty.Value) cty.Value { return overlay(element, partOf(before, key)) })
	}
	before := cty.NilVal
	if o.Before != nil {
		before = o.Before.attribute(name, expression)
	}
	return overlay(planned, before)
}

// partOf returns the element of a known list, map or object under a key, or else cty.NilVal. v may be that too.
func partOf(v, key cty.Value) cty.Value {
	if v == cty.NilVal || !value.IsContainer(v) || v.Type().IsSetType() {
		return cty.NilVal
	}
	for other, element := range value.Elements(v) {
		if other.RawEquals(key) {
			return value.Inherit(element, v)
		}
	}
	return cty.NilVal
}

// differsIn reports whether a top-level member may differ from the base. tags_all follows tags.
func (o *Object) differsIn(name string) bool {
	return slices.ContainsFunc(o.Differences, func(d Difference) bool { return d.Names[0] == name || d.Names[0] == strings.TrimSuffix(name, "_all") })
}

// Changes says whether the plan gives a top-level attribute another value than it has now: Whole if not, Unknown if so, both if that depends.
func (o *Object) Changes(name string) value.May {
	const maybe = value.Whole | value.Unknown
	after := o.attribute(name, expression)
	before := cty.NilVal
	switch {
	case o.Action == Keep:
		return value.Whole
	case o.Before != nil:
		before = o.Before.attribute(name, expression)
	case o.Prior != nil && o.Schema != nil:
		before = o.remembered(name)
	}
	if before == cty.NilVal || after == cty.NilVal {
		return maybe
	}
	return [...]value.May{alike: value.Whole, unsure: maybe, unlike: value.Unknown}[(&likener{}).values(before, after)]
}

// IfMovedFrom returns the instance as it would be planned if it had been moved from prior, or else from before.
func (o *Object) IfMovedFrom(prior *state.Instance, before *Object, ignored Ignored) *Object {
	moved := &Object{
		Dir: o.Dir, Address: o.Address, Provider: o.Provider, Type: o.Type, Mode: o.Mode,
		Schema: o.Schema, SchemaInUse: o.SchemaInUse, Config: o.Config, Settings: o.Settings, Identity: o.Identity,
	}
	if prior != nil {
		moved.Compare(prior, ignored)
	} else {
		moved.CompareWith(before, ignored)
	}
	return moved
}
