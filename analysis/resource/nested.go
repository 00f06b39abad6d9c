package resource

import (
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/value"
)

// blocks returns a block type of which the configuration of in has some. They may also stand for an attribute.
func (o *Object) blocks(in body, name string, who audience) cty.Value {
	written := in.blocks(name)
	items := make([]cty.Value, len(written.Items))
	for i, item := range written.Items {
		inner := body{schema: written.Schema, config: item, path: in.path + name + "[*].", inSet: in.inSet || formsSet(in.schema, name)}
		fields := map[string]cty.Value{}
		for _, member := range namesOf(written.Schema) {
			fields[member] = o.member(inner, member, who)
		}
		items[i] = cty.ObjectVal(fields)
	}
	v := cty.TupleVal(items)
	switch nested := in.schema.Block(name); {
	case written.Unseen != nil:
		v = o.unseenBlocks(in, name, items)
	case nested != nil && nested.Nesting.IsSingle():
		v = items[0]
	case nested != nil && nested.Nesting == schema.Map:
		fields := map[string]cty.Value{}
		for i, label := range written.Labels {
			fields[label] = items[i]
		}
		v = cty.ObjectVal(fields)
	case who == expression:
		// A person sees them in the order of the text, even if they form a set.
		if converted, err := eval.Convert(v, in.schema.TypeOf(name)); err == nil {
			v = converted
		}
	}
	if written.Secret {
		return v.Mark(value.Sensitive)
	}
	return v
}

// formsSet reports whether the blocks of a type form a set. They may stand for an attribute.
func formsSet(block *schema.Block, name string) bool {
	if nested := block.Block(name); nested != nil {
		return nested.Nesting == schema.Set
	}
	return block.TypeOf(name).IsSetType()
}

// unseenBlocks returns a block type whose number of blocks we can't see. items are the planned blocks, sure and unsure.
//
//	dynamic "ingress" { for_each = var.rules … }
func (o *Object) unseenBlocks(in body, name string, items []cty.Value) cty.Value {
	written := in.blocks(name)
	number := written.Unseen
	t := in.schema.TypeOf(name)
	if number.May == value.Unknown {
		return value.Hole{May: value.Unknown, Exact: true, Origins: number.Origins}.New(t)
	}
	all := cty.TupleVal(items)
	s := value.Scan(all)
	withOnlySure := value.MayOf(cty.TupleVal(items[:written.Sure]))
	h := value.Hole{May: s.May | withOnlySure | number.May&value.Unknown, Origins: number.Origins.With(s.Origins)}
	nested := in.schema.Block(name)
	unknownIfNone := nested != nil && nested.Unset == schema.Unknown && o.Action == Create
	if unknownIfNone && written.Sure == 0 {
		h.May |= value.Unknown
		h.Origins = h.Origins.With(value.Origins{o.origin(value.Computed, in.path+name)})
	}
	if t.IsCollectionType() {
		h.Elem = value.Elem(all)
	}
	return s.MarkSecrets(h.New(t))
}

// fillNested completes the objects in v, the value of the attribute at path, which has a nested type:
//
//	set = [{ name = "replicas", value = 2 }] # gains its type
func (o *Object) fillNested(nested *schema.Nested, v cty.Value, path string, who audience) cty.Value {
	if !value.IsContainer(v) {
		return v
	}
	fill := func(_, object cty.Value) cty.Value {
		if !value.IsContainer(object) {
			return object
		}
		inner := body{schema: nested.Body(), config: &eval.Config{Arguments: value.Fields(object)}, path: path + "."}
		return value.Map(object, func(key, field cty.Value) cty.Value {
			if inner.schema.Attribute(key.AsString()) == nil {
				return field
			}
			return o.member(inner, key.AsString(), who)
		})
	}
	if nested.Nesting.IsSingle() {
		return fill(cty.NilVal, v)
	}
	filled := value.Map(v, fill)
	if v.Type().IsSetType() && !filled.Type().IsSetType() {
		return value.SetOf(filled)
	}
	return filled
}
