// Package ide answers an editor's questions about structure: navigation,
// outline, folding, links, tokens and formatting.
//
// Definitions, references and lenses all come from package scope, so they
// agree. Only the apply modifier of a token needs values. Positions are byte
// offsets. No result quotes a value.
package ide

import (
	"context"

	"hcl-ls/analysis"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
)

// Definition returns the word at an offset, and where what it names is declared.
// On a module's source or a file's path, it returns the start of that file.
func Definition(s *analysis.Snapshot, file *syntax.File, offset int) (syntax.Span, []scope.Target) {
	r := scope.NewResolver(s)
	if o, ok := r.At(file, offset); ok {
		if symbols, _ := r.Nearest(o); len(symbols) > 0 {
			targets := make([]scope.Target, len(symbols))
			for i, found := range symbols {
				targets[i] = found.Target
			}
			return o.Span(), targets
		}
	}
	if part, ok := scope.PartAt(file, offset); ok {
		for _, link := range fileLinks(s, r, r.TopOf(file), part) {
			if link.Path == "" || !link.Holds(offset) {
				continue
			}
			if target := s.File(link.Path); target != nil {
				return link.Span, []scope.Target{{Name: target.Span(0, 0), Whole: target.Span(0, 0)}}
			}
		}
	}
	return syntax.Span{}, nil
}

// Reference is a place where something is named.
type Reference struct {
	syntax.Span
	// Declares says that this is its declaration, and Sets that it gets a value here.
	Declares, Sets bool
}

// References returns every place that names the thing at an offset, its declaration included.
func References(ctx context.Context, s *analysis.Snapshot, file *syntax.File, offset int) ([]Reference, error) {
	search, symbols := searchAt(s, file, offset)
	found, err := references(ctx, search, symbols)
	// An output of a stack is no word.
	for _, symbol := range symbols {
		if symbol.Node == nil && symbol.Loop == nil && symbol.Name.File.Kind == syntax.Plain {
			found = append(found, Reference{Span: symbol.Name, Declares: true})
		}
	}
	return found, err
}

// Highlights is like References, within one file.
func Highlights(ctx context.Context, s *analysis.Snapshot, file *syntax.File, offset int) ([]Reference, error) {
	search, symbols := searchAt(s, file, offset)
	search.StayInFile()
	return references(ctx, search, symbols)
}

// searchAt returns a search for the symbols at an offset, of which there may be none.
func searchAt(s *analysis.Snapshot, file *syntax.File, offset int) (*scope.Search, []scope.Symbol) {
	r := scope.NewResolver(s)
	o, ok := r.At(file, offset)
	if !ok {
		return r.Search(file, nil), nil
	}
	symbols, name := r.Nearest(o)
	search := r.Search(file, symbols)
	search.AddName(name)
	return search, symbols
}

func references(ctx context.Context, search *scope.Search, symbols []scope.Symbol) ([]Reference, error) {
	var found []Reference
	err := search.Uses(ctx, func(o scope.Occurrence, i int) {
		at := o.Span()
		if n := len(found); n == 0 || found[n-1].Span != at {
			declares := o.Role == scope.Declares || symbols[i].NamedAt(at)
			found = append(found, Reference{Span: at, Declares: declares, Sets: o.Role == scope.Sets})
		}
	})
	return found, err
}
