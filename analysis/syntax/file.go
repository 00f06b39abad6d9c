// Package syntax cuts files into chunks and parses them.
//
// A chunk is one top-level block and the text after it. It is parsed alone,
// from offset 0, so a chunk that only moved is not parsed again, and half-typed
// code spoils only its own chunk. Parsing always gives a tree. Files and chunks
// are immutable. Positions are byte offsets: only [File.Position] and
// [File.Offset] count lines and columns.
package syntax

import (
	"fmt"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/digest"
)

// MaxFileSize is the size of the largest file that is parsed.
const MaxFileSize = 8 << 20

// Kind is the role of a file, which follows from its name.
type Kind uint8

// The kinds of file.
const (
	Plain     Kind = iota // any other file; templatefile may read it
	Config                // .tf, .tofu and their JSON forms
	Variables             // .tfvars and .tfvars.json
	Test                  // .tftest.hcl and .tofutest.hcl
	Generic               // any other HCL
)

var kinds = []struct {
	suffix string
	kind   Kind
}{
	{".tf", Config}, {".tofu", Config}, {".tf.json", Config}, {".tofu.json", Config},
	{".tfvars", Variables}, {".tfvars.json", Variables},
	{".tftest.hcl", Test}, {".tofutest.hcl", Test},
	{".hcl", Generic}, {".nomad", Generic},
}

// KindOf returns the kind of the file with that name.
func KindOf(path string) Kind {
	for _, row := range kinds {
		if strings.HasSuffix(path, row.suffix) {
			return row.kind
		}
	}
	return Plain
}

// File is one version of a file's text.
type File struct {
	Path string
	Text string
	Kind Kind
	Hash digest.Hash
	// Chunks cover the whole text, in order. A Plain file has none.
	Chunks []FileChunk
	// Err is set if the file could not be read. It then has no text, and may declare anything.
	Err error
	// Generator is set for a file that is not there until something writes it. It is the text that it is written from.
	Generator *Span

	linesOnce sync.Once
	lines     []int32

	milestonesOnce sync.Once
	milestones     []milestone

	templateOnce    sync.Once
	template        hclsyntax.Expression
	templateProblem *Problem
}

// FileChunk is a chunk with its offset in one file.
type FileChunk struct {
	*Chunk
	Offset int
}

// Span is a range of bytes in a file.
type Span struct {
	File       *File
	Start, End int
}

// Text returns the text that the span covers.
func (s Span) Text() string { return s.File.Text[s.Start:s.End] }

// Holds reports whether a cursor at offset touches the span.
func (s Span) Holds(offset int) bool { return s.Start <= offset && offset <= s.End }

// Contains reports whether all of inner lies in the span.
func (s Span) Contains(inner Span) bool {
	return s.File.Path == inner.File.Path && s.Start <= inner.Start && inner.End <= s.End
}

// Same reports whether two spans cover the same bytes of a file with the same path.
func (s Span) Same(other Span) bool {
	return s.File.Path == other.File.Path && s.Start == other.Start && s.End == other.End
}

// Overlaps reports whether two spans of one file touch.
func (s Span) Overlaps(other Span) bool {
	return s.File.Path == other.File.Path && s.Start <= other.End && other.Start <= s.End
}

// String returns where the span starts, as "name:line".
func (s Span) String() string {
	return fmt.Sprintf("%s:%d", filepath.Base(s.File.Path), s.File.Position(s.Start, Bytes).Line+1)
}

// NewFile cuts a text into chunks. It reuses those of previous, which may be nil.
func NewFile(path, text string, previous *File) *File {
	return newFile(path, text, KindOf(path), previous)
}

func newFile(path, text string, kind Kind, previous *File) *File {
	f := &File{Path: path, Text: text, Kind: kind, Hash: digest.Of(text)}
	switch {
	case f.Kind == Plain:
	case len(text) > MaxFileSize:
		f.Chunks = []FileChunk{{Chunk: refused(text, fmt.Sprintf("This file is not analysed: it is over the limit of %d MiB.", MaxFileSize>>20))}}
	case f.IsJSON():
		f.Chunks = []FileChunk{{Chunk: newJSONChunk(text, f.Kind)}}
	default:
		f.Chunks = cut(text, previous)
	}
	return f
}

// UnreadFile stands for a file that exists and could not be read, for the reason in err.
func UnreadFile(path string, err error) *File {
	chunk := refused("", "This file can't be read: "+err.Error()+".")
	return &File{Path: path, Kind: KindOf(path), Hash: digest.Of("\x00unread").Text(err.Error()), Chunks: []FileChunk{{Chunk: chunk}}, Err: err}
}

// IsJSON reports whether the file is in HCL's JSON syntax.
func (f *File) IsJSON() bool { return strings.HasSuffix(f.Path, ".json") }

// Dir returns the directory that holds the file.
func (f *File) Dir() string { return filepath.Dir(f.Path) }

// Span returns that range of the file, cut to its length.
func (f *File) Span(start, end int) Span {
	end = max(0, min(end, len(f.Text)))
	return Span{f, max(0, min(start, end)), end}
}

// ChunkAt returns the chunk that holds an offset.
func (f *File) ChunkAt(offset int) (FileChunk, bool) {
	i := sort.Search(len(f.Chunks), func(i int) bool { return f.Chunks[i].Offset > offset })
	if i == 0 {
		return FileChunk{}, false
	}
	return f.Chunks[i-1], true
}

// Only returns a configuration file that has one of the file's chunks, and that overrides nothing.
func (f *File) Only(chunk FileChunk) *File {
	name := "main.tf"
	if f.IsJSON() {
		name += ".json"
	}
	return &File{Path: filepath.Join(f.Dir(), name), Text: f.Text, Kind: Config, Chunks: []FileChunk{chunk}}
}

// Mentioning returns the file with only those chunks that may hold one of some words. JSON can spell one with escapes.
func (f *File) Mentioning(words ...string) *File {
	lacksWords := func(chunk FileChunk) bool {
		return !chunk.JSON && !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(chunk.Text, word) })
	}
	chunks := slices.DeleteFunc(slices.Clone(f.Chunks), lacksWords)
	return &File{Path: f.Path, Text: f.Text, Kind: f.Kind, Hash: f.Hash.Text(strings.Join(words, " ")), Chunks: chunks, Err: f.Err}
}

// Broken reports whether the file has a syntax error or is over a limit.
func (f *File) Broken() bool {
	for _, chunk := range f.Chunks {
		if chunk.Tree().Problem != nil {
			return true
		}
	}
	return false
}

// Template parses the file as a template, on first use. The Filename of its ranges is the file's path.
func (f *File) Template() (hclsyntax.Expression, *Problem) {
	f.templateOnce.Do(func() {
		f.template, f.templateProblem = ParseTemplate(f.Text, f.Path)
	})
	return f.template, f.templateProblem
}

// As returns the file read as that kind, whatever its name.
func (f *File) As(kind Kind) *File {
	if f.Kind == kind {
		return f
	}
	return newFile(f.Path, f.Text, kind, nil)
}

// In returns the same place in another version of the file. It returns false if that lacks the span's chunk.
func (s Span) In(other *File) (Span, bool) {
	for _, chunk := range s.File.Chunks {
		if !s.File.Span(chunk.Offset, chunk.Offset+len(chunk.Text)).Contains(s) {
			continue
		}
		for _, same := range other.Chunks {
			if same.Text == chunk.Text {
				shift := same.Offset - chunk.Offset
				return other.Span(s.Start+shift, s.End+shift), true
			}
		}
	}
	return Span{}, false
}
