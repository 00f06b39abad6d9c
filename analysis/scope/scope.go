// Package scope says what a name means at a place: where it is declared, where it is used,
// what describes it, and whether it is secret.
//
// A [Resolver] serves one request, and is not safe for concurrent use. It answers these questions:
//
//   - Which name is at a cursor, and in which [Scope]? [Resolver.At]
//   - Where is that declared? [Resolver.Symbols], and [Resolver.Nearest]
//   - Where else is it named? [Resolver.Search]
//   - Which module does a call, a test or a variable file mean? [Resolver.Callee], [Resolver.ModuleOf], [Resolver.Receivers]
//   - Who calls a module? [Resolver.CallsOf]
//   - Which files does a call read, and which calls render a template? [Resolver.FileReads], [Resolver.RenderingsOf]
//
// These need no resolver. Those that take a [Heading] also serve text that does not parse:
//
//   - What describes this argument or block? [Describe], [DescribeIn], [DescribeRead]
//   - What describes this function? [FunctionIn]
//   - What may this block hold? [BodyIn]
//   - Which names exist here? [BlockNames], [VisibleIn], [Tested]
//   - Which expressions are secret, and which lines may be quoted? [Secrets], [SecretsIn], [Quoter]
//
// Each [Part] of a file is scanned once into words, which depend on its text
// alone. A search resolves each candidate as a cursor there would, so
// definitions and uses agree. The resolver follows the text and evaluates
// nothing, so it also works where a module has no instance. Its work for one
// word is bounded, so it may miss a use through a very long detour.
package scope

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/syntax"
)

// Target is where something is declared.
type Target struct {
	// Name lies within Whole.
	Name, Whole syntax.Span
}

// Scope is where an expression stands, which decides what its names mean.
type Scope struct {
	File *syntax.File
	// Offset is that of the part, from which the ranges of its tree count.
	Offset int
	// Module is nil in a template, and in a file that serves no module.
	Module *config.Module
	// Top is the top-level block around the place, or nil.
	Top   *hclsyntax.Block
	Loops *Binding

	// node, if set, places the ranges: with overrides they lie in several files.
	node *config.Node
}

// Of returns the scope of a declaration.
func Of(n *config.Node) Scope {
	at := Scope{File: n.File, Offset: n.Offset, node: n, Module: n.Module, Top: n.Block}
	if n.Parent != nil {
		at.Top = n.Parent.Block
	}
	return at
}

// TopOf returns the scope at the top of a file.
func (r *Resolver) TopOf(file *syntax.File) Scope {
	at := Scope{File: file}
	switch file.Kind {
	case syntax.Config:
		at.Module = r.snapshot.Module(file.Dir())
	case syntax.Variables, syntax.Test:
		at.Module = r.snapshot.ModuleFor(file)
	case syntax.Generic:
		at.Module = config.NewModule(file.Dir(), []*syntax.File{file}, dialect.Terraform)
	}
	return at
}

// Blocks returns the scope of each top-level block in the scope's file.
func (at Scope) Blocks() []Scope {
	var blocks []Scope
	for _, chunk := range at.File.Chunks {
		for _, block := range chunk.Tree().Body.Blocks {
			blocks = append(blocks, at.in(chunk.Offset, block, nil))
		}
	}
	return blocks
}

// in returns a scope in the part of the same file that starts at offset.
func (at Scope) in(offset int, top *hclsyntax.Block, loops *Binding) Scope {
	return Scope{File: at.File, Offset: offset, Module: at.Module, Top: top, Loops: loops}
}

// SpanOf returns the place of a range of the tree that the scope lies in.
func (at Scope) SpanOf(r hcl.Range) syntax.Span {
	if at.node != nil {
		return at.node.Span(r)
	}
	return at.span(r.Start.Byte, r.End.Byte)
}

func (at Scope) span(start, end int) syntax.Span {
	return at.File.Span(at.Offset+start, at.Offset+end)
}

// NameIn returns the place of a name that lies in the range r, without its dot, quotes or brackets.
func (at Scope) NameIn(r hcl.Range, name string) syntax.Span {
	span := at.SpanOf(r)
	return span.File.Span(locate(span.File.Text, span.Start, span.End, name))
}

// Target returns the declaration of a name that lies in the range r.
func (at Scope) Target(name string, r, whole hcl.Range) Target {
	t := Target{Name: at.NameIn(r, name).Written(), Whole: at.SpanOf(whole).Written()}
	if t.Whole.File != t.Name.File || !t.Whole.Holds(t.Name.Start) || !t.Whole.Holds(t.Name.End) {
		t.Whole = t.Name
	}
	return t
}

// Occurrence is a word in its scope.
type Occurrence struct {
	Scope
	*Word
}

// Span returns the place of the word.
func (o Occurrence) Span() syntax.Span { return o.span(o.Start, o.End) }

// At returns the name that a cursor touches.
func (r *Resolver) At(file *syntax.File, offset int) (Occurrence, bool) {
	part, ok := PartAt(file, offset)
	if !ok {
		return Occurrence{}, false
	}
	w := part.WordAt(offset)
	if w == nil || w.Role == Inert {
		return Occurrence{}, false
	}
	return Occurrence{r.TopOf(file).in(part.Start, w.top, w.loops), w}, true
}

// NameAt is like At, but goes on from a word that leads to its name: from var to x in var.x.
func (r *Resolver) NameAt(file *syntax.File, offset int) (Occurrence, bool) {
	o, ok := r.At(file, offset)
	if !ok || o.Role != Leads {
		return o, ok
	}
	return r.At(file, o.Offset+o.chain.steps[o.step].SourceRange().End.Byte-1)
}
