// Package config reads the files of one directory as a module: its
// declarations, what each refers to, and the order that this implies.
//
// A [Decl] depends only on its own text, and lives as long as its chunk. A
// [Node] puts it in one version of a [Module]. Nothing here is evaluated in a
// scope, and nothing reads the disk.
package config

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
	"hcl-ls/internal/derived"
)

// Kind is what a declaration declares. The row of its block gives it.
type Kind = schema.Kind

// The kinds of declaration, as [schema.Kind] describes them.
const (
	Other      = schema.Other
	Variable   = schema.Variable
	Validation = schema.Validation
	Local      = schema.Local
	Output     = schema.Output
	Resource   = schema.Resource
	Call       = schema.Call
	Argument   = schema.Argument
	Provider   = schema.ProviderConfig
	Check      = schema.Check
	Import     = schema.Import
	Moved      = schema.Moved
	Removed    = schema.Removed
	Settings   = schema.Settings
)

// Decl is one declaration. Its ranges are those of its chunk's tree.
type Decl struct {
	Kind Kind
	// Address is the reference to it, as in var.x or data.aws_vpc.main. Things
	// without one have a colon: output:x, provider:aws.west, module.m:argument.
	// It is empty if the thing has no name.
	Address string
	Name    string
	// Type and Mode are those of a resource.
	Type string
	Mode schema.Mode

	// Block is nil for a local and an argument, which have Attribute.
	Block     *hclsyntax.Block
	Attribute *hclsyntax.Attribute
	// Expr is the value of a local, an argument or an output, or a variable's default.
	Expr             hclsyntax.Expression
	Range, NameRange hcl.Range

	// Count, ForEach and Enabled decide the instances. At most one is set.
	Count, ForEach, Enabled hclsyntax.Expression
	// Source is that of a module call, if it is a plain string.
	Source string
	// ProviderName is the configuration that a resource uses or a provider block declares: aws, aws.west.
	ProviderName string
	// Advisory says that it is in a check block, where failures only warn.
	Advisory bool
	// Var holds the properties of a variable or an output.
	Var *Var

	Refs []Ref
	// Uses are the different things that Refs need.
	Uses []Use
	// Functions are the names of the functions that it calls.
	Functions []string
	// ReadsFiles says that one of them may read a file.
	ReadsFiles bool

	// Broken says that a syntax error hides some of its text.
	Broken bool
	Hash   digest.Hash
	// Notes holds what other packages have made of its text.
	Notes derived.Notes

	// wiring covers its name and what it refers to, but no other text.
	wiring   digest.Hash
	refIndex map[*hclsyntax.ScopeTraversalExpr]int
}

// Repeated reports whether references need an instance key.
func (d *Decl) Repeated() bool { return d.Count != nil || d.ForEach != nil }

// Syntax returns the block or the attribute.
func (d *Decl) Syntax() hclsyntax.Node {
	if d.Block != nil {
		return d.Block
	}
	return d.Attribute
}

// Core returns the language's description of the block, or nil.
func (d *Decl) Core() *schema.Core {
	if d.Block == nil {
		return nil
	}
	return schema.ConfigFile.Block(d.Block.Type)
}

// Title returns the name by which users know the declaration.
func (d *Decl) Title() string {
	switch {
	case d.Kind == Argument:
		return d.Name
	case d.Kind == Validation:
		return "var." + d.Name
	case d.Address == "" && d.Block != nil:
		return d.Block.Type
	}
	return strings.Replace(d.Address, ":", ".", 1)
}

// Nested returns the blocks of one type in the declaration's block, or in its lifecycle block.
func (d *Decl) Nested(blockType string) []*hclsyntax.Block {
	if d.Block == nil {
		return nil
	}
	var found []*hclsyntax.Block
	if attr := d.Block.Body.Attributes[blockType]; attr != nil && syntax.InJSON(attr) {
		found = syntax.JSONBlocks(attr)
	}
	for _, block := range d.Block.Body.Blocks {
		if block.Type == blockType {
			found = append(found, block)
		}
		if block.Type != "lifecycle" {
			continue
		}
		for _, inner := range block.Body.Blocks {
			if inner.Type == blockType {
				found = append(found, inner)
			}
		}
	}
	return found
}

// Lifecycle returns an argument of the declaration's lifecycle block, or nil.
func (d *Decl) Lifecycle(name string) hclsyntax.Expression {
	if blocks := d.Nested("lifecycle"); len(blocks) > 0 {
		return syntax.Argument(blocks[0].Body, name)
	}
	return nil
}
