package resource

import (
	"encoding/json"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/value"
)

// place is a block of an instance: its own, or a nested one.
type place struct {
	schema *schema.Block
	config *eval.Config
	// path leads to the block, and ends in a dot unless it is empty.
	path string
}

// member returns an attribute or a block type that the schema has.
func (o *Object) member(at place, name string, as view) cty.Value {
	v := o.plan(at, name, as)
	if attr := at.schema.Attribute(name); attr != nil && attr.Sensitive {
		return v.Mark(value.Sensitive)
	}
	return v
}

func (o *Object) plan(at place, name string, as view) cty.Value {
	attr, nested := at.schema.Attribute(name), at.schema.Block(name)
	typeOf := func() cty.Type {
		if attr != nil {
			return attr.Type
		}
		return nested.Type()
	}
	if o.Action == Validate {
		return value.Blank(typeOf())
	}
	if attr != nil && attr.WriteOnly {
		return cty.NullVal(attr.Type)
	}
	given, set := at.config.Arguments[name]
	set = set && attr != nil && !given.IsNull()
	blocks := at.config.Blocks[name]
	written := blocks != nil && blocks.Schema != nil && len(blocks.Items) > 0
	if o.Action == Keep && at.path == "" && (!set || as == referenced) && (!written || as == referenced) {
		if v := o.remembered(name, typeOf(), given, written); v != cty.NilVal {
			return v
		}
	}
	switch {
	case set:
		return o.argument(at, attr, given, as)
	case written:
		return o.blocks(blocks, nested, at.path+name, as, typeOf)
	case attr != nil:
		return o.unset(at, attr, as)
	}
	return o.noBlocks(at, nested, as)
}

// argument returns an attribute that the configuration sets.
func (o *Object) argument(at place, attr *schema.Attribute, v cty.Value, as view) cty.Value {
	path := at.path + attr.Name
	if attr.Nested != nil {
		v = o.fillNested(attr.Nested, v, path, as)
	}
	s := value.Scan(v)
	if h := value.HoleOf(v); !v.IsKnown() && h.May.Has(value.Whole) && !value.NotNull(v) && !attr.Required {
		// If it turns out null, it counts as unset.
		if unset := o.unset(at, attr, referenced); !unset.IsNull() && (as == referenced || value.MayOf(unset) != value.Whole) {
			v = value.Join(v, unset, h.Origins)
		}
	}
	if o.Mode == schema.Managed && at.schema.Legacy && attr.Computed && o.Action == Create && isEmpty(v) && at.path == "" {
		// The old SDK can't tell an empty value from none.
		if unset := o.unset(at, attr, as); !unset.IsKnown() {
			return value.Join(unset, o.hole(value.ProviderDecides, path, attr.Type), nil)
		}
	}
	if as == configured {
		return v
	}
	legacy := at.schema.Legacy && o.Mode == schema.Managed
	switch {
	case !v.IsKnown() && value.HoleOf(v).May == value.Unknown:
		// An unknown loses its refinements on the way through a provider that does not know them.
		h := *value.HoleOf(v)
		h.Exact = legacy && attr.Type != cty.DynamicPseudoType || h.Exact && o.Provider == builtin
		if o.Provider != builtin {
			return value.Inherit(h.New(v.Type()), v)
		}
		return h.On(v)
	case legacy && s.May.Has(value.Part):
		// One unknown element often makes the whole collection unknown.
		return value.OrUnknown(v, attr.Type, value.Origins{o.origin(value.ProviderDecides, path)})
	case legacy && isJSON(v):
		return value.Inherit(value.From(o.origin(value.Rewritten, path)).On(cty.UnknownVal(cty.String).RefineNotNull()), v)
	case !v.IsKnown() && value.MayBeUnknown(v) && o.Provider != builtin:
		return value.Inherit(value.HoleOf(v).New(v.Type()), v)
	}
	return v
}

func isEmpty(v cty.Value) bool {
	if value.IsContainer(v) {
		return value.Bare(v).LengthInt() == 0
	}
	return v.IsKnown() && (v.IsNull() || v.Type() == cty.String && value.Bare(v).AsString() == "")
}

func isJSON(v cty.Value) bool {
	if !v.IsKnown() || v.Type() != cty.String {
		return false
	}
	text := strings.TrimSpace(value.Bare(v).AsString())
	return (strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[")) && json.Valid([]byte(text))
}

// unset returns an attribute that the configuration leaves out.
func (o *Object) unset(at place, attr *schema.Attribute, as view) cty.Value {
	path := at.path + attr.Name
	if at.path == "" {
		if v := o.exception(attr); v != cty.NilVal {
			return v
		}
	}
	// A person would not count a default inside a nested block as part of what they wrote.
	quiet := as == configured && at.path != ""
	null := cty.NullVal(attr.Type)
	if o.Action != Create {
		switch {
		case attr.Computed && o.Action == Keep:
			return o.hole(value.ProviderFills, path, attr.Type)
		case attr.Computed:
			return o.hole(reasons[o.Action], path, attr.Type)
		case quiet || o.Action == Defer:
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
		return value.From(o.origin(value.Computed, path)).On(cty.UnknownVal(attr.Type).RefineNotNull())
	case schema.Varies:
		return o.hole(value.ProviderDecides, path, attr.Type)
	}
	switch {
	case attr.Computed && (!attr.Optional || at.schema.Legacy):
		return o.hole(value.Computed, path, attr.Type)
	case attr.Computed:
		return o.hole(value.ProviderDecides, path, attr.Type)
	case at.schema.Legacy && !quiet:
		return o.hole(value.Defaulted, path, attr.Type)
	}
	return null
}

// noBlocks returns a block type of which the configuration has none.
func (o *Object) noBlocks(at place, nested *schema.Nested, as view) cty.Value {
	path := at.path + nested.Name
	reason := value.Reason(0)
	switch {
	case nested.Name == "timeouts" || !at.schema.Legacy && nested.Unset == schema.Unprobed || o.Action == Defer:
	case o.Action != Create && at.path != "" && as == configured:
	case o.Action == Keep || o.Action == MaybeDefer:
		reason = value.Defaulted
	case o.Action != Create:
		reason = reasons[o.Action]
	case nested.Unset == schema.Unknown:
		reason = value.Computed
	case nested.Unset == schema.ProviderFills:
		reason = value.ProviderFills
	case nested.Unset != schema.Empty && (at.path == "" || as == referenced):
		reason = value.ProviderDecides
	}
	single := nested.Nesting == schema.Single || nested.Nesting == schema.Group
	switch {
	case reason != 0:
		return o.hole(reason, path, nested.Type())
	case single:
		return cty.NullVal(nested.Type())
	case nested.Nesting == schema.Map:
		return cty.MapValEmpty(nested.Body().Type())
	case nested.Nesting == schema.Set:
		return cty.SetValEmpty(nested.Body().Type())
	}
	return cty.ListValEmpty(nested.Body().Type())
}

// blocks returns a block type of which the configuration has some. Nested is nil if it is an attribute.
func (o *Object) blocks(b *eval.Blocks, nested *schema.Nested, path string, as view, typeOf func() cty.Type) cty.Value {
	items := make([]cty.Value, len(b.Items))
	for i, item := range b.Items {
		fields := map[string]cty.Value{}
		for _, name := range namesOf(b.Schema) {
			fields[name] = o.member(place{b.Schema, item, path + "[*]."}, name, as)
		}
		items[i] = cty.ObjectVal(fields)
	}
	v := cty.TupleVal(items)
	single := nested != nil && (nested.Nesting == schema.Single || nested.Nesting == schema.Group)
	switch {
	case b.Unseen != nil:
		v = o.hiddenBlocks(b, items, nested, path, typeOf())
	case single:
		v = items[0]
	case nested != nil && nested.Nesting == schema.Map:
		fields := map[string]cty.Value{}
		for i, label := range b.Labels {
			fields[label] = items[i]
		}
		v = cty.ObjectVal(fields)
	case as == referenced:
		if converted, err := eval.Convert(v, typeOf()); err == nil {
			v = converted
		}
	}
	if b.Secret {
		return v.Mark(value.Sensitive)
	}
	return v
}

func (o *Object) hiddenBlocks(b *eval.Blocks, items []cty.Value, nested *schema.Nested, path string, t cty.Type) cty.Value {
	if b.Unseen.May == value.Unknown {
		return value.Hole{May: value.Unknown, Exact: true, Origins: b.Unseen.Origins}.New(t)
	}
	all := cty.TupleVal(items)
	s := value.Scan(all)
	h := value.Hole{May: s.May | value.MayOf(cty.TupleVal(items[:b.Sure])) | b.Unseen.May&value.Unknown, Origins: b.Unseen.Origins.With(s.Origins)}
	if b.Sure == 0 && nested != nil && nested.Unset == schema.Unknown && o.Action == Create {
		h.May, h.Origins = h.May|value.Unknown, h.Origins.With(value.Origins{o.origin(value.Computed, path)})
	}
	if t.IsCollectionType() {
		h.Elem = value.Elem(all)
	}
	return s.MarkSecrets(h.New(t))
}

// fillNested completes the objects in an attribute with a nested type.
func (o *Object) fillNested(nested *schema.Nested, v cty.Value, path string, as view) cty.Value {
	if !value.IsContainer(v) {
		return v
	}
	body := nested.Body()
	fill := func(_, object cty.Value) cty.Value {
		if !value.IsContainer(object) {
			return object
		}
		config := &eval.Config{Arguments: value.Fields(object)}
		return value.Map(object, func(key, field cty.Value) cty.Value {
			if body.Attribute(key.AsString()) == nil {
				return field
			}
			return o.member(place{body, config, path + "."}, key.AsString(), as)
		})
	}
	if nested.Nesting == schema.Single || nested.Nesting == schema.Group {
		return fill(cty.NilVal, v)
	}
	filled := value.Map(v, fill)
	if v.Type().IsSetType() && !filled.Type().IsSetType() {
		return value.SetOf(filled)
	}
	return filled
}
