package rename

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
)

// keywords would be read as something else in the place of a loop's or a template's variable.
var keywords = []string{"true", "false", "null", "for", "in", "if", "else", "endif", "endfor"}

// renameLoopVariable also renames the iterator of a dynamic block.
func (n *renaming) renameLoopVariable(ctx context.Context) error {
	if err := n.checkLoopCapture(ctx); err != nil {
		return err
	}
	dynamic := n.symbols[0].Loop.Dynamic
	return n.eachUse(ctx, func(o scope.Occurrence) error {
		isLabel := dynamic != nil && o.Role == scope.Binds && o.Class == scope.Struct
		switch {
		case !isLabel:
			return n.replace(o.Span())
		case o.File.IsJSON():
			return n.errorAt(o.Span(), "the label is also the type of the blocks; give the block an iterator first")
		}
		n.edits = append(n.edits, nameIterator(o.Scope, dynamic, n.name))
		return nil
	})
}

// checkLoopCapture refuses a name that is bound or read where the variable is in scope:
//
//	[for a in x : [for b in y : a]] # a can't become b
func (n *renaming) checkLoopCapture(ctx context.Context) error {
	if slices.Contains(keywords, n.name) {
		return fmt.Errorf("%s is a keyword", n.name)
	}
	var taken []syntax.Span
	err := n.search().Words(ctx, n.name, func(o scope.Occurrence) {
		isName := o.Role == scope.Binds || o.StartsReference()
		if isName && o.Offset == n.cursor.Offset && o.Loops.Sees(n.symbols[0].Loop) {
			taken = append(taken, o.Span())
		}
	})
	if len(taken) > 0 {
		return n.alreadyUsed(taken[0])
	}
	return err
}

// nameIterator adds an iterator argument to a dynamic block, whose label must stay.
func nameIterator(at scope.Scope, dynamic *hclsyntax.Block, name string) edit.Edit {
	after := dynamic.OpenBraceRange
	if forEach := dynamic.Body.Attributes["for_each"]; forEach != nil {
		after = forEach.SrcRange
	}
	span := at.SpanOf(after)
	indent, _ := edit.IndentAt(span.File, span.Start)
	return edit.AfterLine(span, "\n"+indent+"iterator = "+name)
}
