package edit

import (
	"sort"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"

	"hcl-ls/analysis/syntax"
)

// Formatted returns edits with the same effect that also keep a formatted file formatted. Other files get only the edits given.
func Formatted(edits []Edit) []Edit {
	var out []Edit
	for _, inFile := range ByFile(edits) {
		out = append(out, formattedIn(inFile[0].At.File, inFile)...)
	}
	return out
}

func formattedIn(file *syntax.File, edits []Edit) []Edit {
	if file.Kind == syntax.Plain || file.IsJSON() || file.Broken() {
		return edits
	}
	var out []Edit
	realigned := false
	paragraphs := Paragraphs(file)
	for rest := edits; len(rest) > 0; {
		at, count := firstTouched(file, paragraphs, rest)
		inside := rest[:count]
		rest = rest[count:]
		edited := Apply(at, inside)
		if aligned := align(edited); aligned != edited && !syntax.NewFile(file.Path, edited, nil).Broken() {
			realigned = true
			inside = Between(at, aligned)
		}
		out = append(out, inside...)
	}
	// Laying out the whole file is the slow part, and is seldom needed.
	if !realigned || align(file.Text) != file.Text {
		return edits
	}
	return out
}

// Paragraphs cuts a file after each chunk that ends with a blank line. Each can be laid out alone.
// A chunk can't, since alignment runs from one block into the next:
//
//	variable "a" {}    # one
//	variable "long" {} # two
func Paragraphs(file *syntax.File) []syntax.Span {
	var paragraphs []syntax.Span
	start := 0
	for i, chunk := range file.Chunks {
		endsBlank := strings.HasSuffix(chunk.Text, "\n\n") || strings.HasSuffix(chunk.Text, "\n\r\n")
		if endsBlank || i == len(file.Chunks)-1 {
			end := chunk.Offset + len(chunk.Text)
			paragraphs = append(paragraphs, file.Span(start, end))
			start = end
		}
	}
	return paragraphs
}

// firstTouched returns the paragraphs that the first of edits lies in or joins, and the number of edits in those.
func firstTouched(file *syntax.File, paragraphs []syntax.Span, edits []Edit) (syntax.Span, int) {
	// An offset between two paragraphs belongs to the second, since an edit that ends there may take the blank line.
	around := func(offset int) syntax.Span {
		if len(paragraphs) == 0 {
			return file.Span(0, len(file.Text))
		}
		i := sort.Search(len(paragraphs), func(i int) bool { return paragraphs[i].End > offset })
		return paragraphs[min(i, len(paragraphs)-1)]
	}
	at := around(edits[0].At.Start)
	count := 0
	for count < len(edits) && around(edits[count].At.Start).End <= at.End {
		at.End = around(edits[count].At.End).End
		count++
	}
	return at, count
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
	body := strings.TrimPrefix(text, byteOrderMark)
	return text[:len(text)-len(body)] + string(hclwrite.Format([]byte(body)))
}
