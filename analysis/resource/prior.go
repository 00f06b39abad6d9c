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
// ignored tells the arguments in ignore_changes.
func (o *Object) Compare(prior *state.Instance, ignored func(name string) Ignored) {
	if prior == nil || prior.Tainted {
		return
	}
	o.Prior = prior
	o.Action = Change
	if o.Schema == nil {
		return
	}
	o.Action = Keep
	for _, name := range o.Names() {
		extent := ignored(name)
		// Once the instance changes, only what is ignored is left to compare.
		matters := o.Action == Keep || extent != NotIgnored
		if !matters || o.isUnchanged(name) {
			continue
		}
		if extent != WhollyIgnored {
			o.Action = Change
		}
		if extent != NotIgnored {
			if o.ignoredChanges == nil {
				o.ignoredChanges = map[string]Ignored{}
			}
			o.ignoredChanges[name] = extent
		}
	}
}

// isUnchanged reports whether the configuration of a top-level member certainly agrees with the state.
func (o *Object) isUnchanged(name string) bool {
	// The type of a block can be huge, and the comparison does not need it.
	t := cty.DynamicPseudoType
	if attr := o.Schema.Attribute(name); attr != nil {
		t = attr.Type
	}
	old, ok := o.Prior.Attribute(name, t)
	if !ok {
		old = cty.NullVal(t)
	}
	return matches(o.Schema, o.Config, name, old)
}

// matches reports whether the configuration of one member certainly agrees with its old value.
func matches(block *schema.Block, config *eval.Config, name string, old cty.Value) bool {
	old, _ = old.UnmarkDeep()
	attr := block.Attribute(name)
	if blocks := config.Blocks[name]; blocks != nil && len(blocks.Items) > 0 {
		return blocksMatch(blocks, old)
	}
	if attr == nil {
		// The old SDK may have filled in blocks that nobody wrote.
		return isEmpty(old) || block.Legacy && block.Block(name).Unset != schema.Empty
	}
	given, ok := config.Arguments[name]
	switch {
	case attr.WriteOnly:
		return true
	case ok && !given.IsNull():
		given, _ = given.UnmarkDeep()
		return given.IsWhollyKnown() && (same(given, old) || nestedMatches(attr.Nested, given, old))
	case attr.Unset == schema.Defaulted:
		return same(attr.Default, old) || old.IsNull()
	}
	mayHaveDefault := block.Legacy && attr.Unset != schema.Empty
	return attr.Computed || mayHaveDefault || isZero(old)
}

// blocksMatch reports whether there are as many blocks as in old, and each agrees with one of those.
func blocksMatch(blocks *eval.Blocks, old cty.Value) bool {
	if blocks.Unseen != nil || blocks.Schema == nil || !value.IsContainer(old) {
		return false
	}
	olds := []cty.Value{old}
	if value.ShapeOf(old) != value.Mapping {
		olds = old.AsValueSlice()
	}
	if len(olds) != len(blocks.Items) {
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
	if value.Scan(o.given(name)).Secret() {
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
