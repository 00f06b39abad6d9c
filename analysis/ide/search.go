package ide

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"hcl-ls/analysis"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
	"hcl-ls/internal/derived"
)

// MaxSymbols is the most that a search of the workspace returns.
const MaxSymbols = 500

// Search returns the declarations of the workspace whose address holds every word of a query, in any case.
func Search(ctx context.Context, s *analysis.Snapshot, query string) ([]Symbol, error) {
	isSeparator := func(r rune) bool { return strings.ContainsRune(` ."`, r) }
	wanted := terms(strings.FieldsFunc(strings.ToLower(query), isSeparator))
	var symbols []Symbol
	for _, dir := range s.Modules() {
		for _, file := range s.Files(dir, syntax.Config) {
			if err := ctx.Err(); err != nil {
				return symbols, err
			}
			for i, naming := range namingTexts(file) {
				// Most chunks are then never parsed.
				if !wanted.allIn(naming) {
					continue
				}
				part, _ := scope.PartAt(file, file.Chunks[i].Offset)
				symbols = append(symbols, wanted.declaredIn(part)...)
				if len(symbols) >= MaxSymbols {
					return symbols[:MaxSymbols], nil
				}
			}
		}
	}
	return symbols, nil
}

// terms are the words of a query, in lower case.
type terms []string

// allIn takes a text in lower case.
func (t terms) allIn(text string) bool {
	return !slices.ContainsFunc(t, func(term string) bool { return !strings.Contains(text, term) })
}

// declaredIn returns the declarations of a part whose address holds all the terms.
func (t terms) declaredIn(part scope.Part) []Symbol {
	var symbols []Symbol
	for _, w := range part.Words() {
		if w.Role != scope.Declares || !t.allIn(strings.ToLower(w.Address)) {
			continue
		}
		address := strings.Replace(w.Address, ":", ".", 1)
		class := cmp.Or(blockClasses[w.TopType()], scope.Type)
		if w.TopType() == "locals" {
			class = scope.Variable
		}
		name := part.SpanOf(&w)
		symbols = append(symbols, Symbol{Title: title(address), Class: class, Target: scope.Target{Name: name, Whole: name}})
	}
	return symbols
}

var fileNamings derived.Cache[syntax.File, []string]

// namingTexts returns the [namingText] of each chunk of a file, in lower case.
func namingTexts(file *syntax.File) []string {
	return fileNamings.Get(file, file.Hash.Bool(file.IsJSON()), func() []string {
		texts := make([]string, len(file.Chunks))
		for i, chunk := range file.Chunks {
			texts[i] = strings.ToLower(namingText(chunk.Chunk))
		}
		return texts
	})
}

// namingText returns what may spell an address in a chunk: the headers of blocks, and the names of locals.
func namingText(chunk *syntax.Chunk) string {
	text := chunk.Text
	// In these, a part of an address is written as a value.
	if chunk.JSON || strings.Contains(text, "alias") {
		return text
	}
	hasLocals := strings.Contains(text, "locals")
	var naming strings.Builder
	for line := range strings.Lines(text) {
		if start, _, _ := strings.Cut(line, "="); hasLocals || strings.Contains(start, "{") {
			naming.WriteString(start)
		}
	}
	return naming.String()
}
