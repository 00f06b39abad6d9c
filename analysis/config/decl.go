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

	// JSON says that it is in HCL's JSON syntax, where nested blocks look like arguments.
	JSON bool
	// Broken says that a syntax error hides some of its text.
	Broken bool
	Hash   digest.Hash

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
	var found []*hclsyntax.Block
	if d.Block == nil {
		return nil
	}
	for _, block := range d.Block.Body.Blocks {
		if block.Type == blockType {
			found = append(found, block)
		}
		for i := 0; block.Type == "lifecycle" && i < len(block.Body.Blocks); i++ {
			if inner := block.Body.Blocks[i]; inner.Type == blockType {
				found = append(found, inner)
			}
		}
	}
	return found
}

// declsOf returns the declarations of a chunk, in order.
func declsOf(chunk *syntax.Chunk) []*Decl {
	return chunk.Derived(func(chunk *syntax.Chunk) any {
		tree := chunk.Tree()
		var decls []*Decl
		for _, attr := range syntax.Attributes(tree.Body) {
			decls = append(decls, &Decl{Kind: Other, Name: attr.Name, Attribute: attr, Range: attr.SrcRange, NameRange: attr.NameRange})
		}
		for _, block := range tree.Body.Blocks {
			decls = append(decls, declare(block)...)
		}
		for _, d := range decls {
			d.JSON = chunk.JSON
			r := d.Range
			end := min(len(chunk.Text), r.End.Byte)
			d.Broken = tree.Problem != nil && (d.Kind != Local || r.Start.Byte <= tree.Damage.End.Byte && tree.Damage.Start.Byte <= end)
			d.finish(digest.Of(chunk.Text[min(end, r.Start.Byte):end]))
		}
		return decls
	}).([]*Decl)
}

func (d *Decl) finish(text digest.Hash) {
	d.Hash = text.Int(int(d.Kind)).Text(d.Address).Bool(d.Broken).Bool(d.JSON).Bool(d.Advisory).Bool(d.Count != nil).Bool(d.ForEach != nil)
	d.collect()
}

// declare returns the declarations of a top-level block.
func declare(block *hclsyntax.Block) []*Decl {
	d := &Decl{Kind: Other, Block: block, Range: block.Range(), NameRange: block.TypeRange}
	if d.Range.End.Byte < d.Range.Start.Byte {
		d.Range.End = block.Body.SrcRange.End
	}
	core := d.Core()
	if core == nil || len(block.Labels) != len(core.Labels) {
		return []*Decl{d}
	}
	if core.Kind == Local {
		return declareLocals(block, core)
	}
	d.Kind = core.Kind
	d.Mode = core.Mode
	if last := len(block.Labels) - 1; last >= 0 {
		d.Name = block.Labels[last]
		d.NameRange = block.LabelRanges[last]
		d.Address = core.Prefix + strings.Join(block.Labels, ".")
	}
	d.readRepetition(core)
	switch d.Kind {
	case Variable:
		return d.declareVariable()
	case Output:
		d.Expr, d.Var = syntax.Argument(block.Body, "value"), readVar(block)
	case Resource:
		d.declareResource()
	case Call:
		return d.declareCall()
	case Provider:
		d.ProviderName = d.Name
		if alias, ok := syntax.String(syntax.Argument(block.Body, "alias")); ok {
			d.ProviderName += "." + alias
		}
		d.Address = core.Prefix + d.ProviderName
	case Check:
		return d.declareCheck()
	}
	return []*Decl{d}
}

// readRepetition sets the one of Count, ForEach and Enabled that decides the instances.
func (d *Decl) readRepetition(core *schema.Core) {
	if core.Argument("for_each") == nil {
		return
	}
	if core.Argument("count") != nil {
		d.Count = syntax.Argument(d.Block.Body, "count")
	}
	if d.Count == nil {
		d.ForEach = syntax.Argument(d.Block.Body, "for_each")
	}
	if lifecycle := d.Nested("lifecycle"); len(lifecycle) > 0 && !d.Repeated() {
		d.Enabled = syntax.Argument(lifecycle[0].Body, "enabled")
	}
}

func declareLocals(block *hclsyntax.Block, core *schema.Core) []*Decl {
	var decls []*Decl
	for _, attr := range syntax.Attributes(block.Body) {
		decls = append(decls, named(Local, core.Prefix+attr.Name, attr))
	}
	for _, stray := range block.Body.Blocks {
		decls = append(decls, &Decl{Kind: Other, Name: "locals", Block: stray, Range: stray.Range(), NameRange: stray.TypeRange})
	}
	return decls
}

func named(kind Kind, address string, attr *hclsyntax.Attribute) *Decl {
	return &Decl{Kind: kind, Address: address, Name: attr.Name, Attribute: attr, Expr: attr.Expr, Range: attr.SrcRange, NameRange: attr.NameRange}
}

// Expression wraps an expression that is in no file, so that it can be evaluated in a module.
func Expression(expr hclsyntax.Expression, text string) *Decl {
	d := named(Local, "", &hclsyntax.Attribute{Expr: expr, SrcRange: expr.Range(), NameRange: expr.Range()})
	d.finish(digest.Of(text))
	return d
}

func (d *Decl) declareVariable() []*Decl {
	d.Expr = syntax.Argument(d.Block.Body, "default")
	d.Var = readVar(d.Block)
	if len(d.Nested("validation")) == 0 {
		return []*Decl{d}
	}
	// Rules may read other variables, and locals that read this one.
	rules := *d
	rules.Kind, rules.Address, rules.Expr = Validation, d.Address+":validation", nil
	return []*Decl{d, &rules}
}

func (d *Decl) declareResource() {
	d.Type = d.Block.Labels[0]
	d.ProviderName, _, _ = strings.Cut(d.Type, "_")
	if name := StaticName(syntax.Argument(d.Block.Body, "provider")); name != "" {
		d.ProviderName = name
	}
}

func (d *Decl) declareCall() []*Decl {
	d.Source, _ = syntax.String(syntax.Argument(d.Block.Body, "source"))
	decls := []*Decl{d}
	for _, attr := range syntax.Attributes(d.Block.Body) {
		if d.Core().Argument(attr.Name) == nil {
			argument := named(Argument, d.Address+":"+attr.Name, attr)
			argument.Count, argument.ForEach = d.Count, d.ForEach
			decls = append(decls, argument)
		}
	}
	return decls
}

func (d *Decl) declareCheck() []*Decl {
	d.Advisory = true
	decls := []*Decl{d}
	for _, block := range d.Nested("data") {
		scoped := declare(block)[0]
		scoped.Advisory = true
		decls = append(decls, scoped)
	}
	return decls
}

// Sources returns the sources of the module calls in a file, the local ones at least. It parses little else.
func Sources(file *syntax.File) []string {
	var sources []string
	for _, chunk := range file.Chunks {
		// An indented block starts no chunk, so look for a local path anywhere.
		if !strings.Contains(chunk.Text, "module") || !strings.Contains(chunk.Text, `".`) {
			continue
		}
		for _, block := range chunk.Tree().Body.Blocks {
			if source, ok := syntax.String(syntax.Argument(block.Body, "source")); ok && block.Type == "module" {
				sources = append(sources, source)
			}
		}
	}
	return sources
}

// Prepare reads the declarations of some chunks ahead of [NewModule].
func Prepare(chunks []syntax.FileChunk) {
	for _, chunk := range chunks {
		declsOf(chunk.Chunk)
	}
}
