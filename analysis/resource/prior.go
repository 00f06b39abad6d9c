package resource

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/state"
	"hcl-ls/analysis/value"
)

// Compare sets the action of an instance from prior, its entry in the state, which may be nil.
func (o *Object) Compare(prior *state.Instance, ignored Ignored) {
	o.Prior = prior
	switch {
	case prior == nil:
		return
	case prior.Tainted:
		o.Replace("")
		return
	case o.Schema == nil:
		o.Action = Change
		return
	}
	o.Action = Keep
	// kept is the configuration with all that is ignored as the state has it.
	kept := o.Config
	for _, name := range o.Names() {
		old, inState := o.old(name)
		if matches(o.Schema, kept, name, old) {
			continue
		}
		if paths := ignored.under(name); len(paths) > 0 {
			kept = o.ignore(kept, paths, old)
			if matches(o.Schema, kept, name, old) {
				continue
			}
		}
		c := changeOf(o.Schema, kept, name, old)
		c.sure = c.sure && inState
		o.Differences = append(o.Differences, o.differenceFromState(name, old, argumentOf(kept, name), c))
		if _, isText := textOf(argumentOf(kept, name)); isText && !c.sure && !isEmpty(old) {
			o.respelt = append(o.respelt, name)
		}
	}
	if !ignored.all {
		o.compareSettings(kept)
	}
	o.decideByDifferences()
}

// differenceFromState describes the change c of a top-level member, which the state has as old. given is null for blocks.
func (o *Object) differenceFromState(name string, old, given cty.Value, c change) Difference {
	d := place{}.at(name)
	d.Sure = c.sure
	d.Replacement = c.replacement
	if attr := o.Schema.Attribute(name); attr != nil && o.Config.Blocks[name] == nil {
		if given.IsNull() && attr.Unset == schema.Defaulted {
			given = attr.Default
		}
		d.Before, d.After = hiddenAlike(attr, name, old, given)
		if attr.Nested == nil {
			d.Replacement = o.replacementOf(attr, d)
		}
	}
	return d
}

// Replace says that the plan replaces the instance, so that it is planned as a new one.
// by names what forces that, or is "" if the instance is tainted.
func (o *Object) Replace(by string) {
	o.Action = Create
	o.ReplacedBy = by
	o.ignoredChanges = nil
	o.respelt = nil
}

// Trigger applies replace_triggered_by to an instance that exists. fires is Unknown if that replaces it, and has Whole too if that depends.
func (o *Object) Trigger(fires value.May) {
	if o.IsReplaced() || fires == value.Whole {
		return
	}
	o.Triggered = fires
	if fires == value.Unknown {
		o.Replace("replace_triggered_by")
	} else {
		o.Action = Change
	}
}

// Recall has a data source that is read give what the state has of it, if its arguments are the same there. prior may be nil.
func (o *Object) Recall(prior *state.Instance) {
	if prior == nil || o.Action != Read || o.Schema == nil {
		return
	}
	o.Prior = prior
	for _, name := range namesIn(o.Config) {
		if old, _ := o.old(name); o.Schema.TypeOf(name) == cty.DynamicPseudoType || !matches(o.Schema, o.Config, name, old) {
			o.Prior = nil
			return
		}
	}
}

// Exists reports whether the state, or the base, certainly has the instance.
func (o *Object) Exists() bool { return o.Prior != nil || o.Before != nil }

// IsReplaced reports whether the plan certainly replaces an instance that exists.
func (o *Object) IsReplaced() bool { return o.Action == Create && o.Exists() }

// include adds a change that does not certainly replace the instance.
func (o *Object) include(c change) {
	o.Differs = o.Differs || c.sure
	switch {
	case c.replacement != schema.InPlace:
		o.Action = Change
	case o.Action == Keep:
		o.Action = Update
	}
}

// ignore returns c with what some paths of one member name taken from old, the state of that member. It notes the result.
func (o *Object) ignore(c *eval.Config, paths []ignoredPath, old cty.Value) *eval.Config {
	name := paths[0][0].text
	for _, p := range paths {
		c = p.keepInBody(c, old)
	}
	if o.ignoredChanges == nil {
		o.ignoredChanges = map[string]cty.Value{}
	}
	switch {
	case slices.ContainsFunc(paths, ignoredPath.isWhole):
		o.ignoredChanges[name] = o.remembered(name)
	case o.Schema.Attribute(name) != nil && o.Config.Blocks[name] == nil:
		o.ignoredChanges[name] = o.fromConfig(body{schema: o.Schema, config: c}, name, expression)
	default:
		o.ignoredChanges[name] = cty.NilVal
	}
	return c
}

// old returns a top-level member of the state, to be compared. It returns null and false if the state lacks it.
func (o *Object) old(name string) (cty.Value, bool) {
	// The type of a block can be huge, and the comparison does not need it.
	t := cty.DynamicPseudoType
	if attr := o.Schema.Attribute(name); attr != nil {
		t = attr.Type
	}
	if old, ok := o.Prior.Attribute(name, t); ok {
		return old, true
	}
	return cty.NullVal(t), false
}

// compareSettings adds the changes that come from the provider block, such as another default tag.
// kept is the configuration with all that is ignored as the state has it.
func (o *Object) compareSettings(kept *eval.Config) {
	if o.Settings == cty.NilVal {
		return
	}
	fresh := *o
	fresh.Config = kept
	for name, planned := range map[string]func() merged{"tags_all": fresh.mergedOwnTags, "terraform_labels": fresh.mergedLabels} {
		if old, inState := o.old(name); inState && o.exceptionFor(name) != nil && !planned().agreesWith(old) {
			o.differsByProvider(name, old, planned().described(), o.replacementOfTags())
		}
	}
	for _, s := range []setting{defaultProject, defaultRegion} {
		old, _ := o.old(s.argument)
		before, wasSet := textOf(old)
		now, isSet := textOf(o.setting(s))
		isInherited := o.exceptionFor(s.argument) != nil && argumentOf(kept, s.argument).IsNull()
		hasMoved := wasSet && isSet && before != now
		if isInherited && hasMoved {
			o.differsByProvider(s.argument, old, o.setting(s), schema.MayReplace)
		}
	}
}

// differsByProvider notes that an attribute which follows the provider block may go from old to planned.
func (o *Object) differsByProvider(name string, old, planned cty.Value, replacement schema.Replacement) *Difference {
	d := place{}.at(name)
	d.Before, d.After = hiddenAlike(nil, name, old, planned)
	d.Replacement = replacement
	d.InProvider = true
	o.Differences = append(o.Differences, d)
	return &o.Differences[len(o.Differences)-1]
}

// matches reports whether the configuration of one member certainly agrees with its old value.
func matches(block *schema.Block, config *eval.Config, name string, old cty.Value) bool {
	old, _ = old.UnmarkDeep()
	attr := block.Attribute(name)
	if blocks := config.Blocks[name]; blocks != nil && len(blocks.Items) > 0 {
		return blocksMatch(blocks, old)
	}
	given, ok := config.Arguments[name]
	switch {
	case attr == nil && ok:
		// It is in ignore_changes.
		return true
	case attr == nil:
		// The old SDK may have filled in blocks that nobody wrote.
		return isEmpty(old) || block.Legacy && block.Block(name).Unset != schema.Empty
	case attr.WriteOnly:
		return true
	case ok && !given.IsNull():
		given, _ = given.UnmarkDeep()
		if !given.IsWhollyKnown() {
			return false
		}
		planned := rewritten(attr, given)
		if block.Legacy {
			planned = withoutNulls(planned)
		}
		return same(given, old) || same(planned, old) || nestedMatches(attr.Nested, given, old)
	case attr.Unset == schema.Defaulted:
		return same(attr.Default, old) || old.IsNull()
	}
	mayHaveDefault := block.Legacy && attr.Unset != schema.Empty
	return attr.Computed || mayHaveDefault || isZero(old)
}

// blocksMatch reports whether there are as many blocks as in old, and each agrees with one of those.
func blocksMatch(blocks *eval.Blocks, old cty.Value) bool {
	olds := oldBlocks(old)
	if blocks.Unseen != nil || blocks.Schema == nil || len(olds) != len(blocks.Items) {
		return false
	}
	for _, item := range blocks.Items {
		agrees := func(candidate cty.Value) bool { return bodyMatches(blocks.Schema, item, candidate) }
		if !slices.ContainsFunc(olds, agrees) {
			return false
		}
	}
	return true
}

// oldBlocks returns the objects that the state has for a block type.
func oldBlocks(old cty.Value) []cty.Value {
	switch {
	case !value.IsContainer(old):
		return nil
	case value.ShapeOf(old) == value.Mapping:
		return []cty.Value{old}
	}
	return value.Bare(old).AsValueSlice()
}

// nestedMatches compares the objects in a nested attribute one by one, since the provider has filled in what they leave out:
//
//	set = [{ name = "tag", value = "1.0" }] # the state has type = "" too
//
// nested is nil for any other attribute. A set has no keys by which to pair its objects, so it does not match.
func nestedMatches(nested *schema.Nested, given, old cty.Value) bool {
	if nested == nil || nested.Nesting == schema.Set {
		return false
	}
	if !value.IsContainer(given) || !value.IsContainer(old) {
		return false
	}
	objectMatches := func(given, old cty.Value) bool {
		if given.IsNull() || old.IsNull() {
			return given.IsNull() && old.IsNull()
		}
		return bodyMatches(nested.Body(), &eval.Config{Arguments: value.Fields(given)}, old)
	}
	switch {
	case nested.Nesting.IsSingle():
		return objectMatches(given, old)
	case nested.Nesting == schema.Map:
		return maps.EqualFunc(value.Fields(given), value.Fields(old), objectMatches)
	}
	return slices.EqualFunc(given.AsValueSlice(), old.AsValueSlice(), objectMatches)
}

// bodyMatches reports whether each member that the object old has agrees with config.
func bodyMatches(block *schema.Block, config *eval.Config, old cty.Value) bool {
	for _, name := range namesOf(block) {
		if field, ok := value.Field(old, name); ok && !matches(block, config, name, field) {
			return false
		}
	}
	return true
}

// isZero reports whether v is what the old SDK stores for an unset argument.
func isZero(v cty.Value) bool {
	return isEmpty(v) || v.RawEquals(cty.False) || v.RawEquals(cty.Zero)
}

// same compares a configured value with a stored one, which may have lost its type or its JSON spacing.
func same(given, old cty.Value) bool {
	if isEmpty(given) && isEmpty(old) {
		return true
	}
	if converted, err := eval.Convert(old, given.Type()); err == nil && converted.RawEquals(given) {
		return true
	}
	if old.IsNull() || !isJSON(given) || !isJSON(old) {
		return false
	}
	var a, b any
	errGiven := json.Unmarshal([]byte(given.AsString()), &a)
	errOld := json.Unmarshal([]byte(old.AsString()), &b)
	return errGiven == nil && errOld == nil && reflect.DeepEqual(a, b)
}

// remembered returns a top-level member as the state has it. It returns cty.NilVal if the
// state lacks it, or if it is configured with a secret, whose marks the state may lack.
func (o *Object) remembered(name string) cty.Value {
	if o.Prior == nil || value.Scan(o.given(name)).Secret() {
		return cty.NilVal
	}
	t := o.Schema.TypeOf(name)
	if o.Provider == schema.Builtin && name == "output" && o.hasSecretInput() {
		// The state does not mark the copy of a sensitive input.
		return o.hole(value.ProviderFills, name, t)
	}
	v, ok := o.Prior.Attribute(name, t)
	if !ok {
		return cty.NilVal
	}
	hasNoBlocks := o.Schema.Block(name) != nil && isEmpty(v)
	if inner := o.Schema.ObjectBody(name); inner != nil && !hasNoBlocks && secret.InBlock(inner) {
		// Older states don't say which attributes inside the schema hides.
		return o.hole(value.ProviderFills, name, t)
	}
	return v
}

// hasSecretInput reports whether the input of a terraform_data is secret, now or in the state.
func (o *Object) hasSecretInput() bool {
	old, ok := o.Prior.Attribute("input", cty.DynamicPseudoType)
	return value.Scan(o.given("input")).Secret() || ok && value.Scan(old).Secret()
}
