// Package complete says what may be typed at a cursor, and which call it is in.
//
// The context comes from the tokens of the cursor's chunk and never from its
// tree, so nothing needs to be closed yet. Only the items that are returned are
// evaluated, in one module instance. No item shows a key or a value of a secret.
package complete

import (
	"context"
	"path/filepath"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/workspace"
)

// Kind is the sort of thing that an item names.
type Kind uint8

// The kinds of item.
const (
	Keyword Kind = iota
	Block
	Argument
	Type
	Namespace // the first name of a reference, such as var
	Variable
	Resource
	Module
	Key
	Function
	File
	Folder
	Snippet
)

// Item is one thing that may be typed.
type Item struct {
	Label string
	Kind  Kind
	// Detail is one short line: the type, and the knowability of a value.
	Detail string
	// Doc is plain text.
	Doc string
	// Value is cty.NilVal if the item has none. It may be a secret: show it with [value.Format].
	Value cty.Value
	// Instance is the address of the module instance that Value is from. A root's is empty.
	Instance   string
	Deprecated bool

	// Text replaces the bytes from the list's Start to its End.
	Text string
	// Snippet, unless it is empty, is a better Text in TextMate's syntax, with
	// tab stops. Its lines are indented from the first, by tabs.
	Snippet string
	// Filter, unless it is empty, is what the text before the cursor is matched with, in place of Label.
	Filter string
}

// List is the items for a cursor, the best first.
type List struct {
	Items []Item
	// Start and End are offsets on the cursor's line, on each side of it.
	Start, End int
	// Incomplete says that other text at the cursor may give items that are not here.
	Incomplete bool
}

// request is one question about a cursor.
type request struct {
	*cursor
	offers
	ctx      context.Context
	snapshot *analysis.Snapshot
	file     *syntax.File
}

// At returns what may be typed at an offset of a file. It fails only if the context ends.
func At(ctx context.Context, snapshot *analysis.Snapshot, file *syntax.File, offset int) (List, error) {
	c := locate(file, offset)
	if c == nil || file.Kind == syntax.Generic {
		return List{}, nil
	}
	r := &request{cursor: c, ctx: ctx, snapshot: snapshot, file: file}
	r.replace(c.start, c.offset)
	switch {
	case len(c.frames) > 0:
		r.expression()
	case len(c.header) > 0:
		r.label()
	default:
		r.names()
	}
	return r.list(), ctx.Err()
}

// module returns the module that the file belongs to. Tests and variable files
// often lie in a directory below it.
func (r *request) module() *config.Module {
	own := r.snapshot.Module(r.file.Dir())
	if r.file.Kind == syntax.Config {
		return own
	}
	for dir, top := own.Dir, r.snapshot.Folder(own.Dir); ; dir = filepath.Dir(dir) {
		if m := r.snapshot.Module(dir); len(m.Files) > 0 {
			return m
		}
		if dir == top || dir == filepath.Dir(dir) {
			return own
		}
	}
}

// subject returns the module whose names are in scope.
func (r *request) subject() *config.Module {
	if r.file.Kind == syntax.Test && len(r.blocks) > 0 {
		return r.tested(r.blocks[0])
	}
	return r.module()
}

// tested returns the module that a run block runs.
func (r *request) tested(run statement) *config.Module {
	if other := run.find("module"); other != nil {
		if m := r.callee(other); m != nil {
			return m
		}
	}
	return r.module()
}

// callee returns the module that a module block refers to, or nil. The block need not parse.
func (r *request) callee(call statement) *config.Module {
	source := call.find("source").literal()
	return r.snapshot.Callee(&config.Node{Decl: &config.Decl{Name: call.label(0), Source: source}, Module: r.module()})
}

func (r *request) root() *workspace.Root {
	return r.snapshot.ShownRoot(r.module().Dir)
}

func (r *request) dialect() dialect.Dialect { return r.root().Dialect }
