package schema

import (
	"sort"
	"strings"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"hcl-ls/internal/lazy"
)

// An unpacker decodes the records of a pack. Damage makes it return empty or
// wrong parts, but never panic or loop: a checksum, not the format, detects it.
type unpacker struct {
	data   string
	blocks lazy.Map[int, *Block]
	types  lazy.Map[int, cty.Type]
}

// unpack returns the providers in a pack, or nil if data is not a pack.
func unpack(data string) []*Provider {
	if !strings.HasPrefix(data, magic) {
		return nil
	}
	end := len(data) - offsetSize
	u := &unpacker{data: data[:end]}
	root := u.record(offset(data[end:]))
	var providers []*Provider
	for range root.count() {
		r := u.record(root.ref())
		p := &Provider{Source: r.string(), Version: r.string()}
		s := &packStore{unpacker: u, configAt: r.ref(), functionsAt: r.ref()}
		for mode := range s.indexes {
			s.indexes[mode] = r.string()
		}
		p.store = s
		providers = append(providers, p)
	}
	return providers
}

// offset reads the four bytes at the start of s, the lowest first.
func offset(s string) int {
	return int(s[0]) | int(s[1])<<8 | int(s[2])<<16 | int(s[3])<<24
}

// A reader reads the fields of one record. Past the end of the pack they are all 0.
type reader struct {
	*unpacker
	start int
	rest  string
}

func (u *unpacker) record(at int) reader {
	if at <= 0 || at > len(u.data) {
		return reader{unpacker: u}
	}
	return reader{u, at, u.data[at:]}
}

func (u *unpacker) stringAt(at int) string {
	r := u.record(at)
	n := r.count()
	return r.rest[:n]
}

// int reads a varint of at most 31 bits.
func (r *reader) int() int {
	var n uint32
	for shift := 0; shift < 32 && r.rest != ""; shift += 7 {
		b := r.rest[0]
		r.rest = r.rest[1:]
		n |= uint32(b&0x7f) << shift
		if b < 0x80 {
			return int(n & (1<<31 - 1))
		}
	}
	return 0
}

// below reads a number, and returns 0 in place of one that is out of range.
func (r *reader) below(limit int) int {
	n := r.int()
	if n < limit {
		return n
	}
	return 0
}

// count reads a number of items, which can't be more than the bytes that are left.
func (r *reader) count() int {
	n := r.int()
	if n <= len(r.rest) {
		return n
	}
	return 0
}

func (r *reader) ref() int       { return r.below(r.start) }
func (r *reader) string() string { return r.stringAt(r.ref()) }
func (r *reader) typ() cty.Type  { return r.typeAt(r.ref()) }

// facts returns an attribute with nothing but the facts that the next varint holds.
func (r *reader) facts() Attribute {
	n := r.int()
	part := func(from, to int) int { return n % (1 << to) >> from }
	return Attribute{
		Unset:         Fact(part(0, replacementBit)),
		Replacement:   Replacement(part(replacementBit, rewriteBit)),
		Rewrite:       Rewrite(part(rewriteBit, betweenValuesBit)),
		BetweenValues: Replacement(part(betweenValuesBit, recomputationBit)),
		Recomputation: Recomputation{Kind: RecomputationKind(n >> recomputationBit)},
	}
}

func (u *unpacker) block(at int) *Block {
	return u.blocks.Get(at, func() *Block {
		r := u.record(at)
		flags := r.int()
		b := &Block{Description: r.string(), Deprecated: flags&blockDeprecated != 0, Legacy: flags&blockLegacy != 0}
		attributes := make([]Attribute, r.count())
		b.Attributes = make([]*Attribute, len(attributes))
		for i := range attributes {
			attributes[i] = u.attribute(r.ref())
			b.Attributes[i] = &attributes[i]
		}
		b.Blocks = make([]*Nested, r.count())
		for i := range b.Blocks {
			b.Blocks[i] = u.nested(r.ref())
		}
		return b
	})
}

func (u *unpacker) attribute(at int) Attribute {
	r := u.record(at)
	name := r.string()
	description := r.string()
	flags := r.int()
	a := r.facts()
	a.Name = name
	a.Description = description
	for bit, set := range a.flags() {
		*set = flags&(1<<bit) != 0
	}
	nested := r.ref()
	a.Type = r.typ()
	if nested != 0 {
		a.Nested = u.nested(nested)
		a.Type = a.Nested.Type()
	}
	defaultAt := r.ref()
	if a.Unset == Defaulted {
		a.Unset, a.Default = decodeDefault(u.stringAt(defaultAt), a.Type)
	}
	if a.Recomputation.Kind == RecomputedAfterSome {
		a.Recomputation.After = strings.Fields(r.string())
		a.Recomputation.MayAfter = strings.Fields(r.string())
	}
	return a
}

func decodeDefault(text string, t cty.Type) (fact Fact, v cty.Value) {
	defer func() {
		// cty panics on a collection of mixed types.
		if recover() != nil {
			fact = Unprobed
			v = cty.NilVal
		}
	}()
	v, err := ctyjson.Unmarshal([]byte(text), t)
	if err != nil {
		return Unprobed, cty.NilVal
	}
	return Defaulted, v
}

func (u *unpacker) nested(at int) *Nested {
	r := u.record(at)
	n := &Nested{Name: r.string(), Nesting: Nesting(r.below(int(Map) + 1)), Min: r.int(), Max: r.int()}
	facts := r.facts()
	n.Unset = facts.Unset
	n.Replacement = facts.Replacement
	body := r.ref()
	n.load = func() *Block { return u.block(body) }
	return n
}

func (u *unpacker) typeAt(at int) cty.Type {
	r := u.record(at)
	kind := r.int()
	switch kind {
	case kindDynamic:
		return cty.DynamicPseudoType
	case kindString:
		return cty.String
	case kindNumber:
		return cty.Number
	case kindBool:
		return cty.Bool
	default:
		return u.types.Get(at, func() cty.Type { return r.compound(kind) })
	}
}

func (r *reader) compound(kind int) cty.Type {
	switch kind {
	case kindList:
		return cty.List(r.typ())
	case kindSet:
		return cty.Set(r.typ())
	case kindMap:
		return cty.Map(r.typ())
	case kindObject:
		types := map[string]cty.Type{}
		for range r.count() {
			name := r.string()
			types[name] = r.typ()
		}
		return cty.Object(types)
	case kindTuple:
		types := make([]cty.Type, r.count())
		for i := range types {
			types[i] = r.typ()
		}
		return cty.Tuple(types)
	}
	return cty.DynamicPseudoType
}

// A packStore is one provider in a pack.
type packStore struct {
	*unpacker
	configAt, functionsAt int
	indexes               [modes]string
}

func (s *packStore) name(m Mode, i int) string {
	return s.stringAt(offset(s.indexes[m][i*entrySize:]))
}

func (s *packStore) types(m Mode) []string {
	names := make([]string, len(s.indexes[m])/entrySize)
	for i := range names {
		names[i] = s.name(m, i)
	}
	return names
}

func (s *packStore) resource(m Mode, typ string) *Block {
	i, ok := sort.Find(len(s.indexes[m])/entrySize, func(i int) int { return strings.Compare(typ, s.name(m, i)) })
	if !ok {
		return nil
	}
	return s.block(offset(s.indexes[m][i*entrySize+offsetSize:]))
}

func (s *packStore) config() *Block { return s.block(s.configAt) }

func (s *packStore) functions() []*Function {
	r := s.record(s.functionsAt)
	var functions []*Function
	for range r.count() {
		f := &Function{Name: r.string(), Description: r.string(), Returns: r.typ()}
		variadic := r.int() != 0
		for range r.count() {
			f.Params = append(f.Params, Param{r.string(), r.typ()})
		}
		if last := len(f.Params) - 1; variadic && last >= 0 {
			f.Variadic = &f.Params[last]
			f.Params = f.Params[:last:last]
		}
		functions = append(functions, f)
	}
	return functions
}
