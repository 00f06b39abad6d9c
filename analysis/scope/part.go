package scope

import (
	"iter"
	"sort"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/syntax"
	"hcl-ls/internal/derived"
)

// Part is a piece of a file that is read on its own: a chunk, or a whole template.
type Part struct {
	syntax.Span
	// chunk is nil for a template.
	chunk *syntax.Chunk
}

// Parts returns the parts of a file, in order.
func Parts(file *syntax.File) iter.Seq[Part] {
	return func(yield func(Part) bool) {
		if isTemplate(file) {
			yield(Part{Span: file.Span(0, len(file.Text))})
			return
		}
		for _, chunk := range file.Chunks {
			if !yield(partOf(file, chunk)) {
				return
			}
		}
	}
}

// PartAt returns the part that holds an offset.
func PartAt(file *syntax.File, offset int) (Part, bool) {
	if isTemplate(file) {
		return Part{Span: file.Span(0, len(file.Text))}, true
	}
	chunk, ok := file.ChunkAt(offset)
	if !ok {
		return Part{}, false
	}
	return partOf(file, chunk), true
}

func isTemplate(file *syntax.File) bool {
	return file.Kind == syntax.Plain && len(file.Text) <= syntax.MaxFileSize
}

func partOf(file *syntax.File, chunk syntax.FileChunk) Part {
	return Part{file.Span(chunk.Offset, chunk.Offset+len(chunk.Text)), chunk.Chunk}
}

// Tree returns the body of a chunk, or the expression of a template. Its ranges count from the part's start.
func (p Part) Tree() hclsyntax.Node {
	if p.chunk == nil {
		template, _ := p.File.Template()
		return template
	}
	return p.chunk.Tree().Body
}

// SyntaxError returns the place of the first syntax error, if there is one.
func (p Part) SyntaxError() (syntax.Span, bool) {
	var problem *syntax.Problem
	if p.chunk == nil {
		_, problem = p.File.Template()
	} else {
		problem = p.chunk.Tree().Problem
	}
	if problem == nil {
		return syntax.Span{}, false
	}
	return p.File.Span(p.Start+problem.Start, p.Start+problem.End), true
}

// Words returns the words in order. The caller must not change them.
func (p Part) Words() []Word { return p.index().words }

// WordAt returns the word that a cursor at an offset of the file touches, or nil.
func (p Part) WordAt(offset int) *Word {
	words := p.Words()
	offset -= p.Start
	i := sort.Search(len(words), func(i int) bool { return words[i].Start > offset })
	if i == 0 || words[i-1].End < offset {
		return nil
	}
	return &words[i-1]
}

// SpanOf returns the place of one of the part's words.
func (p Part) SpanOf(w *Word) syntax.Span { return p.File.Span(p.Start+w.Start, p.Start+w.End) }

// index is what a scan finds in a part. It depends on the part's text alone.
type index struct {
	words     []Word
	fileCalls []fileCall
}

// fileCall is a call of a function that reads a file.
type fileCall struct {
	call  *hclsyntax.FunctionCallExpr
	top   *hclsyntax.Block
	loops *Binding
}

var (
	chunkIndexes    derived.Cache[syntax.Chunk, *index]
	templateIndexes derived.Cache[syntax.File, *index]
)

func (p Part) index() *index {
	if p.chunk == nil {
		return templateIndexes.Get(p.File, p.File.Hash, func() *index { return scanTemplate(p.File) })
	}
	key := p.chunk.Hash.Int(int(p.File.Kind)).Bool(p.File.IsJSON())
	return chunkIndexes.Get(p.chunk, key, func() *index { return scanChunk(p.File, p.chunk) })
}
