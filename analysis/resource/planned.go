package resource

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/value"
)

// body is the inside of an instance, of one of its nested blocks, or of an object in a nested attribute.
type body struct {
	schema *schema.Block
	config *eval.Config
	// path leads to it from the instance, and ends in a dot unless it is empty.
	path string
	// inSet says that it lies in a set of blocks.
	inSet bool
}

func (b body) isTop() bool { return b.path == "" }

// sets reports whether the configuration has a value or a block for a member.
func (b body) sets(name string) bool { return b.argument(name) != cty.NilVal || b.blocks(name) != nil }

// argument returns the configured value of an attribute, or cty.NilVal if it is left out or null.
func (b body) argument(name string) cty.Value {
	v, ok := b.config.Arguments[name]
	if !ok || v.IsNull() || b.schema.Attribute(name) == nil {
		return cty.NilVal
	}
	return v
}

// blocks returns the configured blocks of a type, or nil if there are none.
func (b body) blocks(name string) *eval.Blocks {
	blocks := b.config.Blocks[name]
	if blocks == nil || blocks.Schema == nil || len(blocks.Items) == 0 {
		return nil
	}
	return blocks
}

// member returns an attribute or a block type that the schema of in has.
func (o *Object) member(in body, name string, who audience) cty.Value {
	v := o.plan(in, name, who)
	if attr := in.schema.Attribute(name); attr != nil && attr.Sensitive {
		return v.Mark(value.Sensitive)
	}
	return v
}

// plan is [Object.member] without the schema's marks.
func (o *Object) plan(in body, name string, who audience) cty.Value {
	if o.Action == Validate {
		return value.Blank(in.schema.TypeOf(name))
	}
	if attr := in.schema.Attribute(name); attr != nil && attr.WriteOnly {
		return cty.NullVal(attr.Type)
	}
	if kept, isIgnored := o.ignoredChanges[name]; isIgnored && in.isTop() {
		return o.overruled(name, kept, o.fromConfig(in, name, expression))
	}
	if in.isTop() && o.isAsBefore(name) && in.blocks(name) == nil {
		showsWritten := who == person && in.sets(name)
		if !showsWritten {
			if v := o.remembered(name); v != cty.NilVal {
				return v
			}
		}
	}
	return o.fromConfig(in, name, who)
}

// isAsBefore reports whether the plan has a top-level member as the state has it. In an update, a provider may make
// any computed attribute unknown, and only the id of the old SDK and of terraform_data is certainly kept.
func (o *Object) isAsBefore(name string) bool {
	keepsID := name == "id" && (o.Schema.Legacy || o.Provider == schema.Builtin)
	return o.Action == Keep || o.Action == Update && keepsID
}

// fromConfig returns what the provider makes of the configuration of a member.
func (o *Object) fromConfig(in body, name string, who audience) cty.Value {
	attr := in.schema.Attribute(name)
	switch given := in.argument(name); {
	case given != cty.NilVal:
		return o.argument(in, attr, given, who)
	case in.blocks(name) != nil:
		return o.blocks(in, name, who)
	case attr != nil:
		return o.unset(in, attr, who)
	}
	return o.noBlocks(in, in.schema.Block(name), who)
}

// argument returns an attribute that the configuration sets to v.
func (o *Object) argument(in body, attr *schema.Attribute, v cty.Value, who audience) cty.Value {
	path := in.path + attr.Name
	if attr.Nested != nil {
		v = o.fillNested(attr.Nested, v, path, who)
	}
	isLegacy := in.schema.Legacy && o.Mode == schema.Managed
	if isLegacy {
		v = withoutNulls(v)
	}
	if isLegacy && isEmpty(v) {
		if planned := o.emptyArgument(in, attr, v, who); planned != cty.NilVal {
			return planned
		}
	}
	countsAsSet := attr.Required || !mayTurnOutNull(v) || isRead(v)
	// A person keeps the preview of what they wrote.
	if who == expression || v.IsWhollyKnown() {
		v = rewritten(attr, v)
	}
	if !countsAsSet {
		// A null counts as unset, so the provider may fill it in, or leave it unknown:
		//
		//	bucket = var.name
		unset := o.unset(in, attr, expression)
		matters := who == expression || value.MayOf(unset) != value.Whole
		if matters && !unset.IsNull() {
			origins := value.HoleOf(v).Origins
			if value.IsUnknown(unset) && o.Action == Create {
				origins = origins.With(value.Origins{o.origin(value.LeftNull, path)})
			}
			v = value.Join(v, unset, origins)
		}
	}
	switch {
	case in.isTop() && slices.Contains(o.respelt, attr.Name):
		return o.inPlaceOf(v, value.Rewritten, path)
	case who == person:
		return v
	}
	return o.readBack(in, attr, v)
}

// readBack returns what a reference gets for the argument v.
func (o *Object) readBack(in body, attr *schema.Attribute, v cty.Value) cty.Value {
	path := in.path + attr.Name
	isLegacy := in.schema.Legacy && o.Mode == schema.Managed
	switch s := value.Scan(v); {
	case value.IsUnknown(v):
		// The old SDK certainly gives an unknown no refinements. Of other providers we can't tell.
		h := *value.HoleOf(v)
		isPlainUnknown := isLegacy && attr.Type != cty.DynamicPseudoType
		h.Exact = isPlainUnknown || h.Exact && o.Provider == schema.Builtin
		return o.throughProvider(v, h)
	case !s.May.Has(value.Whole) && o.collapses(attr):
		return s.MarkSecrets(value.Hole{May: value.Unknown, Exact: true, Origins: s.Origins}.New(attr.Type))
	case isLegacy && s.May.Has(value.Part):
		// One unknown element may make the whole collection unknown.
		return value.OrUnknown(v, attr.Type, value.Origins{o.origin(value.ProviderDecides, path)})
	case value.MayBeUnknown(v):
		return o.throughProvider(v, *value.HoleOf(v))
	case s.May != value.Whole:
		return v
	case o.mayRespell(in, attr, v):
		return o.inPlaceOf(v, value.Rewritten, path)
	case o.Action == Read && writtenPaths[subject{o.Provider, o.Type, path}]:
		// The file that is there now is not the one that the plan reads:
		//
		//	filebase64sha256(data.archive_file.code.output_path)
		return o.inPlaceOf(v, value.Written, path)
	}
	return o.doubted(in, attr, attr.Name, v)
}

// isRead reports whether the hole v comes straight from a data source, or from the state of another root. That is seldom null, so it counts as set:
//
//	vpc_id = data.aws_vpc.shared.id
func isRead(v cty.Value) bool {
	h := value.HoleOf(v)
	origin, _ := h.Origins.Find(value.Whole)
	isFetched := origin.Reason == value.Read || origin.Reason == value.OtherRoot
	return h.May == value.Whole && isFetched && strings.HasPrefix(h.Label, origin.Name())
}

// throughProvider puts h on the unknown v. That loses its refinements, unless the provider is part of Terraform.
func (o *Object) throughProvider(v cty.Value, h value.Hole) cty.Value {
	if o.Provider == schema.Builtin {
		return h.On(v)
	}
	return value.Inherit(h.New(v.Type()), v)
}

// mayTurnOutNull reports whether v is a hole for which the plan may have a null.
func mayTurnOutNull(v cty.Value) bool {
	return !v.IsKnown() && value.HoleOf(v).May.Has(value.Whole) && !value.NotNull(v)
}

// isEmpty reports whether v is null, "" or a collection with no element.
func isEmpty(v cty.Value) bool {
	switch {
	case !v.IsKnown():
		return false
	case v.IsNull():
		return true
	case value.IsContainer(v):
		return value.Bare(v).LengthInt() == 0
	}
	return v.Type() == cty.String && value.Bare(v).AsString() == ""
}
