package main

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/schema"
	"hcl-ls/cmd/packschemas/plugin"
)

// A changeEvidence is what the plans did with an instance in which a field changed.
type changeEvidence struct {
	all verdicts
	// between has those of the changes from one value to another, of which neither is a zero value.
	between verdicts
	// compared says that a change was from a known value to another, and toUnknown that one was from a known value to an unknown.
	compared, toUnknown bool
	// overlooked says that the provider took a change from a known value to another for none.
	overlooked bool
}

// verdicts are what some changes did.
type verdicts struct {
	replaced bool
	unclear  bool // it may have been replaced, or was so perhaps for another reason
	updated  bool
}

func (v *verdicts) add(other verdicts) {
	v.replaced = v.replaced || other.replaced
	v.unclear = v.unclear || other.unclear
	v.updated = v.updated || other.updated
}

// replacement returns what all the changes did, if they agree.
func (v verdicts) replacement() schema.Replacement {
	switch v {
	case verdicts{replaced: true}:
		return schema.Replaces
	case verdicts{updated: true}:
		return schema.InPlace
	}
	return schema.MayReplace
}

// An update plans edits of one instance against its made-up state.
type update struct {
	*subject
	before shape
	// prior is the state, which is made up from the plan created.
	prior, created cty.Value
	// noise has the paths that force replacement even with no edit, once checked says that this was planned.
	noise   []string
	checked bool
	refused bool // the provider refuses the state itself
	// unedited is the plan with no edit, once it was needed. It is cty.NilVal if the provider refuses.
	unedited *cty.Value
	// crashesBefore is the subject's number at the start. One more ends the update, since finding its cause would take many.
	crashesBefore int
}

// update finds out which of some edits replace an instance.
func (s *subject) update(before *instance, edits []edit) {
	if len(edits) > 0 {
		s.newUpdate(before).try(edits)
	}
}

func (s *subject) newUpdate(before *instance) *update {
	if block := crashingBlocks[s.Type]; block != "" && before.shape.writes(block) {
		before = cmp.Or(s.planNew(0, s.edited(before.shape, []edit{{path: block}})), before)
	}
	u := &update{subject: s, before: before.shape, prior: s.state(before.planned), created: before.planned, crashesBefore: s.crashes}
	// An argument that had to be unknown would count as changed in every plan.
	for _, path := range s.varied(before.shape) {
		if !before.shape[path].IsKnown() {
			u.before = s.edited(u.before, []edit{{path, s.sample(s.fields[path], 0)}})
		}
	}
	return u
}

// try plans the edits together. A plan names the arguments that force replacement, so the others are then tried
// without those. If it names something else, such as the set around an argument, the edits are tried in halves.
func (u *update) try(edits []edit) {
	if block := crashingBlocks[u.Type]; block != "" {
		edits = slices.DeleteFunc(slices.Clone(edits), func(e edit) bool { return within(e.path, block) })
	}
	if len(edits) == 0 || u.refused || u.crashes > u.crashesBefore {
		return
	}
	lookups := u.providers[0].lookups()
	planned, forcing, ok := u.planEdits(edits)
	// What a real API answers may force replacement: aws_instance asks for the architecture of its new instance_type.
	lookedUp := u.providers[0].lookups() > lookups
	if ok && len(forcing) == 0 {
		u.observeResults(edits, planned)
	}
	var unnamed []edit
	for _, e := range edits {
		if slices.ContainsFunc(forcing, func(path string) bool { return within(path, e.path) }) {
			u.record(e, verdicts{replaced: true})
		} else {
			unnamed = append(unnamed, e)
		}
	}
	switch {
	case len(unnamed) < len(edits):
		u.try(unnamed)
	case ok && len(forcing) == 0 && !lookedUp:
		u.recordUpdates(edits, planned)
	case !u.checked:
		u.checkNoise()
		u.try(edits)
	case len(edits) > 1:
		u.try(edits[:len(edits)/2])
		u.try(edits[len(edits)/2:])
	case lookedUp:
		u.record(edits[0], verdicts{unclear: true})
	case !ok:
	case *u.legacy || within(edits[0].path, forcing[0]):
		u.record(edits[0], verdicts{replaced: true})
	default:
		// The plugin framework makes results unknown in any update, unless a real state says otherwise.
		u.record(edits[0], verdicts{unclear: true})
	}
}

// planEdits returns the planned value, and the paths that force replacement. It returns false if the provider refuses.
func (u *update) planEdits(edits []edit) (planned cty.Value, forcing []string, ok bool) {
	config := u.config(u.edited(u.before, edits))
	plan := u.plan(0, plugin.Change{Prior: u.prior, Proposed: proposed(fieldsOf(u.Schema, ""), u.prior, config), Config: config})
	if plan == nil {
		return cty.NilVal, nil, false
	}
	for _, path := range plan.Replace {
		// Terraform passes over a path whose value stays. The old SDK adds id to any others.
		stays := slices.EqualFunc(presentAt(u.prior, path), presentAt(plan.Value, path), cty.Value.RawEquals)
		if !stays && path != "id" && !slices.Contains(u.noise, path) {
			forcing = append(forcing, path)
		}
	}
	return plan.Value, forcing, true
}

// presentAt is [valuesAt] without the nulls, which are as good as no block.
func presentAt(instance cty.Value, path string) []cty.Value {
	return slices.DeleteFunc(valuesAt(instance, path), cty.Value.IsNull)
}

// checkNoise plans no edit at all, to see what is due to the state being made up.
func (u *update) checkNoise() {
	_, forcing, ok := u.planEdits(nil)
	if !ok {
		u.prior = u.sparseState(u.created)
		_, forcing, ok = u.planEdits(nil)
	}
	u.checked = true
	u.noise = forcing
	u.refused = !ok
}

// recordUpdates notes edits that were planned in place. One that the provider took for no change shows nothing.
func (u *update) recordUpdates(edits []edit, planned cty.Value) {
	for _, e := range edits {
		isNoisy := slices.ContainsFunc(u.noise, func(path string) bool { return within(path, e.path) || within(e.path, path) })
		switch {
		case isNoisy:
		case u.changed(e.path, planned):
			u.record(e, verdicts{updated: true})
		case e.value.Type() != cty.NilType && u.before.writes(e.path) && !e.value.RawEquals(u.before[e.path]):
			u.of(e.path).changes.overlooked = true
		}
	}
}

// changed reports whether a plan changes the value at path, or the number of objects there.
func (u *update) changed(path string, planned cty.Value) bool {
	return !slices.EqualFunc(valuesAt(u.prior, path), valuesAt(planned, path), func(before, after cty.Value) bool {
		if u.fields[path].Nested != nil {
			return !after.IsKnown() || len(objectsIn(before)) == len(objectsIn(after))
		}
		return before.RawEquals(after) || isZero(before) && isZero(after)
	})
}

// isZero reports whether the old SDK may take v for no value.
func isZero(v cty.Value) bool {
	zeros := []cty.Value{emptyValue(v.Type()), cty.False, cty.Zero, cty.StringVal("")}
	return v.IsNull() || slices.ContainsFunc(zeros, v.RawEquals)
}

// record notes the outcome of an edit.
func (u *update) record(e edit, outcome verdicts) {
	changes := &u.of(e.path).changes
	changes.all.add(outcome)
	if e.value.Type() == cty.NilType || !u.before.writes(e.path) {
		return
	}
	changes.compared = changes.compared || e.value.IsKnown()
	changes.toUnknown = changes.toUnknown || !e.value.IsKnown()
	if !isZero(e.value) && !isZero(u.before[e.path]) {
		changes.between.add(outcome)
	}
}

// isSettled reports whether the changes that f can have were tried.
func (e changeEvidence) isSettled(f field) bool {
	if f.Nested == nil {
		return e.compared
	}
	hasFixedCount := f.Required() && (f.Nested.Nesting.IsSingle() || f.Nested.Min == f.Nested.Max)
	return hasFixedCount || e.all != verdicts{}
}

// replacement returns the fact for f. inside has the facts of the fields in it.
func (e changeEvidence) replacement(f field, inside map[string]*schema.Measured) schema.Replacement {
	if f.Nested == nil {
		return e.ofArgument(f, e.all)
	}
	fact := e.all.replacement()
	if f.IsBlock() || fact != schema.InPlace {
		return fact
	}
	// A nested attribute may be one unknown value, which stands for all that is inside.
	for _, inner := range f.inside() {
		if m := inside[inner.Name]; inner.settable() && (m == nil || m.Replacement != schema.InPlace) {
			return schema.MayReplace
		}
	}
	return schema.InPlace
}

// betweenValues returns the fact for a change of f from one value to another.
func (e changeEvidence) betweenValues(f field) schema.Replacement {
	if f.Nested != nil || !e.compared || f.Attribute.Type == cty.Bool {
		return schema.MayReplace
	}
	return e.ofArgument(f, e.between)
}

// ofArgument returns what some of the verdicts on the plain argument f show.
func (e changeEvidence) ofArgument(f field, v verdicts) schema.Replacement {
	switch {
	case !e.compared && !e.toUnknown:
		return schema.MayReplace
	case v.replaced && !e.compared && e.overlooked:
		// An unknown volume_size in an ebs_block_device replaces an aws_instance, but another known one does nothing.
		return schema.MayReplace
	case v.replaced && holdsObjects(f.Attribute.Type):
		// The samples change all of an object, and it may be one attribute that replaces.
		return schema.MayReplace
	}
	return v.replacement()
}

func holdsObjects(t cty.Type) bool {
	return t.IsObjectType() || t.IsCollectionType() && holdsObjects(t.ElementType())
}
