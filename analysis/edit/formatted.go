package edit

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"hcl-ls/analysis/format"
	"hcl-ls/analysis/syntax"
)

// Between returns small edits that turn the text of a span into another.
func Between(before syntax.Span, after string) []Edit {
	var edits []Edit
	for _, e := range format.Edits([]byte(before.Text()), []byte(after)) {
		edits = append(edits, Edit{before.File.Span(before.Start+e.Start, before.Start+e.End), e.Text})
	}
	return edits
}

// Formatted returns edits with the same effect that also keep a formatted file formatted.
func Formatted(edits []Edit) []Edit {
	var out []Edit
	for _, inFile := range ByFile(edits) {
		out = append(out, formattedIn(inFile[0].At.File, inFile)...)
	}
	return out
}

func formattedIn(file *syntax.File, edits []Edit) []Edit {
	var out []Edit
	realigned := false
	for _, inChunk := range ByChunk(edits) {
		chunk := Chunk(inChunk)
		edited := Apply(chunk, inChunk)
		if aligned := align(edited); aligned != edited {
			realigned = true
			inChunk = Between(chunk, aligned)
		}
		out = append(out, inChunk...)
	}
	// Laying out the whole file is the slow part, and is seldom needed.
	if !realigned || file.Broken() || align(file.Text) != file.Text {
		return edits
	}
	return out
}

// ByChunk groups edits by the chunk that they start in.
func ByChunk(edits []Edit) [][]Edit { return groupBy(edits, Edit.chunk) }

// Chunk returns the chunk of one group of [ByChunk], extended as far as its edits reach.
func Chunk(edits []Edit) syntax.Span {
	chunk := edits[0].chunk()
	chunk.End = max(chunk.End, edits[len(edits)-1].At.End)
	return chunk
}

// chunk returns the chunk that an edit starts in.
func (e Edit) chunk() syntax.Span {
	if chunk, ok := e.At.File.ChunkAt(e.At.Start); ok {
		return e.At.File.Span(chunk.Offset, chunk.Offset+len(chunk.Text))
	}
	return e.At
}

// align lays out blanks as terraform fmt does, and keeps a byte order mark.
func align(text string) string {
	body := strings.TrimPrefix(text, "\ufeff")
	return text[:len(text)-len(body)] + string(hclwrite.Format([]byte(body)))
}
