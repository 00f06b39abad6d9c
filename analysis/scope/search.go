package scope

import (
	"context"
	"maps"
	"slices"
	"strings"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/syntax"
)

// reach is the set of places where a symbol may be named, beyond the file that the search starts in.
type reach uint8

const (
	inModule    reach = 1 << iota // its own module, and the tests
	inAddresses                   // moved, import and removed blocks above it
	inInputs                      // its callers and variable files
	inReaders                     // all modules above it, and their templates
	inCallees                     // the modules below it
	inUnits                       // Terragrunt's files, which inInputs and inReaders take in too
)

var reaches = map[config.Kind]reach{
	config.Variable: inInputs, config.Output: inReaders, config.Resource: inAddresses, config.Call: inAddresses,
}

// Search looks for the words that name some symbols.
type Search struct {
	resolver *Resolver
	from     *syntax.File
	// wanted gives the index of each symbol.
	wanted map[symbolKey]int
	names  map[string]bool
	reach  reach
	// dirs hold the symbols.
	dirs map[string]bool
}

// Search returns a search for some symbols. From is the file in which they were found.
func (r *Resolver) Search(from *syntax.File, symbols []Symbol) *Search {
	q := &Search{resolver: r, from: from, wanted: map[symbolKey]int{}, names: map[string]bool{}, dirs: map[string]bool{}}
	for i, symbol := range symbols {
		q.wanted[symbol.key()] = i
		q.names[symbol.Name.Text()] = true
		switch {
		case symbol.Private:
		case symbol.Name.File.Kind == syntax.Generic && (symbol.Node == nil || symbol.Node.File.Kind == syntax.Generic):
			q.reach |= inUnits
		case symbol.Node != nil:
			q.reach |= inModule | reaches[symbol.Node.Kind]
			q.dirs[symbol.Node.Module.Dir] = true
		default:
			q.reach |= inModule | inInputs | inReaders | inCallees
			for _, file := range []*syntax.File{symbol.Name.File, from} {
				if module := r.TopOf(file).Module; module != nil {
					q.dirs[module.Dir] = true
				}
			}
		}
	}
	return q
}

// AddName adds a way in which the symbols are spelt, for a name whose declaration has escapes.
func (q *Search) AddName(name string) { q.names[name] = true }

// StayInFile narrows the search to the file that it starts in.
func (q *Search) StayInFile() { q.reach = 0 }

// Wants reports whether a symbol is one of those that are searched for.
func (q *Search) Wants(symbol Symbol) bool {
	_, ok := q.wanted[symbol.key()]
	return ok
}

// Uses calls found for each word that names a symbol, declarations included,
// with the symbol's index. The words come by file and place.
func (q *Search) Uses(ctx context.Context, found func(Occurrence, int)) error {
	if len(q.wanted) == 0 {
		return nil
	}
	return q.words(ctx, q.names, func(o Occurrence) {
		if o.Role == Leads {
			return
		}
		for _, symbol := range q.resolver.Symbols(o) {
			if i, ok := q.wanted[symbol.key()]; ok {
				found(o, i)
			}
		}
	})
}

// Words calls found for each word within reach that has a name, whatever it means.
func (q *Search) Words(ctx context.Context, name string, found func(Occurrence)) error {
	return q.words(ctx, map[string]bool{name: true}, found)
}

// Parts calls found for each part within reach whose text may hold a use.
func (q *Search) Parts(ctx context.Context, found func(Part)) error {
	return q.parts(ctx, q.names, func(_ Scope, part Part) { found(part) })
}

func (q *Search) words(ctx context.Context, names map[string]bool, found func(Occurrence)) error {
	return q.parts(ctx, names, func(at Scope, part Part) {
		words := part.Words()
		for i := range words {
			if w := &words[i]; w.Role != Inert && names[w.Name] && ctx.Err() == nil {
				found(Occurrence{at.in(part.Start, w.top, w.loops), w})
			}
		}
	})
}

// maxNeedles is the most names for which a search of the text costs less than parsing.
const maxNeedles = 4

// parts goes by the text to leave most parts unparsed. It passes the scope at the top of each part's file.
func (q *Search) parts(ctx context.Context, names map[string]bool, found func(Scope, Part)) error {
	var needles []string
	if len(names) <= maxNeedles {
		needles = slices.Collect(maps.Keys(names))
	}
	for _, searched := range q.files() {
		mayHoldUse := func(text string) bool { return holdsAny(text, searched.keywords) && holdsAny(text, needles) }
		if !mayHoldUse(searched.file.Text) {
			continue
		}
		at := Scope{File: searched.file, Module: searched.module}
		if searched.module == nil {
			at = q.resolver.TopOf(searched.file)
		}
		for part := range Parts(searched.file) {
			if mayHoldUse(part.Text()) && ctx.Err() == nil {
				found(at, part)
			}
		}
	}
	return ctx.Err()
}

// holdsAny reports whether a text holds one of the needles. With no needles, any text does.
func holdsAny(text string, needles []string) bool {
	return needles == nil || slices.ContainsFunc(needles, func(needle string) bool { return strings.Contains(text, needle) })
}
