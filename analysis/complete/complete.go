// Package complete says what may be typed at a cursor, and which call it is in.
//
// The context comes from the tokens of the cursor's chunk and never from its
// tree, so nothing needs to be closed yet. What the blocks and names there mean
// is asked of package scope, as for any other feature.
//
// Only the items that are returned are evaluated, in one module instance.
// No item shows a key or a value of a secret.
package complete

import (
	"context"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/scope"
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
	// Then is what the editor should open once the item is inserted.
	Then FollowUp
	// Fill, unless it is nil, is a further edit: the required arguments, for the empty block whose label the item is.
	Fill *Insertion
}

// FollowUp is help that applies where an item leaves the cursor.
type FollowUp uint8

// The follow-ups.
const (
	NoFollowUp FollowUp = iota
	OpenList
	OpenSignature
)

// Insertion is plain text to put at an offset after the cursor.
type Insertion struct {
	Offset int
	Text   string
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
	// isTerragrunt says that the file is in Terragrunt's language.
	isTerragrunt bool
	// served and headings are filled in on first use.
	served   *config.Module
	headings []scope.Heading
}

// At returns what may be typed at an offset of a file. It fails only if the context ends.
func At(ctx context.Context, snapshot *analysis.Snapshot, file *syntax.File, offset int) (List, error) {
	c := locate(file, offset)
	r := &request{cursor: c, ctx: ctx, snapshot: snapshot, file: file, isTerragrunt: snapshot.IsTerragrunt(file)}
	if c == nil || file.Kind == syntax.Generic && !r.isTerragrunt {
		return List{}, nil
	}
	r.replace(c.start, c.offset)
	switch {
	case len(c.frames) > 0:
		r.expression()
	case len(c.header) > 0:
		r.label()
	default:
		r.bodyNames()
	}
	return r.list(), ctx.Err()
}

// module returns the module that the file serves. It is an empty one if there is none.
func (r *request) module() *config.Module {
	if r.served == nil && !r.isTerragrunt {
		r.served = r.snapshot.ModuleFor(r.file)
	}
	if r.served == nil {
		r.served = r.snapshot.Module(r.file.Dir())
	}
	return r.served
}

// around returns the headings of the blocks around the cursor, from the outermost.
func (r *request) around() []scope.Heading {
	if r.headings == nil {
		for _, block := range r.blocks {
			r.headings = append(r.headings, block.heading())
		}
	}
	return r.headings
}

// subject returns the module whose names are in scope. Where a test's run
// chooses one that is not here, that under test stands in for it.
func (r *request) subject() *config.Module {
	if r.file.Kind != syntax.Test || len(r.blocks) == 0 {
		return r.module()
	}
	if m := scope.Tested(r.snapshot, r.module(), r.around()[0]); m != nil && len(m.Files) > 0 {
		return m
	}
	return r.module()
}

func (r *request) root() *workspace.Root {
	return r.snapshot.ShownRoot(r.module().Dir)
}

func (r *request) dialect() dialect.Dialect { return r.root().Dialect }
