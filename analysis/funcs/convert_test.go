package funcs

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"hcl-ls/analysis/value"
)

type generator struct{ *rand.Rand }

func pick[T any](g generator, from ...T) T { return from[g.IntN(len(from))] }

// value makes containers that repeat a few elements, so that most have a common type.
func (g generator) value(depth int) cty.Value {
	if depth == 0 {
		return pick(g, cty.StringVal("1"), cty.StringVal("a"), cty.Zero, cty.Zero, cty.True, cty.StringVal("2").Mark(value.Sensitive),
			cty.UnknownVal(cty.String), cty.DynamicVal, cty.NullVal(cty.DynamicPseudoType), cty.NullVal(cty.Number).Mark(value.Sensitive))
	}
	pool := make([]cty.Value, 1+g.IntN(3))
	for i := range pool {
		pool[i] = g.value(pick(g, 0, depth-1, depth-1, depth-1, depth-1, depth-1))
	}
	elems := make([]cty.Value, pick(g, 0, 2, 2, 35/depth))
	attrs := map[string]cty.Value{}
	for i := range elems {
		elems[i] = pick(g, pool...)
		attrs[fmt.Sprint(i)] = elems[i]
	}
	v := pick(g, cty.TupleVal(elems), cty.ObjectVal(attrs))
	if m, err := convert.Convert(v, cty.Map(cty.DynamicPseudoType)); err == nil && g.IntN(3) == 0 {
		v = m
	}
	return pick(g, v, v, v, v, v, v.Mark(value.Sensitive), cty.UnknownVal(v.Type()))
}

// typeFor makes a type that a value of type t has a fair chance to convert to.
func (g generator) typeFor(t cty.Type) cty.Type {
	switch {
	case g.IntN(5) == 0:
		return cty.DynamicPseudoType
	case t.IsTupleType() && t.Length() > 0:
		return pick(g, cty.List, cty.List, cty.Set)(g.typeFor(t.TupleElementType(0)))
	case t.IsMapType():
		return cty.Map(g.typeFor(t.ElementType()))
	case t.IsObjectType() && t.HasAttribute("0"):
		first := g.typeFor(t.AttributeType("0"))
		return pick(g, cty.Map(first), cty.ObjectWithOptionalAttrs(map[string]cty.Type{"0": first, "x": cty.Bool}, []string{"x"}))
	}
	return pick(g, cty.String, cty.String, cty.Number, cty.DynamicPseudoType)
}

// attempt turns a panic into an error: cty has some, for mixes of untyped values.
func attempt(conversion func(cty.Value, cty.Type) (cty.Value, error), v cty.Value, t cty.Type) (out cty.Value, err error) {
	defer func() {
		if recover() != nil {
			err = errUnusable
		}
	}()
	return conversion(v, t)
}

func TestConvertAgreesWithCty(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(1, 2))}
	large := 0
	for range 3000 {
		v := g.value(pick(g, 1, 2, 2, 2, 3))
		to := g.typeFor(v.Type())
		want, wantErr := attempt(convert.Convert, v, to)
		got, err := attempt(Convert, v, to)
		// cty's message names whichever bad attribute it meets first, in no fixed order.
		toFlat := to.IsCollectionType() && !to.ElementType().IsObjectType() && !to.ElementType().IsCollectionType()
		ordered := v.Type().IsTupleType() && toFlat
		sameText := !ordered || fmt.Sprint(err) == fmt.Sprint(wantErr)
		sameOutcome := (err == nil) == (wantErr == nil) && sameText
		if !sameOutcome || err == nil && !got.RawEquals(want) {
			t.Fatalf("%.700s to %#v\n got %.700s, %v\nwant %.700s, %v", v.GoString(), to, got.GoString(), err, want.GoString(), wantErr)
		}
		if err == nil && spend(v, smallValue) < 0 {
			large++
		}
	}
	if large < 300 {
		t.Errorf("only %d large values converted", large)
	}
}

func TestUnifyAgreesWithCty(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(3, 4))}
	for range 3000 {
		depth := 1 + g.IntN(2)
		a := g.value(depth).Type()
		b := g.value(depth).Type()
		types := []cty.Type{a, b, a}
		want, _ := convert.UnifyUnsafe(types)
		if got := Unify(types); !got.Equals(want) {
			t.Fatalf("%#v\n got %#v\nwant %#v", types, got, want)
		}
	}
}
