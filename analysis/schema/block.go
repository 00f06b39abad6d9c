package schema

import (
	"slices"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"
)

// Fact is what the plan of a new resource holds for an attribute or a block
// type that the configuration leaves out.
type Fact uint8

// The facts. All but Unprobed were seen in real plans.
const (
	Unprobed       Fact = iota // nobody has looked
	Empty                      // null, or no blocks
	Defaulted                  // the constant [Attribute.Default]
	ProviderFills              // known, from the provider's configuration, the environment or other arguments
	Unknown                    // known after apply
	UnknownNotNull             // known after apply, yet `!= null` is known to be true
	Varies                     // known in some plans and unknown in others, or known in part
)

// Nesting says how the objects of a nested block or attribute are collected.
type Nesting uint8

// The nesting modes. Group is like Single, but never null.
const (
	Single Nesting = iota
	Group
	List
	Set
	Map
)

// IsSingle reports whether there is one object, and no collection of them.
func (n Nesting) IsSingle() bool { return n == Single || n == Group }

// Block describes the body of a resource, a provider configuration or a nested block.
type Block struct {
	Attributes  []*Attribute // sorted by name
	Blocks      []*Nested    // sorted by name
	Description string
	Deprecated  bool
	Legacy      bool // it is, or is inside, a type on the old plugin SDK

	once    sync.Once
	implied cty.Type
}

// Attribute describes an argument or a result.
type Attribute struct {
	Name, Description string
	Type              cty.Type // has no optional attributes
	Nested            *Nested  // set if the attribute has attributes of its own

	Required, Optional, Computed, Sensitive, WriteOnly, Deprecated bool

	Unset   Fact
	Default cty.Value // set if Unset is Defaulted

	// Replacement is about any change of the value. If Nested is set, it is about adding
	// or removing an object, and the attributes inside have their own.
	Replacement Replacement
	// BetweenValues is set where Replacement is MayReplace only since setting or unsetting the argument does something else.
	// It is about a change from one value to another, of which neither is null, empty, zero or false.
	BetweenValues Replacement
	Rewrite       Rewrite // of a string, or a collection of strings
	Recomputation Recomputation
}

// Nested describes a block type, or the objects in a nested attribute.
type Nested struct {
	Name     string
	Nesting  Nesting
	Min, Max int  // a Max of 0 is no limit
	Unset    Fact // of a block type: Empty, Unknown, ProviderFills or Unprobed

	// Replacement is about adding or removing a block. InPlace holds only if all that the block sets is
	// InPlace too. That of a nested attribute is on its [Attribute], and covers all that is inside.
	Replacement Replacement

	once sync.Once
	load func() *Block // nil if body is given
	body *Block
}

// Attribute returns the attribute of that name, or nil.
func (b *Block) Attribute(name string) *Attribute {
	i, ok := slices.BinarySearchFunc(b.Attributes, name, func(a *Attribute, name string) int {
		return strings.Compare(a.Name, name)
	})
	if !ok {
		return nil
	}
	return b.Attributes[i]
}

// Block returns the block type of that name, or nil.
func (b *Block) Block(name string) *Nested {
	i, ok := slices.BinarySearchFunc(b.Blocks, name, func(n *Nested, name string) int {
		return strings.Compare(n.Name, name)
	})
	if !ok {
		return nil
	}
	return b.Blocks[i]
}

// Type returns the object type that the block implies.
//
// Equal blocks share one type, so building it is cheap. Walking it is not: the
// WAFv2 types of AWS unfold to tens of thousands of attributes.
func (b *Block) Type() cty.Type {
	b.once.Do(func() {
		types := make(map[string]cty.Type, len(b.Attributes)+len(b.Blocks))
		for _, a := range b.Attributes {
			types[a.Name] = a.Type
		}
		for _, n := range b.Blocks {
			types[n.Name] = n.Type()
		}
		b.implied = cty.Object(types)
	})
	return b.implied
}

// Body returns the schema of each nested object, decoding it on first use.
func (n *Nested) Body() *Block {
	if n.load != nil {
		n.once.Do(func() { n.body = n.load() })
	}
	return n.body
}

// Type returns the type of all the nested objects together.
func (n *Nested) Type() cty.Type { return n.Nesting.Of(n.Body().Type()) }

// Of returns the type that collects objects of one type.
func (n Nesting) Of(object cty.Type) cty.Type {
	switch n {
	case List:
		return cty.List(object)
	case Set:
		return cty.Set(object)
	case Map:
		return cty.Map(object)
	}
	return object
}

// flags lists the attribute's flags in the order of their bits in a pack.
func (a *Attribute) flags() [6]*bool {
	return [...]*bool{&a.Required, &a.Optional, &a.Computed, &a.Sensitive, &a.WriteOnly, &a.Deprecated}
}
