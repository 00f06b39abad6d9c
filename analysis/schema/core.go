package schema

import (
	"strings"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/dialect"
)

// Core is the row of a block that the language itself defines.
type Core struct {
	Name      string
	Labels    []string
	Doc       string
	Dialects  dialect.Set
	Arguments []CoreArgument
	Blocks    []*Core
	// Open says that the block also holds what a provider, a module or the user defines.
	Open bool
	// Escapes says that it may hold an [Escape] block.
	Escapes bool
	// HasSelf says that self exists in the block.
	HasSelf bool
	// Single says that the block around it may hold only one.
	Single bool
	// Required says that the block around it needs one.
	Required bool
	// Final says that an override file can't hold it.
	Final bool
	// Constant says that the arguments which it leaves open can have no reference and no function call.
	Constant bool
	// OneOf lists arguments of which exactly one must be set.
	OneOf []string
	// RefusedArguments and RefusedBlocks are names that the language reserves here, or has only in similar blocks.
	RefusedArguments, RefusedBlocks []string
	// FirstLabel says what its first label names.
	FirstLabel Label
	// Fixed describes the rest of an open block that no provider defines. Each row is named for its
	// label, or has no name and serves any.
	Fixed []*Core

	// Kind is what the block declares, and Mode is that of a resource.
	Kind Kind
	Mode Mode
	// Prefix goes before the labels in the address of what it declares: data.aws_vpc.main.
	// It ends in a colon if that has no value for an expression to read.
	Prefix string
	// Root is the first name of a reference to what it declares, if there can be one.
	// A reference to a managed resource mostly leaves it out.
	Root string
	// TestRoot is like Root, for a reference that only a test can make: output.id, run.setup.
	TestRoot string
}

// Label is what the first label of a block names.
type Label uint8

// What a label may name.
const (
	OtherLabel        Label = iota // a new name, or one of the rows in Fixed
	ResourceTypeLabel              // a type of the block's Mode: resource "aws_vpc"
	ProviderLabel                  // a provider's local name: provider "aws"
	BlockTypeLabel                 // a provider's nested block: dynamic "ingress"
)

// CoreArgument is the row of an argument that the language itself defines.
type CoreArgument struct {
	Name, Type, Doc string
	Dialects        dialect.Set
	Required        bool
	// Static says that the expression is read as written, and not evaluated.
	Static bool
	// Constant says that it can have no reference and no function call.
	Constant bool
	// MustRefer says that it must have a reference, since a constant would check nothing.
	MustRefer bool
	// Final says that an override file can't set it.
	Final bool
	// LaterOpenTofu says that an OpenTofu after 1.11 may accept what Dialects or Constant rule out.
	LaterOpenTofu bool
	// Names says what its references stand for.
	Names Named
	// Addressing says which addresses it holds, if it holds nothing else.
	Addressing Addressing
	// Keywords are the bare words that it may hold: when = destroy.
	Keywords []string
	// MayQuote says that a keyword may be in the quotes of Terraform 0.11.
	MayQuote bool
}

// valueTypes gives the types that [CoreArgument.Type] names exactly.
var valueTypes = map[string]cty.Type{
	"string": cty.String, "bool": cty.Bool, "number": cty.Number, "list(string)": cty.List(cty.String), "map(string)": cty.Map(cty.String),
}

// ValueType returns the type that the argument's value is converted to. It is dynamic where Type is only a description.
func (a *CoreArgument) ValueType() cty.Type {
	if t, ok := valueTypes[a.Type]; ok {
		return t
	}
	return cty.DynamicPseudoType
}

// Addressing says which addresses an argument holds.
type Addressing uint8

// The kinds of addressing.
const (
	NoAddresses   Addressing = iota
	OwnAddresses             // those of the module's own declarations
	DeepAddresses            // also those that lead into a module: module.network.aws_vpc.main
)

// Named is what the references in an argument stand for.
type Named uint8

const (
	// Values are what references mostly stand for. A static argument has none.
	Values Named = iota
	// Dependencies are declarations that must be applied first: depends_on = [aws_vpc.main].
	Dependencies
	// Addresses only point at declarations, and planning reads no value there: to = aws_vpc.main.
	Addresses
	// Providers are provider configurations: provider = aws.west.
	Providers
)

// Kind is what a declaration declares. Each is evaluated as a unit.
type Kind uint8

// The kinds of declaration.
const (
	Other Kind = iota // anything that is not evaluated: actions, and what we don't know
	Variable
	Validation // the validation blocks of a variable
	Local
	Output
	Resource       // managed, data or ephemeral
	Call           // a module call, less its input arguments
	Argument       // one input argument of a module call
	ProviderConfig // a provider block
	Check
	Import
	Moved
	Removed
	Settings // a terraform block
	Run      // a run block of a test
)

// Argument returns the argument with that name, or nil. c may be nil.
func (c *Core) Argument(name string) *CoreArgument {
	if c == nil {
		return nil
	}
	for i := range c.Arguments {
		if c.Arguments[i].Name == name {
			return &c.Arguments[i]
		}
	}
	return nil
}

// Block returns the nested block of that type, or nil. c may be nil.
func (c *Core) Block(name string) *Core {
	if c == nil {
		return nil
	}
	if c.Escapes && name == Escape.Name {
		return Escape
	}
	for _, block := range c.Blocks {
		if block.Name == name {
			return block
		}
	}
	return nil
}

// ArgumentNames lists the block's arguments. c may be nil.
func (c *Core) ArgumentNames() (names []string) {
	if c == nil {
		return nil
	}
	for _, argument := range c.Arguments {
		names = append(names, argument.Name)
	}
	return names
}

// BlockTypes lists the types of the nested blocks. c may be nil.
func (c *Core) BlockTypes() (types []string) {
	if c == nil {
		return nil
	}
	for _, block := range c.Blocks {
		types = append(types, block.Name)
	}
	return types
}

// FixedBody returns the row of Fixed for a block with that first label, or nil. c may be nil.
func (c *Core) FixedBody(label string) *Core {
	if c == nil {
		return nil
	}
	for _, body := range c.Fixed {
		if body.Name == label || body.Name == "" {
			return body
		}
	}
	return nil
}

// FixedNames lists the labels that Fixed has a row for.
func (c *Core) FixedNames() (names []string) {
	for _, body := range c.Fixed {
		names = append(names, body.Name)
	}
	return names
}

// Address returns the address of what the block declares under some names, which are mostly its labels.
func (c *Core) Address(names ...string) string { return c.Prefix + strings.Join(names, ".") }

// Steps returns the length of a reference that starts with the block's Root: 3 for
// data.aws_vpc.main. In a locals block, the name of an argument does for a label.
func (c *Core) Steps() int { return 1 + max(1, len(c.Labels)) }

// Referenced returns the top-level block whose Root is the name root, or nil.
func Referenced(root string) *Core {
	for _, block := range ConfigFile.Blocks {
		if block.Root != "" && block.Root == root {
			return block
		}
	}
	return nil
}

// ReferencedInTests is like [Referenced], and also finds a block by its TestRoot.
func ReferencedInTests(root string) *Core {
	for _, file := range []*Core{ConfigFile, TestFile} {
		for _, block := range file.Blocks {
			if root != "" && (block.Root == root || block.TestRoot == root) {
				return block
			}
		}
	}
	return nil
}
