package scope

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
)

// Role says how to find what a word names.
type Role uint8

// The roles.
const (
	Inert    Role = iota // it names nothing
	Declares             // the name of a declaration, which has that address
	Defines              // a key or an argument, which names itself
	Binds                // a loop variable, in the head of its loop
	Reads                // a step of a traversal
	Leads                // a step before a name, as var in var.x
	Sets                 // the name of a variable where it gets a value, or a key in that value
	Selects              // a provider configuration, which has that address
)

// Class is what kind of thing a word is.
type Class uint8

// The classes.
const (
	Keyword   Class = iota // a block of the language, var and the like, true, false and null
	Type                   // a resource type, a type constraint, a label that is no name
	Struct                 // a nested block of a provider
	Namespace              // a module call or a test's run
	Parameter              // an input variable
	Variable               // any other name
	Property               // an argument, an attribute or a key
	Function
	Number
	String
)

// Word is a name or a literal.
type Word struct {
	// Start and End count from the start of the word's [Part].
	Start, End int
	Name       string
	Class      Class
	Role       Role
	// Address is set for the roles Declares and Selects, in the form of [config.Decl.Address].
	Address string

	// step is the word's place in chain. A word that leads has that of the name.
	step  int
	chain *chain
	// top is the top-level block around it, and loops are the variables in scope.
	top   *hclsyntax.Block
	loops *Binding
}

// InReference reports whether the word is a step of a traversal.
func (w *Word) InReference() bool { return w.Role == Reads || w.Role == Leads }

// SharesReference reports whether other, which may be nil, is a step of the same traversal.
func (w *Word) SharesReference(other *Word) bool { return other != nil && w.chain == other.chain }

// StartsReference reports whether the word is the first step of a reference, as v in v.id.
func (w *Word) StartsReference() bool {
	return w.InReference() && w.chain.base == nil && w.End == w.chain.steps[0].SourceRange().End.Byte
}

// SetsVariable reports whether the word is the name of a variable where that gets a value, and not a key in the value.
func (w *Word) SetsVariable() bool { return w.Role == Sets && len(w.chain.steps) == 1 }

// TopType returns the type of the top-level block around the word, or "".
func (w *Word) TopType() string {
	if w.top == nil {
		return ""
	}
	return w.top.Type
}

// Reference returns the whole reference that the word is a step of, or nil if
// that starts with an expression or is only an address. A loop variable and
// each.value stand for any element of their collection:
//
//	[for r in aws_vpc.all : r.id] # aws_vpc.all[?].id
func (w *Word) Reference() hcl.Traversal {
	if !w.InReference() || w.chain.isAddress {
		return nil
	}
	return w.expand(w.loops, *w.chain, nil)
}

// expand returns the reference for a path into a chain near the word.
func (w *Word) expand(loops *Binding, c chain, path hcl.Traversal) hcl.Traversal {
	steps := c.extended(path)
	if c.base != nil || len(c.steps) == 0 || len(steps) > maxSteps {
		return nil
	}
	if b := loops.lookup(steps.RootName()); b != nil {
		inner, ok := b.element(steps[1:])
		if !ok {
			return nil
		}
		return w.expand(b.around, unroll(b.collection, nil), inner)
	}
	if steps.RootName() != "each" {
		return steps
	}
	forEach := repetitionOf(w.top, "each")
	if address, length := config.Target(steps); address == "each.value" && forEach != nil {
		return w.expand(nil, unroll(forEach.Expr, nil), prepend(anyElement, steps[length:]))
	}
	return steps
}

// locate narrows a range of a text to the name in it, without dot, quotes or brackets.
func locate(text string, start, end int, name string) (int, int) {
	end = max(0, min(end, len(text)))
	start = max(0, min(start, end))
	if i := strings.LastIndex(text[start:end], name); i >= 0 && name != "" {
		return start + i, start + i + len(name)
	}
	return start, end
}
