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

var chunkEdits derived.Cache[syntax.Chunk, []format.Edit]

// Format returns the edits that lay out the lines that a span touches. There
// are none for a file that is broken, over a limit, JSON, or a template.
func Format(within syntax.Span) []edit.Edit {
	file := within.File
	if file.IsJSON() || file.Broken() {
		return nil
	}
	var edits []edit.Edit
	for chunks := file.Chunks; len(chunks) > 0; {
		// Alignment may run from one block into the next, but not across a blank line.
		n := 1
		for n < len(chunks) && !strings.HasSuffix(chunks[n-1].Text, "\n\n") && !strings.HasSuffix(chunks[n-1].Text, "\n\r\n") {
			n++
		}
		first := chunks[0]
		last := chunks[n-1]
		chunks = chunks[n:]
		group := file.Span(first.Offset, last.Offset+len(last.Text))
		if !group.Overlaps(within) {
			continue
		}
		var found []format.Edit
		if n == 1 {
			found = chunkEdits.Get(first.Chunk, first.Hash.Int(int(file.Kind)), func() []format.Edit { return layOut(group) })
		} else {
			found = layOut(group)
		}
		for _, e := range found {
			edits = append(edits, edit.Replace(file.Span(group.Start+e.Start, group.Start+e.End), e.Text))
		}
	}
	within = widen(within, edits)
	return slices.DeleteFunc(edits, func(e edit.Edit) bool { return !e.At.Overlaps(within) })
}

// layOut returns the edits that format some chunks. Their offsets count from the start of text.
func layOut(text syntax.Span) []format.Edit {
	style := format.Terraform
	if text.File.Kind == syntax.Generic {
		style = format.Generic
	}
	source := []byte(text.Text())
	formatted, err := style(source)
	if err != nil {
		return nil
	}
	return format.Edits(source, formatted)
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
	for _, offset := range []int{span.Start, span.End} {
		part, ok := scope.PartAt(file, offset)
		if !ok || len(edits) == 0 {
			continue
		}
		for _, node := range pathAt(part, offset) {
			if attr, ok := node.(*hclsyntax.Attribute); ok {
				whole := file.Span(part.Start+attr.SrcRange.Start.Byte, part.Start+attr.SrcRange.End.Byte)
				if slices.ContainsFunc(edits, func(e edit.Edit) bool { return e.At.Overlaps(whole) && strings.Trim(e.At.Text()+e.Text, " \t") != "" }) {
					span = file.Span(min(span.Start, whole.Start), max(span.End, whole.End))
				}
			}
		}
	}
	return span
}
