package ide

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"hcl-ls/analysis"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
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
			for part := range scope.Parts(file) {
				if err := ctx.Err(); err != nil {
					return symbols, err
				}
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

func (t terms) allIn(text string) bool {
	return !slices.ContainsFunc(t, func(term string) bool { return !containsInAnyCase(text, term) })
}

// containsInAnyCase reports whether text holds term, which is in lower case. It is asked of the whole workspace, so it copies nothing.
func containsInAnyCase(text, term string) bool {
	first, _ := utf8.DecodeRuneInString(term)
	for _, start := range []rune{first, unicode.ToUpper(first)} {
		for rest := text; ; rest = rest[1:] {
			i := strings.IndexRune(rest, start)
			if i < 0 || len(rest)-i < len(term) {
				break
			}
			rest = rest[i:]
			if strings.EqualFold(rest[:len(term)], term) {
				return true
			}
		}
	}
	return false
}

// declaredIn returns the declarations of a part whose address holds all the terms.
func (t terms) declaredIn(part scope.Part) []Symbol {
	// Most chunks are then never parsed.
	if !t.allIn(part.Text()) || !t.allIn(namingText(part)) {
		return nil
	}
	var symbols []Symbol
	for _, w := range part.Words() {
		address := strings.Replace(w.Address, ":", ".", 1)
		if w.Role != scope.Declares || !t.allIn(address) {
			continue
		}
		class := cmp.Or(blockClasses[w.TopType()], scope.Type)
		if w.TopType() == "locals" {
			class = scope.Variable
		}
		name := part.SpanOf(&w)
		symbols = append(symbols, Symbol{Title: title(address), Class: class, Target: scope.Target{Name: name, Whole: name}})
	}
	return symbols
}

// namingText returns what may spell an address in a part: the headers of blocks, and the names of locals.
func namingText(part scope.Part) string {
	text := part.Text()
	// In these, a part of an address is written as a value.
	if part.File.IsJSON() || strings.Contains(text, "alias") {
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
