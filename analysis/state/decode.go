package state

import (
	"bytes"
	"encoding/json"
	"strconv"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"hcl-ls/analysis/value"
)

// maxNumber bounds a number's digits and its binary exponent: a few bytes
// such as 1e999999999 would take minutes to print or hash.
const maxNumber = 4096

// readTree decodes JSON, and keeps numbers as text so that none is rounded.
func readTree(raw json.RawMessage) (tree any, ok bool) {
	d := json.NewDecoder(bytes.NewReader(raw))
	d.UseNumber()
	err := d.Decode(&tree)
	return tree, err == nil
}

// decoder turns JSON into values. cty's own rejects attributes that a provider
// has dropped, and can't read the dynamic values of `show -json`.
type decoder struct {
	// typed says that a dynamic value is {"value": …, "type": …}, as in a state file.
	typed bool
}

// decode returns tree as a value of type t, with the parts in hidden marked as
// sensitive. It returns false if tree does not fit t.
func (d decoder) decode(tree any, t cty.Type, hidden *secrets) (v cty.Value, ok bool) {
	if inner, own, wrapped := d.unwrap(tree, t); wrapped {
		if t == cty.DynamicPseudoType {
			t = own
		}
		// Its type is known now, so nothing further in is wrapped.
		return decoder{}.decode(inner, t, hidden)
	}
	switch tree := tree.(type) {
	case nil:
		v = cty.NullVal(t)
		ok = true
	case []any:
		v, ok = d.sequence(tree, t, hidden)
	case map[string]any:
		v, ok = d.mapping(tree, t, hidden)
	default:
		v, ok = primitive(tree, t)
	}
	if !ok {
		return cty.NilVal, false
	}
	// Neither a primitive nor a set has parts that a path can tell apart.
	isIndivisible := v.Type().IsPrimitiveType() || t.IsSetType()
	if hidden != nil && (hidden.whole || isIndivisible) {
		v = v.Mark(value.Sensitive)
	}
	return v, true
}

// unwrap splits a dynamic value into its content and its own type.
func (d decoder) unwrap(tree any, t cty.Type) (inner any, own cty.Type, ok bool) {
	fields, _ := tree.(map[string]any)
	inner, ok = fields["value"]
	if !d.typed || !ok || len(fields) != 2 {
		return nil, cty.NilType, false
	}
	own, ok = readType(fields["type"])
	if !ok {
		return nil, cty.NilType, false
	}
	// A map may just happen to have these two keys:
	//   tags = { type = "string", value = "x" }
	isLookalike := hasKeys(t) && !hasKeys(own)
	return inner, own, !isLookalike
}

// readType reads a type in the form that cty gives it in JSON, such as ["list","string"].
func readType(tree any) (t cty.Type, ok bool) {
	// cty panics on an optional attribute that the object type doesn't declare.
	defer func() {
		if recover() != nil {
			ok = false
		}
	}()
	raw, err := json.Marshal(tree)
	if err != nil {
		return cty.NilType, false
	}
	t, err = ctyjson.UnmarshalType(raw)
	if err != nil {
		return cty.NilType, false
	}
	return t.WithoutOptionalAttributesDeep(), true
}

func hasKeys(t cty.Type) bool {
	return t.IsObjectType() || t.IsMapType()
}

// primitive converts a JSON scalar to t, which another version of the provider may have changed.
func primitive(tree any, t cty.Type) (cty.Value, bool) {
	var v cty.Value
	switch tree := tree.(type) {
	case bool:
		v = cty.BoolVal(tree)
	case string:
		if t == cty.Number {
			return number(tree)
		}
		v = cty.StringVal(tree)
	case json.Number:
		n, ok := number(string(tree))
		if !ok {
			return cty.NilVal, false
		}
		v = n
	}
	v, err := convert.Convert(v, t)
	return v, err == nil
}

func number(text string) (cty.Value, bool) {
	if len(text) > maxNumber {
		return cty.NilVal, false
	}
	v, err := cty.ParseNumberVal(text)
	if err != nil {
		return cty.NilVal, false
	}
	exponent := v.AsBigFloat().MantExp(nil)
	return v, max(exponent, -exponent) <= maxNumber
}

// sequence is decode for a JSON array.
func (d decoder) sequence(items []any, t cty.Type, hidden *secrets) (cty.Value, bool) {
	collection := t.IsListType() || t.IsSetType()
	tuple := t.IsTupleType() && t.Length() == len(items)
	if !collection && !tuple && t != cty.DynamicPseudoType {
		return cty.NilVal, false
	}
	values := make([]cty.Value, len(items))
	for i, item := range items {
		elementType := cty.DynamicPseudoType
		if collection {
			elementType = t.ElementType()
		} else if tuple {
			elementType = t.TupleElementType(i)
		}
		element, ok := d.decode(item, elementType, hidden.at(strconv.Itoa(i)))
		if !ok {
			return cty.NilVal, false
		}
		values[i] = element
	}
	switch {
	case !collection:
		return cty.TupleVal(values), true
	case len(values) == 0 && t.IsSetType():
		return cty.SetValEmpty(t.ElementType()), true
	case len(values) == 0:
		return cty.ListValEmpty(t.ElementType()), true
	case !cty.CanListVal(values):
		return cty.NilVal, false
	case t.IsSetType():
		return cty.SetVal(values), true
	}
	return cty.ListVal(values), true
}

// mapping is decode for a JSON object.
func (d decoder) mapping(fields map[string]any, t cty.Type, hidden *secrets) (cty.Value, bool) {
	types := map[string]cty.Type{}
	switch {
	case t.IsObjectType():
		types = t.AttributeTypes()
	case t.IsMapType():
		for key := range fields {
			types[key] = t.ElementType()
		}
	case t == cty.DynamicPseudoType:
		for key := range fields {
			types[key] = t
		}
	default:
		return cty.NilVal, false
	}
	values := make(map[string]cty.Value, len(types))
	for key, fieldType := range types {
		field, ok := d.decode(fields[key], fieldType, hidden.at(key))
		if !ok {
			return cty.NilVal, false
		}
		values[key] = field
	}
	switch {
	case !t.IsMapType():
		return cty.ObjectVal(values), true
	case len(values) == 0:
		return cty.MapValEmpty(t.ElementType()), true
	case !cty.CanMapVal(values):
		return cty.NilVal, false
	}
	return cty.MapVal(values), true
}
