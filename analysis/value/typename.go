package value

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

const (
	// maxTypeName is the length above which an object or a tuple is named without its elements.
	maxTypeName = 60
	// With more parts than these, even the shortest make too long a name, so they need not be spelt.
	maxNamedElements   = maxTypeName / 4
	maxNamedAttributes = maxTypeName / 8
)

// Noun returns the word that users have for a type.
func Noun(t cty.Type) string {
	switch {
	case t.IsPrimitiveType():
		return t.FriendlyName()
	case t.IsListType() || t.IsTupleType():
		return "list"
	case t.IsSetType():
		return "set"
	case t.IsMapType():
		return "map"
	case t.IsObjectType():
		return "object"
	}
	return "value"
}

// TypeName returns a type as a constraint spells it. Long objects and tuples are shortened.
func TypeName(t cty.Type) string {
	var parts []string
	switch {
	case t.IsPrimitiveType():
		return t.FriendlyName()
	case t.IsCollectionType():
		return Noun(t) + "(" + TypeName(t.ElementType()) + ")"
	case t.IsTupleType():
		for _, element := range t.TupleElementTypes()[:min(t.Length(), maxNamedElements)] {
			parts = append(parts, TypeName(element))
		}
		return shortType("tuple", "["+strings.Join(parts, ", ")+"]")
	case t.IsObjectType():
		if len(t.AttributeTypes()) > maxNamedAttributes {
			return "object"
		}
		for _, name := range slices.Sorted(maps.Keys(t.AttributeTypes())) {
			attribute := TypeName(t.AttributeType(name))
			if t.AttributeOptional(name) {
				attribute = "optional(" + attribute + ")"
			}
			parts = append(parts, keyText(name)+" = "+attribute)
		}
		return shortType("object", "{"+strings.Join(parts, ", ")+"}")
	}
	return "any"
}

// shortType returns kind(argument), or kind alone if that would be too long.
func shortType(kind, argument string) string {
	name := kind + "(" + argument + ")"
	if len(name) > maxTypeName {
		return kind
	}
	return name
}

// TypeOf names the type of v. The keys of a secret object are part of its type, so they are left out.
func TypeOf(v cty.Value) string {
	t := v.Type()
	hasParts := !t.IsPrimitiveType() && t != cty.DynamicPseudoType
	if hasParts && Scan(v).Secret() {
		return Noun(t)
	}
	return TypeName(t)
}
