package ide

import (
	"context"
	"slices"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/syntax"
)

// cursor is a word in its scope.
type cursor struct {
	scope
	*word
}

func (c cursor) span() syntax.Span { return c.place(c.start, c.end) }

func (r *resolver) cursor(file *syntax.File, offset int) (cursor, bool) {
	part, ok := partAt(file, offset)
	if !ok {
		return cursor{}, false
	}
	p := pageOf(file, part)
	w := p.at(offset - part.Offset)
	if w == nil || w.role == inert {
		return cursor{}, false
	}
	return cursor{r.scope(file).in(part, w.top, w.loops), w}, true
}

// symbols returns what the word at a cursor names, each once.
func (r *resolver) symbols(c cursor) []symbol {
	var symbols []symbol
	seen := map[symbolKey]bool{}
	for _, found := range r.resolve(c.scope, c.word) {
		if !seen[found.key()] {
			seen[found.key()], symbols = true, append(symbols, found)
		}
	}
	return symbols
}

// nearest is like symbols, but for a step that is written nowhere, such as a
// computed attribute, it goes back to the last that is. It also returns that step's name.
func (r *resolver) nearest(c cursor) ([]symbol, string) {
	w := *c.word
	for c.word = &w; ; w.step-- {
		if w.role == reads || w.role == leads {
			w.name = nameOf(w.chain.steps[w.step])
		}
		if symbols := r.symbols(c); len(symbols) > 0 || w.role != reads || w.step == 0 {
			return symbols, w.name
		}
	}
}

// Definition returns the word at an offset, and where what it names is declared.
// On a module's source or a file's path, it returns the start of that file.
func Definition(s *analysis.Snapshot, file *syntax.File, offset int) (syntax.Span, []Target) {
	r := newResolver(s)
	if c, ok := r.cursor(file, offset); ok {
		if symbols, _ := r.nearest(c); len(symbols) > 0 {
			targets := make([]Target, len(symbols))
			for i, found := range symbols {
				targets[i] = found.Target
			}
			return c.span(), targets
		}
	}
	if chunk, ok := file.ChunkAt(offset); ok {
		for _, link := range r.links(r.scope(file), chunk) {
			if link.Path == "" || !link.Holds(offset) {
				continue
			}
			if target := s.File(link.Path); target != nil {
				return link.Span, []Target{{target.Span(0, 0), target.Span(0, 0)}}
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
	return references(ctx, s, file, offset, false)
}

// Highlights is like References, within one file.
func Highlights(ctx context.Context, s *analysis.Snapshot, file *syntax.File, offset int) ([]Reference, error) {
	return references(ctx, s, file, offset, true)
}

func references(ctx context.Context, s *analysis.Snapshot, file *syntax.File, offset int, here bool) ([]Reference, error) {
	r := newResolver(s)
	c, ok := r.cursor(file, offset)
	if !ok {
		return nil, nil
	}
	symbols, name := r.nearest(c)
	q := r.query(file, symbols)
	if q.names[name] = true; here {
		q.reach = 0
	}
	var found []Reference
	err := q.run(ctx, func(c cursor, i int) {
		at := c.span()
		if n := len(found); n == 0 || found[n-1].Span != at {
			declaration := c.role == declares || symbols[i].key() == symbolKey{at.File.Path, at.Start}
			found = append(found, Reference{at, declaration, c.role == gives})
		}
	})
	// An output of a stack is no word.
	for _, symbol := range symbols {
		if !here && symbol.node == nil && symbol.Name.File.Kind == syntax.Plain && symbol.loop == nil {
			found = append(found, Reference{Span: symbol.Name, Declares: true})
		}
	}
	return found, err
}

// Lens is the number of references to a declaration.
type Lens struct {
	Name  syntax.Span
	Count int
}

var lensKinds = []config.Kind{config.Variable, config.Local, config.Output, config.Resource, config.Call}

// Lenses counts the references to each declaration in a file.
func Lenses(ctx context.Context, s *analysis.Snapshot, file *syntax.File) ([]Lens, error) {
	if file.Kind != syntax.Config {
		return nil, nil
	}
	r, named := newResolver(s), map[int]bool{}
	for _, n := range s.Module(file.Dir()).Nodes {
		if n.File.Path == file.Path && slices.Contains(lensKinds, n.Kind) {
			before := len(r.found)
			r.declaration(n)
			for _, symbol := range r.found[before:] {
				named[symbol.Name.Start] = n.Kind == config.Variable || n.Kind == config.Local
			}
		}
	}
	symbols := slices.Clone(r.found)
	lenses := make([]Lens, len(symbols))
	for i, symbol := range symbols {
		lenses[i].Name = symbol.Name
	}
	err := r.query(file, symbols).run(ctx, func(c cursor, i int) {
		if c.role != declares {
			lenses[i].Count++
		}
	})
	// Only a variable or a local is there to be referred to.
	kept := lenses[:0]
	for i, lens := range lenses {
		if lens.Count > 0 || named[symbols[i].Name.Start] {
			kept = append(kept, lens)
		}
	}
	return kept, err
}
