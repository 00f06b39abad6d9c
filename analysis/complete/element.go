package complete

import (
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/value"
)

// keyOf returns an unknown of a type, that the plan knows if it knows v itself.
func keyOf(v cty.Value, t cty.Type) cty.Value {
	if value.IsUnknown(v) {
		return partOf(v, cty.NilVal, t)
	}
	return partOf(v, value.Hole{May: value.Whole}.New(t), t)
}

// partOf returns what is taken from v, given what that is when the plan knows v.
// part is cty.NilVal if v is empty or null, or if the plan never knows it.
func partOf(v, part cty.Value, t cty.Type) cty.Value {
	if part != cty.NilVal && t == cty.DynamicPseudoType {
		t = part.Type()
	}
	switch {
	case value.MayBeUnknown(v):
		part = value.OrUnknown(part, t, value.HoleOf(v).Origins)
	case part == cty.NilVal:
		part = value.From(value.Origin{Reason: value.NoInstance, Address: "the collection"}).New(t)
	}
	return value.Inherit(part, v)
}

// anyEntry returns a key and an element that stand for any of a collection's.
func anyEntry(collection cty.Value) (key, element cty.Value) {
	t := collection.Type()
	elementType := cty.DynamicPseudoType
	if t.IsCollectionType() {
		elementType = t.ElementType()
	}
	element = partOf(collection, value.Elem(collection), elementType)
	switch {
	case value.ShapeOf(collection) == value.Sequence && !t.IsSetType():
		return keyOf(collection, cty.Number), element
	case value.ShapeOf(collection) == value.Mapping:
		return keyOf(collection, cty.String), element
	case t.IsSetType():
		return element, element
	}
	// It may be a set, whose keys are its elements.
	return value.Join(keyOf(collection, cty.DynamicPseudoType), element, nil), element
}

// entriesOf returns the keys that a value has or may have, with their values. A secret has none.
func entriesOf(v cty.Value) map[string]cty.Value {
	if value.IsSecret(v) {
		return nil
	}
	entries := map[string]cty.Value{}
	if t := v.Type(); t.IsObjectType() && !value.IsContainer(v) {
		for name, attribute := range t.AttributeTypes() {
			entries[name] = partOf(v, value.At(v, name), attribute)
		}
	}
	if h := value.HoleOf(v); h != nil && !v.IsKnown() {
		for _, name := range h.Keys {
			entries[name] = partOf(v, value.At(v, name), cty.String)
		}
	}
	for name, element := range value.Fields(v) {
		entries[name] = partOf(v, element, element.Type())
	}
	return entries
}

// plainString returns the text of a known string that is no secret. v may be cty.NilVal.
func plainString(v cty.Value) (string, bool) {
	if v == cty.NilVal || v.Type() != cty.String {
		return "", false
	}
	if !v.IsKnown() || v.IsNull() || value.IsSecret(v) {
		return "", false
	}
	return value.Bare(v).AsString(), true
}
