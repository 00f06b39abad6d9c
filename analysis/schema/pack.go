package schema

import (
	"encoding/binary"
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/internal/lazy"
)

// A pack is the magic, then records, then the offset of the root record in
// four bytes. A record is a run of varints. It refers to other records by their
// offset, 0 for none, and only ever to earlier ones, so even a damaged pack has
// no cycles. Equal records are stored once.
//
//	root      count, provider...
//	provider  source, version, config block, functions, index for each mode
//	index     a string of entries sorted by name: name, block, in four bytes each
//	string    length, bytes
//	block     flags, description, count, attribute..., count, nested...
//	attribute name, description, flags, facts, nested, type, default as JSON, then for RecomputedAfterSome: After, MayAfter
//	nested    name, nesting, min, max, facts, block
//	type      kind, then: element | count, (name, type)... | count, type...
//	facts     one varint: the Fact, Replacement, Rewrite, BetweenValues and RecomputationKind, from the lowest bits
//	functions count, (name, description, result, variadic, count, (name, type)...)...
const (
	magic      = "hcl-ls schemas 1\n"
	offsetSize = 4
	entrySize  = 2 * offsetSize
)

const (
	kindDynamic = iota
	kindString
	kindNumber
	kindBool
	kindList
	kindSet
	kindMap
	kindObject
	kindTuple
)

// The lowest bit of each part of facts.
const (
	replacementBit   = 3
	rewriteBit       = 5
	betweenValuesBit = 9
	recomputationBit = 11
)

const (
	blockDeprecated = 1 << iota
	blockLegacy
)

// Pack returns a bundle of the providers with the facts measured for each,
// and without descriptions. Facts that the providers already have are dropped.
func Pack(providers []*Provider, measured map[*Provider]*Measured) []byte {
	return (&packer{}).pack(providers, measured)
}

// A packer writes a pack. Each of its methods writes a record, and returns its offset.
type packer struct {
	// descriptions says that they are kept, as in the user's cache.
	descriptions bool

	out     []byte
	records map[string]int
	blocks  lazy.Map[packedKey, int]
}

type packedKey struct {
	block    *Block
	measured *Measured
	legacy   bool
}

func (w *packer) pack(providers []*Provider, measured map[*Provider]*Measured) []byte {
	w.out = []byte(magic)
	w.records = map[string]int{}
	root := []int{len(providers)}
	for _, p := range providers {
		root = append(root, w.provider(p, measured[p]))
	}
	at := w.record(root...)
	return binary.LittleEndian.AppendUint32(w.out, uint32(at))
}

func (w *packer) intern(record []byte) int {
	at, ok := w.records[string(record)]
	if !ok {
		at = len(w.out)
		w.records[string(record)] = at
		w.out = append(w.out, record...)
	}
	return at
}

func (w *packer) record(fields ...int) int {
	var record []byte
	for _, f := range fields {
		record = binary.AppendUvarint(record, uint64(f))
	}
	return w.intern(record)
}

func (w *packer) string(s string) int {
	if s == "" {
		return 0
	}
	return w.intern(append(binary.AppendUvarint(nil, uint64(len(s))), s...))
}

func (w *packer) description(s string) int {
	if !w.descriptions {
		return 0
	}
	return w.string(s)
}

func (w *packer) provider(p *Provider, measured *Measured) int {
	const configIsLegacy = false // only a resource type is on an SDK
	fields := []int{w.string(p.Source), w.string(p.Version), w.block(p.Config(), nil, configIsLegacy), w.functions(p.Functions())}
	for mode := range Mode(modes) {
		var index []byte
		for _, typ := range p.Types(mode) {
			b := p.store.resource(mode, typ)
			if b == nil {
				continue
			}
			var m *Measured
			if mode == Managed {
				m = measured.inside(typ)
			}
			// A cached pack gets this flag when it is read, along with the facts.
			legacy := !w.descriptions && b.LooksLegacy()
			if m != nil && m.Legacy != nil {
				legacy = *m.Legacy
			}
			index = binary.LittleEndian.AppendUint32(index, uint32(w.string(typ)))
			index = binary.LittleEndian.AppendUint32(index, uint32(w.block(b, m, legacy)))
		}
		fields = append(fields, w.string(string(index)))
	}
	return w.record(fields...)
}

func (w *packer) block(b *Block, m *Measured, legacy bool) int {
	return w.blocks.Get(packedKey{b, m, legacy}, func() int {
		flags := 0
		if b.Deprecated {
			flags |= blockDeprecated
		}
		if legacy {
			flags |= blockLegacy
		}
		fields := []int{flags, w.description(b.Description), len(b.Attributes)}
		for _, a := range b.Attributes {
			fields = append(fields, w.attribute(a, m.inside(a.Name), legacy))
		}
		fields = append(fields, len(b.Blocks))
		for _, n := range b.Blocks {
			inside := m.inside(n.Name)
			fields = append(fields, w.nested(n, packFacts(inside), inside, legacy))
		}
		return w.record(fields...)
	})
}

func (w *packer) attribute(a *Attribute, m *Measured, legacy bool) int {
	var flags, nested, typ, value int
	for bit, set := range a.flags() {
		if *set {
			flags |= 1 << bit
		}
	}
	if a.Nested != nil {
		nested = w.nested(a.Nested, 0, m, legacy)
	} else {
		typ = w.typ(a.Type)
	}
	if m != nil {
		value = w.string(m.Default)
	}
	fields := []int{w.string(a.Name), w.description(a.Description), flags, packFacts(m), nested, typ, value}
	if m != nil && m.Recomputation.Kind == RecomputedAfterSome {
		fields = append(fields, w.names(m.Recomputation.After), w.names(m.Recomputation.MayAfter))
	}
	return w.record(fields...)
}

// names writes a list of names as one string, with spaces between them.
func (w *packer) names(names []string) int {
	return w.string(strings.Join(names, " "))
}

func packFacts(m *Measured) int {
	if m == nil {
		return 0
	}
	return int(m.Unset) | int(m.Replacement)<<replacementBit | int(m.Rewrite)<<rewriteBit |
		int(m.BetweenValues)<<betweenValuesBit | int(m.Recomputation.Kind)<<recomputationBit
}

func (w *packer) nested(n *Nested, facts int, m *Measured, legacy bool) int {
	return w.record(w.string(n.Name), int(n.Nesting), n.Min, n.Max, facts, w.block(n.Body(), m, legacy))
}

func (w *packer) typ(t cty.Type) int {
	switch {
	case t == cty.String:
		return w.record(kindString)
	case t == cty.Number:
		return w.record(kindNumber)
	case t == cty.Bool:
		return w.record(kindBool)
	case t.IsListType():
		return w.record(kindList, w.typ(t.ElementType()))
	case t.IsSetType():
		return w.record(kindSet, w.typ(t.ElementType()))
	case t.IsMapType():
		return w.record(kindMap, w.typ(t.ElementType()))
	case t.IsObjectType():
		types := t.AttributeTypes()
		fields := []int{kindObject, len(types)}
		for _, name := range slices.Sorted(maps.Keys(types)) {
			fields = append(fields, w.string(name), w.typ(types[name]))
		}
		return w.record(fields...)
	case t.IsTupleType():
		fields := []int{kindTuple, t.Length()}
		for _, element := range t.TupleElementTypes() {
			fields = append(fields, w.typ(element))
		}
		return w.record(fields...)
	}
	return w.record(kindDynamic)
}

func (w *packer) functions(functions []*Function) int {
	fields := []int{len(functions)}
	for _, f := range functions {
		params := f.Params
		variadic := 0
		if f.Variadic != nil {
			params = append(slices.Clip(params), *f.Variadic)
			variadic = 1
		}
		fields = append(fields, w.string(f.Name), w.description(f.Description), w.typ(f.Returns), variadic, len(params))
		for _, p := range params {
			fields = append(fields, w.string(p.Name), w.typ(p.Type))
		}
	}
	return w.record(fields...)
}
