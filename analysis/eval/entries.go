package eval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/value"
)

// entries builds a tuple or an object, some of whose entries the editor may not see.
type entries struct {
	keyed, group bool
	items        []cty.Value
	fields       map[string]cty.Value
	groups       map[string][]cty.Value
	// unsure holds the values that may be absent, or whose keys we can't see.
	unsure []unsureEntry
	// doubt is Unknown if a key or a filter may be unknown in the plan, and
	// unknown says that one certainly is.
	doubt   value.May
	unknown bool
	origins value.Origins
	marked  []cty.Value
}

type unsureEntry struct {
	key, value cty.Value
	optional   bool
}

// note records a key or a filter, whose marks go to the result.
func (b *entries) note(v cty.Value, reached bool) {
	if value.IsSecret(v) {
		b.marked = append(b.marked, v)
	}
	if v.IsKnown() {
		return
	}
	h := value.HoleOf(v)
	b.origins, b.doubt = b.origins.With(h.Origins), b.doubt|h.May&value.Unknown
	b.unknown = b.unknown || reached && h.May == value.Unknown
}

// add records an entry. It returns false if the key was there already.
func (b *entries) add(key, v cty.Value, optional bool) bool {
	switch {
	case optional || b.keyed && !key.IsKnown():
		b.unsure = append(b.unsure, unsureEntry{key, v, optional})
	case !b.keyed:
		b.items = append(b.items, v)
	case b.group:
		name := value.Bare(key).AsString()
		b.groups[name] = append(b.groups[name], v)
	default:
		name := value.Bare(key).AsString()
		_, duplicate := b.fields[name]
		b.fields[name] = v
		return !duplicate
	}
	return true
}

func (b *entries) result() cty.Value {
	for name, group := range b.groups {
		b.fields[name] = cty.TupleVal(group)
	}
	sure := cty.TupleVal(b.items)
	if b.keyed {
		sure = cty.ObjectVal(b.fields)
	}
	switch {
	case b.unknown:
		return value.Inherit(value.Hole{May: value.Unknown, Exact: true, Origins: b.origins}.New(cty.DynamicPseudoType), b.marked...)
	case len(b.unsure) == 0:
		return value.Inherit(sure, b.marked...)
	}
	s := value.Scan(sure)
	h := value.Hole{May: s.May, Shape: value.ShapeOf(sure), Origins: b.origins.With(s.Origins)}
	elements := []cty.Value{value.Elem(sure)}
	for _, entry := range b.unsure {
		v, s := entry.value, value.Scan(entry.value)
		if with := h.May.With(s.May); entry.optional {
			h.May |= with
		} else {
			h.May = with
		}
		if b.group {
			v = value.Hole{May: value.Whole | value.Whole.With(s.May), Shape: value.Sequence, Elem: v, Origins: s.Origins}.New(cty.DynamicPseudoType)
		}
		elements, h.Origins = append(elements, v), h.Origins.With(s.Origins)
		if b.keyed && !b.group && entry.key.IsKnown() {
			name := value.Bare(entry.key).AsString()
			b.fields[name] = value.Join(b.fields[name], v, b.origins)
		}
	}
	h.Elem = value.JoinAll(b.origins, elements...)
	if h.May |= b.doubt; b.keyed && !b.group {
		h.Fields = b.fields
	}
	return value.Inherit(h.New(cty.DynamicPseudoType), b.marked...)
}

// key converts the value of x to the key of an object.
func (e *Evaluator) key(x hclsyntax.Expression) (cty.Value, bool) {
	key := e.Value(x)
	if key.IsNull() {
		e.fail(problem.InvalidExpression, x.Range(), "This key is null.")
		return key, false
	}
	if value.IsUnknown(key) {
		return key, true
	}
	e.riskUnless(key, cty.String)
	converted, err := Convert(key, cty.String)
	if err != nil {
		e.Mismatch(x.Range(), key, cty.String, "This key", err)
	}
	return converted, err == nil
}

func (e *Evaluator) object(x *hclsyntax.ObjectConsExpr) cty.Value {
	b := entries{keyed: true, fields: make(map[string]cty.Value, len(x.Items))}
	failed := false
	for _, item := range x.Items {
		n := len(e.Problems)
		key, ok := e.key(item.KeyExpr)
		ok = ok && !e.Failed(n)
		v := e.Value(item.ValueExpr)
		if failed = failed || !ok; !ok {
			continue
		}
		b.note(key, true)
		// A later key replaces an earlier one, and we may not see which are equal.
		if !key.IsKnown() {
			for name, earlier := range b.fields {
				b.fields[name] = value.Join(earlier, v, b.origins)
			}
		}
		for i := range b.unsure {
			b.unsure[i].optional = true
		}
		b.add(key, v, false)
	}
	if failed {
		return value.Blank(cty.DynamicPseudoType)
	}
	if b.unknown {
		// hcl drops the marks of the keys here.
		b.marked = nil
	}
	return b.result()
}

func (e *Evaluator) objectKey(x *hclsyntax.ObjectConsKeyExpr) cty.Value {
	if !x.ForceNonLiteral {
		if traversal, ok := x.Wrapped.(*hclsyntax.ScopeTraversalExpr); ok && len(traversal.Traversal) > 1 {
			return e.fail(problem.InvalidExpression, x.Range(), "This key is ambiguous. Put it in parentheses if it is a reference, or in quotes if it is a name.")
		}
		if name := hcl.ExprAsKeyword(x.Wrapped); name != "" {
			return cty.StringVal(name)
		}
	}
	return e.Value(x.Wrapped)
}
