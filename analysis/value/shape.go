package value

import "github.com/zclconf/go-cty/cty"

// Shape is what is known of a collection whose type is not.
type Shape uint8

// The shapes.
const (
	AnyShape Shape = iota // a set, no collection, or not known
	Sequence              // a list or tuple
	Mapping               // a map or object
)

// ShapeOf returns the shape of v, by its type or else by its hole.
func ShapeOf(v cty.Value) Shape {
	t := v.Type()
	switch {
	case t.IsListType() || t.IsTupleType():
		return Sequence
	case t.IsMapType() || t.IsObjectType():
		return Mapping
	case t == cty.DynamicPseudoType && !isKnown(v):
		return HoleOf(v).Shape
	}
	return AnyShape
}

// IsListSetOrTuple reports whether t is a list, set or tuple type.
func IsListSetOrTuple(t cty.Type) bool { return t.IsListType() || t.IsSetType() || t.IsTupleType() }
