package ide

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/format"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
	"hcl-ls/internal/derived"
)

var formattedChunks derived.Cache[syntax.Chunk, string]

// Format returns the edits that lay out the lines that a span touches. There
// are none for a file that is broken, over a limit, JSON, or a template.
func Format(within syntax.Span) []edit.Edit {
	file := within.File
	if file.IsJSON() || file.Broken() {
		return nil
	}
	var edits []edit.Edit
	for _, paragraph := range edit.Paragraphs(file) {
		if paragraph.Overlaps(within) {
			edits = append(edits, edit.Between(paragraph, formatted(paragraph))...)
		}
	}
	within = widen(within, edits)
	return slices.DeleteFunc(edits, func(e edit.Edit) bool { return !e.At.Overlaps(within) })
}

// formatted returns the text of a paragraph, laid out. It remembers that of one chunk.
func formatted(paragraph syntax.Span) string {
	chunk, _ := paragraph.File.ChunkAt(paragraph.Start)
	if len(chunk.Text) != len(paragraph.Text()) {
		return layOut(paragraph)
	}
	return formattedChunks.Get(chunk.Chunk, chunk.Hash.Int(int(paragraph.File.Kind)), func() string {
		if paragraph.File.Kind == syntax.Generic {
			return layOut(paragraph)
		}
		return string(format.ParsedTerraform([]byte(chunk.Text), chunk.Tree().Body))
	})
}

func layOut(paragraph syntax.Span) string {
	style := format.Terraform
	if paragraph.File.Kind == syntax.Generic {
		style = format.Generic
	}
	text, err := style([]byte(paragraph.Text()))
	if err != nil {
		return paragraph.Text()
	}
	return string(text)
}

// widen extends a span to whole lines. It also takes in an argument at either
// end in which more than blanks change: half of such a rewrite would not parse.
func widen(span syntax.Span, edits []edit.Edit) syntax.Span {
	file := span.File
	lineAt := func(offset int) syntax.Span { return file.Line(file.Position(offset, syntax.Bytes).Line) }
	// A selection of whole lines ends at the start of the next.
	if span.End > span.Start && span.End < len(file.Text) && lineAt(span.End).Start == span.End {
		span.End--
	}
	span = file.Span(lineAt(span.Start).Start, max(span.End, lineAt(span.End).End))
	if len(edits) == 0 {
		return span
	}
	for _, offset := range []int{span.Start, span.End} {
		if argument, ok := argumentAt(file, offset); ok && rewrites(edits, argument) {
			span = file.Span(min(span.Start, argument.Start), max(span.End, argument.End))
		}
	}
	return span
}

// argumentAt returns the whole of the argument around an offset.
func argumentAt(file *syntax.File, offset int) (syntax.Span, bool) {
	part, ok := scope.PartAt(file, offset)
	if !ok {
		return syntax.Span{}, false
	}
	for _, node := range pathAt(part, offset) {
		if attr, ok := node.(*hclsyntax.Attribute); ok {
			return file.Span(part.Start+attr.SrcRange.Start.Byte, part.Start+attr.SrcRange.End.Byte), true
		}
	}
	return syntax.Span{}, false
}

// rewrites reports whether some edits change more than blanks in a span, as from "${var.x}" to var.x.
func rewrites(edits []edit.Edit, span syntax.Span) bool {
	return slices.ContainsFunc(edits, func(e edit.Edit) bool {
		return e.At.Overlaps(span) && strings.Trim(e.At.Text()+e.Text, " \t") != ""
	})
}
