package funcs

import (
	"errors"
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"

	"hcl-ls/analysis/value"
)

// smallValue is the number of elements, at any depth, up to which cty's quadratic search for a common type costs little.
const smallValue = 32

// to makes one of the conversion functions.
func to(t cty.Type) function.Function {
	return define(&function.Spec{
		Params: params{param(cty.DynamicPseudoType, anything)},
		Type:   function.StaticReturnType(t),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			v, err := Convert(args[0], t)
			if err != nil {
				return cty.NilVal, function.NewArgErrorf(0, "cannot convert this %s: %s", args[0].Type().FriendlyName(), err)
			}
			if !args[0].IsKnown() {
				// The plan forgets the element type and the refinements.
				return cty.UnknownVal(t).WithSameMarks(v), nil
			}
			return v, nil
		},
	})
}

// Convert gives the results and errors of [convert.Convert]. That takes
// quadratic time to make a collection of many elements; this takes linear time.
func Convert(v cty.Value, t cty.Type) (cty.Value, error) {
	from := v.Type()
	if t == cty.DynamicPseudoType || from.Equals(t) {
		return v, nil
	}
	if t == cty.String {
		if text, ok := value.IntegerText(v); ok {
			return cty.StringVal(text).WithSameMarks(v), nil
		}
	}
	if spend(v, smallValue) >= 0 {
		return convert.Convert(v, t)
	}
	if from.Equals(t.WithoutOptionalAttributesDeep()) {
		return v, nil
	}
	if out, ok := convertLarge(v, t); ok {
		return out, nil
	}
	// Elements with no type in common: a few of them give the same message.
	if from.IsTupleType() && isListOrSet(t) && t.ElementType() == cty.DynamicPseudoType {
		if few := cty.Tuple(distinctTypes(from.TupleElementTypes())); convert.GetConversionUnsafe(few, t) == nil {
			return cty.NilVal, errors.New(convert.MismatchMessage(few, t))
		}
	}
	return convert.Convert(v, t)
}

func isListOrSet(t cty.Type) bool { return t.IsListType() || t.IsSetType() }

// spend takes one from the budget for each element of v at any depth, and stops below zero.
func spend(v cty.Value, budget int) int {
	v, _ = v.Unmark()
	if !present(v) || !v.CanIterateElements() {
		return budget
	}
	budget -= v.LengthInt()
	if budget < 0 {
		return budget
	}
	for _, elem := range v.Elements() {
		budget = spend(elem, budget)
		if budget < 0 {
			break
		}
	}
	return budget
}

// convertLarge converts a known container. It leaves failures and rare cases to cty.
func convertLarge(v cty.Value, t cty.Type) (out cty.Value, ok bool) {
	v, marks := v.Unmark()
	switch from := v.Type(); {
	case from.IsObjectType() && t.IsObjectType():
		out, ok = toObject(v, t)
	case from.IsTupleType() && isListOrSet(t), from.IsObjectType() && t.IsMapType():
		out, ok = toCollection(v, t)
	case from.IsMapType() && t.IsMapType():
		if !t.HasDynamicTypes() && convert.GetConversionUnsafe(from, t) != nil {
			out, ok = toCollection(v, t)
		}
	}
	if !ok {
		return cty.NilVal, false
	}
	return out.WithMarks(marks), true
}

func toObject(v cty.Value, t cty.Type) (cty.Value, bool) {
	attrs := map[string]cty.Value{}
	for name, want := range t.AttributeTypes() {
		if !v.Type().HasAttribute(name) {
			if !t.AttributeOptional(name) {
				return cty.NilVal, false
			}
			attrs[name] = cty.NullVal(want.WithoutOptionalAttributesDeep())
			continue
		}
		attr, err := Convert(v.GetAttr(name), want)
		if err != nil {
			return cty.NilVal, false
		}
		attrs[name] = bareNull(attr)
	}
	return cty.ObjectVal(attrs), true
}

// bareNull drops the marks of a null, as cty does when it fills an object or a set.
func bareNull(v cty.Value) cty.Value {
	if v.IsNull() {
		return cty.NullVal(v.Type().WithoutOptionalAttributesDeep())
	}
	return v
}

func toCollection(v cty.Value, t cty.Type) (cty.Value, bool) {
	elems := v.AsValueSlice()
	want := t.ElementType()
	if want == cty.DynamicPseudoType {
		types := distinctTypes(typesOf(elems))
		want = Unify(types)
		if want == cty.DynamicPseudoType && len(types) > 1 && !t.IsMapType() {
			return cty.NilVal, false
		}
	}
	elems, ok := convertEach(elems, want)
	if !ok {
		return cty.NilVal, false
	}
	// Where the wanted type has dynamic parts, the elements may still differ.
	isNested := want.IsCollectionType() || want.IsObjectType()
	if t.IsListType() || t.IsMapType() && isNested {
		elems, ok = convertEach(elems, Unify(typesOf(elems)))
		if !ok {
			return cty.NilVal, false
		}
	}
	switch {
	case !cty.CanListVal(elems):
		return cty.NilVal, false
	case t.IsListType():
		return cty.ListVal(elems), true
	case t.IsSetType():
		for i, elem := range elems {
			elems[i] = bareNull(elem)
		}
		return cty.SetVal(elems), true
	}
	byKey := make(map[string]cty.Value, len(elems))
	for key := range v.Elements() {
		byKey[key.AsString()] = elems[len(byKey)]
	}
	return cty.MapVal(byKey), true
}

// convertEach converts elems to t, which may be cty.NilType, and reuses their slice.
func convertEach(elems []cty.Value, t cty.Type) ([]cty.Value, bool) {
	if t == cty.NilType {
		return nil, false
	}
	for i, elem := range elems {
		converted, err := Convert(elem, t)
		if err != nil {
			return nil, false
		}
		elems[i] = converted
	}
	return elems, true
}

// Unify gives the type that [convert.UnifyUnsafe] gives, or cty.NilType. It
// takes linear time on repeated types, and on long tuples and objects.
func Unify(types []cty.Type) cty.Type {
	types = distinctTypes(types)
	if len(types) == 1 {
		return types[0]
	}
	if elements, collection := unevenElements(types); len(elements) > smallValue {
		if element := Unify(elements); element != cty.NilType && element != cty.DynamicPseudoType {
			t := collection(element)
			if !slices.ContainsFunc(types, func(from cty.Type) bool { return convert.GetConversionUnsafe(from, t) == nil }) {
				return t
			}
		}
	}
	t, _ := convert.UnifyUnsafe(types)
	return t
}

// unevenElements gathers the types inside tuples of different lengths, or inside
// objects with different names. Only a collection can stand for those.
func unevenElements(types []cty.Type) (elements []cty.Type, collection func(cty.Type) cty.Type) {
	uneven := false
	for _, t := range types {
		switch first := types[0]; {
		case t.IsTupleType() && first.IsTupleType():
			elements = append(elements, t.TupleElementTypes()...)
			collection = cty.List
			uneven = uneven || t.Length() != first.Length()
		case t.IsObjectType() && first.IsObjectType():
			elements = slices.AppendSeq(elements, maps.Values(t.AttributeTypes()))
			collection = cty.Map
			sameNames := maps.EqualFunc(t.AttributeTypes(), first.AttributeTypes(), func(_, _ cty.Type) bool { return true })
			uneven = uneven || !sameNames
		default:
			return nil, nil
		}
	}
	if !uneven {
		return nil, nil
	}
	return elements, collection
}

func typesOf(values []cty.Value) []cty.Type {
	types := make([]cty.Type, len(values))
	for i, v := range values {
		types[i] = v.Type()
	}
	return types
}

func distinctTypes(types []cty.Type) []cty.Type {
	// The first few are compared directly, since a type's text is slow to make.
	const few = 8
	var kept []cty.Type
	seen := map[string]bool{}
	for _, t := range types {
		if slices.ContainsFunc(kept[:min(few, len(kept))], t.Equals) {
			continue
		}
		if len(kept) >= few {
			text := t.GoString()
			if seen[text] {
				continue
			}
			seen[text] = true
		}
		kept = append(kept, t)
	}
	return kept
}
