package resource

import (
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/value"
)

// hidesDefaults reports whether what the provider adds to in is left out.
// A person would not count a default inside a nested block as part of what they wrote.
func hidesDefaults(in body, who audience) bool { return who == person && !in.isTop() }

// unset returns an attribute that the configuration leaves out.
func (o *Object) unset(in body, attr *schema.Attribute, who audience) cty.Value {
	if in.isTop() {
		if v := o.exception(attr); v != cty.NilVal {
			return v
		}
	}
	path := in.path + attr.Name
	null := cty.NullVal(attr.Type)
	if o.Action != Create {
		// The probed facts are those of new resources.
		switch {
		case attr.Computed && o.Action == Keep:
			return o.hole(value.ProviderFills, path, attr.Type)
		case attr.Computed:
			return o.hole(reasons[o.Action], path, attr.Type)
		case hidesDefaults(in, who) || o.Action == Defer:
			return null
		}
		return o.hole(value.Defaulted, path, attr.Type)
	}
	switch attr.Unset {
	case schema.Empty:
		return null
	case schema.Defaulted:
		return attr.Default
	case schema.ProviderFills:
		return o.hole(value.ProviderFills, path, attr.Type)
	case schema.Unknown:
		return o.hole(value.Computed, path, attr.Type)
	case schema.UnknownNotNull:
		return o.notNullHole(value.Computed, path, attr.Type)
	case schema.Varies:
		return o.hole(value.ProviderDecides, path, attr.Type)
	}
	// Without a probe the flags have to do. A default shows as optional and
	// computed, except in the old SDK, where it does not show at all.
	switch {
	case attr.Computed && (!attr.Optional || in.schema.Legacy):
		return o.hole(value.Computed, path, attr.Type)
	case attr.Computed:
		return o.hole(value.ProviderDecides, path, attr.Type)
	case in.schema.Legacy && !hidesDefaults(in, who):
		return o.hole(value.Defaulted, path, attr.Type)
	}
	return null
}

// noBlocks returns a block type of which the configuration has none.
func (o *Object) noBlocks(in body, nested *schema.Nested, who audience) cty.Value {
	if reason, filled := o.fillsBlocks(in, nested, who); filled {
		return o.hole(reason, in.path+nested.Name, nested.Type())
	}
	switch {
	case nested.Nesting.IsSingle():
		return cty.NullVal(nested.Type())
	case nested.Nesting == schema.Map:
		return cty.MapValEmpty(nested.Body().Type())
	case nested.Nesting == schema.Set:
		return cty.SetValEmpty(nested.Body().Type())
	}
	return cty.ListValEmpty(nested.Body().Type())
}

// fillsBlocks reports whether the provider may plan blocks that nobody wrote, and why we can't see them.
// Only the old SDK does so, and its schema does not say where:
//
//	aws_instance.new.root_block_device # known after apply
func (o *Object) fillsBlocks(in body, nested *schema.Nested, who audience) (reason value.Reason, filled bool) {
	mayBeComputed := in.schema.Legacy || nested.Unset != schema.Unprobed
	if !mayBeComputed || nested.Name == "timeouts" || o.Action == Defer {
		return 0, false
	}
	switch {
	case o.Action == Keep || o.Action == MaybeDefer:
		return value.Defaulted, !hidesDefaults(in, who)
	case o.Action != Create:
		return reasons[o.Action], !hidesDefaults(in, who)
	case nested.Unset == schema.Unknown:
		return value.Computed, true
	case nested.Unset == schema.ProviderFills:
		return value.ProviderFills, true
	case nested.Unset == schema.Empty:
		return 0, false
	}
	return value.ProviderDecides, !hidesDefaults(in, who)
}
