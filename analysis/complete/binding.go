package complete

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/value"
)

// binding is a name that the code around the cursor defines. One element stands for all.
type binding struct {
	name string
	role role
	// collection is what it goes through.
	collection []token
	// value is filled in on first use, unless it is given.
	value cty.Value
}

// role says what a binding takes from its collection.
type role uint8

const (
	loopKey role = iota
	loopElement
	iterator // each, or that of a dynamic block
	counter
	self
	given // a variable of a template, which has its value
)

// roles gives that of a name that a block defines, by the argument that its values come from.
var roles = map[string]role{"for_each": iterator, "count": counter, "": self}

// bindings returns the names that blocks and loops define at the cursor, from the outermost.
func (r *request) bindings() []*binding {
	var all []*binding
	for _, defined := range scope.BlockNames(r.file.Kind, r.around(), r.line.name()) {
		collection := r.blocks[defined.Depth].find(defined.From).value()
		all = append(all, &binding{name: defined.Name, role: roles[defined.From], collection: collection})
	}
	for _, f := range r.frames {
		loops := f.openDirectives()
		if l := loopOf(f.before); l != nil && l.complete {
			loops = append(loops, l)
		}
		for _, l := range loops {
			all = append(all,
				&binding{name: l.key, role: loopKey, collection: l.collection},
				&binding{name: l.element, role: loopElement, collection: l.collection})
		}
	}
	return all
}

// indexOf returns the index of the innermost binding of a name, or -1.
func indexOf(bindings []*binding, name string) int {
	for i, b := range slices.Backward(bindings) {
		if b.name == name {
			return i
		}
	}
	return -1
}

// bound returns the value of the binding at an index. Its collection sees those before it.
func (e *evaluation) bound(bindings []*binding, i int) cty.Value {
	b := bindings[i]
	if b.value == cty.NilVal {
		b.value = e.bind(b, bindings[:i])
	}
	return b.value
}

func (e *evaluation) bind(b *binding, visible []*binding) cty.Value {
	if b.role == self {
		if block := e.bodyAt(1).Provider; block != nil {
			return value.HoleOf(unjudged()).New(block.Type())
		}
		return unjudged()
	}
	collection := e.evaluateText(e.source(b.collection), visible)
	if b.role == counter {
		return cty.ObjectVal(map[string]cty.Value{"index": keyOf(collection, cty.Number)})
	}
	key, element := anyEntry(collection)
	switch b.role {
	case loopKey:
		return key
	case loopElement:
		return element
	}
	return cty.ObjectVal(map[string]cty.Value{"key": key, "value": element})
}
