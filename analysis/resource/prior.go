package resource

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/state"
	"hcl-ls/analysis/value"
)

// Compare sets the action of an instance that the state has. Ignored tells the arguments in ignore_changes.
func (o *Object) Compare(prior *state.Instance, ignored func(name string) bool) {
	if prior == nil || prior.Tainted {
		return
	}
	o.Prior, o.Action = prior, Change
	if o.Schema == nil {
		return
	}
	for _, name := range o.Names() {
		attr, t := o.Schema.Attribute(name), cty.DynamicPseudoType
		if attr != nil {
			t = attr.Type
		}
		old, ok := prior.Attribute(name, t)
		if !ok {
			old = cty.NullVal(t)
		}
		if !ignored(name) && !matches(o.Schema, o.Config, name, old) {
			return
		}
	}
	o.Action = Keep
}

// matches reports whether the configuration of one member certainly agrees with its old value.
func matches(block *schema.Block, config *eval.Config, name string, old cty.Value) bool {
	old, _ = old.UnmarkDeep()
	attr := block.Attribute(name)
	if blocks := config.Blocks[name]; blocks != nil && len(blocks.Items) > 0 {
		return blocksMatch(blocks, old)
	}
	if attr == nil {
		return isEmpty(old) || block.Legacy && block.Block(name).Unset != schema.Empty
	}
	given, ok := config.Arguments[name]
	switch {
	case attr.WriteOnly:
		return true
	case ok && !given.IsNull():
		given, _ = given.UnmarkDeep()
		return given.IsWhollyKnown() && same(given, old)
	case attr.Unset == schema.Defaulted:
		return same(attr.Default, old) || old.IsNull()
	}
	return attr.Computed || isZero(old) || block.Legacy && attr.Unset != schema.Empty
}

func blocksMatch(blocks *eval.Blocks, old cty.Value) bool {
	if blocks.Unseen != nil || blocks.Schema == nil || !value.IsContainer(old) {
		return false
	}
	olds := []cty.Value{old}
	if value.ShapeOf(old) != value.Mapping {
		olds = old.AsValueSlice()
	}
	return len(olds) == len(blocks.Items) && !slices.ContainsFunc(blocks.Items, func(item *eval.Config) bool {
		return !slices.ContainsFunc(olds, func(candidate cty.Value) bool {
			return !slices.ContainsFunc(namesOf(blocks.Schema), func(name string) bool {
				field, ok := value.Field(candidate, name)
				return ok && !matches(blocks.Schema, item, name, field)
			})
		})
	})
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
	return json.Unmarshal([]byte(given.AsString()), &a) == nil && json.Unmarshal([]byte(old.AsString()), &b) == nil && reflect.DeepEqual(a, b)
}

// remembered returns an attribute of an unchanged instance from the state, or cty.NilVal.
func (o *Object) remembered(name string, t cty.Type, given cty.Value, written bool) cty.Value {
	if given != cty.NilVal && value.Scan(given).Secret() || written {
		return cty.NilVal
	}
	// The state does not mark the copy of a sensitive input.
	if o.Provider == builtin && name == "output" {
		if input, _ := o.Prior.Attribute("input", cty.DynamicPseudoType); value.Scan(o.given("input")).Secret() || input != cty.NilVal && value.Scan(input).Secret() {
			return o.hole(value.ProviderFills, name, t)
		}
	}
	v, ok := o.Prior.Attribute(name, t)
	if !ok {
		return cty.NilVal
	}
	attr, nested := o.Schema.Attribute(name), o.Schema.Block(name)
	inBlocks := nested != nil && !isEmpty(v) && secret.InBlock(nested.Body())
	inAttribute := attr != nil && attr.Nested != nil && secret.InBlock(attr.Nested.Body())
	if inBlocks || inAttribute {
		// Older states don't say which parts the schema hides.
		return o.hole(value.ProviderFills, name, t)
	}
	return v
}
