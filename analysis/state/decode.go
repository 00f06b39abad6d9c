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

func (d decoder) decode(tree any, t cty.Type, hidden *secrets) (v cty.Value, ok bool) {
	if inner, own, wrapped := d.unwrap(tree, t); wrapped {
		if t == cty.DynamicPseudoType {
			t = own
		}
		return decoder{}.decode(inner, t, hidden)
	}
	switch tree := tree.(type) {
	case nil:
		v, ok = cty.NullVal(t), true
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
	if hidden != nil && (hidden.whole || v.Type().IsPrimitiveType() || t.IsSetType()) {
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
	// A map of tags, say, may well hold type = "string" and a value.
	return inner, own, ok && (hasKeys(own) || !hasKeys(t))
}

func readType(tree any) (t cty.Type, ok bool) {
	// cty panics on an optional attribute that the object type doesn't declare.
	defer func() { ok = recover() == nil && ok }()
	raw, err := json.Marshal(tree)
	if err != nil {
		return cty.NilType, false
	}
	if t, err = ctyjson.UnmarshalType(raw); err != nil {
		return cty.NilType, false
	}
	return t.WithoutOptionalAttributesDeep(), true
}

func hasKeys(t cty.Type) bool {
	return t.IsObjectType() || t.IsMapType()
}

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
		var ok bool
		if v, ok = number(string(tree)); !ok {
			return cty.NilVal, false
		}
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

func (d decoder) sequence(items []any, t cty.Type, hidden *secrets) (cty.Value, bool) {
	collection := t.IsListType() || t.IsSetType()
	tuple := t.IsTupleType() && t.Length() == len(items)
	if !collection && !tuple && t != cty.DynamicPseudoType {
		return cty.NilVal, false
	}
	values := make([]cty.Value, len(items))
	for i, item := range items {
		element := cty.DynamicPseudoType
		if collection {
			element = t.ElementType()
		} else if tuple {
			element = t.TupleElementType(i)
		}
		var ok bool
		if values[i], ok = d.decode(item, element, hidden.at(strconv.Itoa(i))); !ok {
			return cty.NilVal, false
		}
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
	for key, field := range types {
		var ok bool
		if values[key], ok = d.decode(fields[key], field, hidden.at(key)); !ok {
			return cty.NilVal, false
		}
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
