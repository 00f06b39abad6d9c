package rename

import (
	"cmp"
	"maps"
	"slices"
)

// shape says where a value may hold the object, which is the object of outputs
// that has the renamed one among its attributes. It is the union of its fields.
//
// Nil stands for null and for an empty collection. Shapes are immutable.
type shape struct {
	// isObject says that the value may be the object itself.
	isObject bool
	// isOther says that it may be a value of any form that does not hold the object.
	isOther bool
	// items are the elements of a list or a tuple.
	items *shape
	// fields are the elements of a mapping under keys that are written out, and entries those under any key.
	fields  map[string]*shape
	entries *shape

	// size counts the parts that hold the object. It is 0 only for other.
	size int
}

// other is the shape of all that does not hold the object.
var other = &shape{isOther: true}

func object() *shape { return shape{isObject: true}.done() }

func list(items *shape) *shape { return shape{items: items}.done() }

func mapping(fields map[string]*shape, entries *shape) *shape {
	return shape{fields: fields, entries: entries}.done()
}

// done returns the finished shape. One that does not hold the object keeps no detail.
func (s shape) done() *shape {
	s.size = 0
	isEmpty := !s.isOther && len(s.fields) == 0
	for _, part := range s.parts() {
		s.size += part.size
		isEmpty = false
	}
	switch {
	case s.isObject || s.size > 0:
		s.size++
		return &s
	case isEmpty:
		return nil
	}
	return other
}

// parts returns the shapes of the elements that are not nil.
func (s *shape) parts() []*shape {
	parts := append(slices.Collect(maps.Values(s.fields)), s.items, s.entries)
	return slices.DeleteFunc(parts, func(part *shape) bool { return part == nil })
}

// holds reports whether the value may be the object, or have it inside.
func (s *shape) holds() bool { return s != nil && s.size > 0 }

// join returns the shape of a value that may have any of some shapes.
func join(shapes ...*shape) *shape {
	var all *shape
	for _, s := range shapes {
		if all == nil || s == nil || s == all {
			all = cmp.Or(all, s)
			continue
		}
		fields := map[string]*shape{}
		maps.Copy(fields, all.fields)
		for key, field := range s.fields {
			fields[key] = join(fields[key], field)
		}
		all = shape{
			isObject: all.isObject || s.isObject,
			isOther:  all.isOther || s.isOther,
			items:    join(all.items, s.items),
			fields:   fields,
			entries:  join(all.entries, s.entries),
		}.done()
	}
	return all
}

// at returns the shape of the element under a key.
func (s *shape) at(key string) *shape {
	if !s.holds() {
		return s
	}
	element := join(s.fields[key], s.entries, s.items)
	if s.isOther || s.isObject {
		return join(element, other)
	}
	return element
}

// element returns the shape of any element. It leaves out the object's own attributes.
func (s *shape) element() *shape {
	if !s.holds() {
		return s
	}
	if s.isOther {
		return join(append(s.parts(), other)...)
	}
	return join(s.parts()...)
}

// splatted returns the shape of what a splat visits: the items of a list, or any other value itself.
func (s *shape) splatted() *shape {
	if !s.holds() {
		return s
	}
	return join(s.withoutItems(), s.items)
}

// flattened returns the shape of the items that flatten returns.
func (s *shape) flattened() *shape {
	if !s.holds() {
		return s
	}
	return join(s.withoutItems(), s.items.flattened())
}

func (s *shape) withoutItems() *shape {
	rest := *s
	rest.items = nil
	return rest.done()
}

// isMixed reports whether the object shares a place in the value with something else.
func (s *shape) isMixed() bool {
	if !s.holds() {
		return false
	}
	return s.isOther || slices.ContainsFunc(s.parts(), (*shape).isMixed)
}
