package eval

import (
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/value"
)

// presence says whether the plan certainly gets to an entry.
type presence uint8

const (
	certain  presence = iota
	possible          // a filter that we can't decide may drop it, or its collection may be empty
)

// entries builds a tuple or an object, some of whose entries the editor may not see.
type entries struct {
	// keyed says that it is an object, and grouped that each key collects its values: { for … : k => v... }.
	keyed, grouped bool

	// The certain entries go to one of these three.
	items  []cty.Value
	fields map[string]cty.Value
	groups map[string][]cty.Value
	// unsure holds the entries that may be absent, or whose keys we can't see.
	unsure []unsureEntry

	// doubt is Unknown if a key or a filter may be unknown in the plan, and
	// unknown says that one certainly is. That makes the whole result unknown.
	doubt   value.May
	unknown bool
	// origins are those of the keys and the filters, and secrets are those of them that are secret.
	origins value.Origins
	secrets []cty.Value
}

type unsureEntry struct {
	key, value cty.Value
	presence   presence
}

// note records the key or the filter of an entry. Its marks go to the result.
func (b *entries) note(v cty.Value, p presence) {
	if value.IsSecret(v) {
		b.secrets = append(b.secrets, v)
	}
	if v.IsKnown() {
		return
	}
	h := value.HoleOf(v)
	b.origins = b.origins.With(h.Origins)
	b.doubt |= h.May & value.Unknown
	if h.May == value.Unknown {
		b.spoil(p)
	}
}

// spoil records an entry whose key or filter has no value in the plan.
func (b *entries) spoil(p presence) {
	if p == certain {
		b.unknown = true
	}
}

// add records an entry, and reports whether its key was there already.
func (b *entries) add(key, v cty.Value, p presence) (duplicate bool) {
	switch {
	case p == possible || b.keyed && !key.IsKnown():
		b.unsure = append(b.unsure, unsureEntry{key, v, p})
	case !b.keyed:
		b.items = append(b.items, v)
	case b.grouped:
		name := value.Bare(key).AsString()
		b.groups[name] = append(b.groups[name], v)
	default:
		name := value.Bare(key).AsString()
		_, duplicate = b.fields[name]
		b.fields[name] = v
	}
	return duplicate
}

func (b *entries) result() cty.Value {
	if b.unknown {
		return value.Inherit(exactUnknown(b.origins).New(cty.DynamicPseudoType), b.secrets...)
	}
	if len(b.unsure) > 0 {
		return value.Inherit(b.hole().New(cty.DynamicPseudoType), b.secrets...)
	}
	return value.Inherit(b.sure(), b.secrets...)
}

// sure returns the collection of the certain entries.
func (b *entries) sure() cty.Value {
	if !b.keyed {
		return cty.TupleVal(b.items)
	}
	for name, group := range b.groups {
		b.fields[name] = cty.TupleVal(group)
	}
	return cty.ObjectVal(b.fields)
}

// hole returns that of a result with unsure entries. It keeps what is known of them:
//
//	{ for k, v in local.all : k => v if var.enabled[k] } # a key that is there has its value
func (b *entries) hole() value.Hole {
	sure := b.sure()
	ofSure := value.Scan(sure)
	h := value.Hole{May: ofSure.May, Shape: value.ShapeOf(sure), Origins: b.origins.With(ofSure.Origins)}
	hasFields := b.keyed && !b.grouped
	elements := []cty.Value{value.Elem(sure)}
	for _, entry := range b.unsure {
		v := entry.value
		s := value.Scan(v)
		if entry.presence == certain {
			h.May = h.May.With(s.May)
		} else {
			h.May |= h.May.With(s.May)
		}
		if b.grouped {
			group := value.Hole{May: value.Whole | value.Whole.With(s.May), Shape: value.Sequence, Elem: v, Origins: s.Origins}
			v = group.New(cty.DynamicPseudoType)
		}
		elements = append(elements, v)
		h.Origins = h.Origins.With(s.Origins)
		if hasFields && entry.key.IsKnown() {
			name := value.Bare(entry.key).AsString()
			b.fields[name] = value.Join(b.fields[name], v, b.origins)
		}
	}
	h.Elem = value.JoinAll(b.origins, elements...)
	h.May |= b.doubt
	if hasFields {
		h.Fields = b.fields
	}
	return h
}
