package scope

import (
	"github.com/hashicorp/hcl/v2"

	"hcl-ls/analysis"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
)

// Quoter says which lines may be quoted. It remembers its answers, and is for one goroutine.
type Quoter struct {
	snapshot *analysis.Snapshot
	places   map[syntax.Span]secret.Places // by the start of a chunk
	lines    map[syntax.Span]bool
}

// NewQuoter returns a quoter for the files of a snapshot.
func NewQuoter(s *analysis.Snapshot) *Quoter {
	return &Quoter{snapshot: s, places: map[syntax.Span]secret.Places{}, lines: map[syntax.Span]bool{}}
}

// MayQuote reports whether a line of a file, counted from 0, is known to spell out no secret.
// Only a module's own files in native syntax can pass: the others are mostly values.
func (q *Quoter) MayQuote(file *syntax.File, line int) bool {
	at := file.Line(line)
	harmless, ok := q.lines[at]
	if !ok {
		harmless = file.Kind == syntax.Config && !file.IsJSON() && q.isHarmless(at)
		q.lines[at] = harmless
	}
	return harmless
}

func (q *Quoter) isHarmless(line syntax.Span) bool {
	chunk, ok := line.File.ChunkAt(line.Start)
	if !ok || secret.SpelledIn(line.Text()) {
		return false
	}
	if tree := chunk.Tree(); tree.Problem != nil {
		mended := tree.Damage.End.Byte-tree.Damage.Start.Byte < len(chunk.Text)
		if !mended || secret.MentionedIn(chunk.Text) {
			return false
		}
	}
	start := line.File.Span(chunk.Offset, chunk.Offset)
	places, ok := q.places[start]
	if !ok {
		places = SecretsIn(q.snapshot, line.File, chunk)
		q.places[start] = places
	}
	return places.MayQuote(RangeIn(chunk, line))
}

// RangeIn returns the range of a chunk's tree that lies at a span of its file.
func RangeIn(chunk syntax.FileChunk, at syntax.Span) hcl.Range {
	return hcl.Range{Filename: chunk.ID(), Start: hcl.Pos{Byte: at.Start - chunk.Offset}, End: hcl.Pos{Byte: at.End - chunk.Offset}}
}
