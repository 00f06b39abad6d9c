package analysis

import (
	"github.com/hashicorp/hcl/v2"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
)

// Secrets returns the secret places of a declaration.
func (s *Snapshot) Secrets(n *config.Node) secret.Places {
	return secret.InDeclaration(n.Decl, s.receiver(n))
}

func (s *Snapshot) receiver(n *config.Node) secret.Receiver {
	if n.Kind == config.Argument {
		return secret.Receiver{Variable: secret.OfArgument(n.Decl, s.Callee(n.Parent))}
	}
	return secret.Receiver{Schema: s.Describe(n, nil).Block}
}

// SecretsIn returns the secret places of a chunk of any file that has chunks.
func (s *Snapshot) SecretsIn(file *syntax.File, chunk syntax.Placed) secret.Places {
	if file.Kind != syntax.Config {
		return secret.InFile(chunk.Tree().Body, file.Kind, s.ModuleFor(file))
	}
	m := s.Module(file.Dir())
	var places secret.Places
	var call *config.Node
	// The module merges overrides and drops duplicates, so it lacks some of the chunk's own text.
	for _, own := range config.NewModule(m.Dir, []*syntax.File{file.Only(chunk)}, false).Nodes {
		merged := m.Lookup(own.Address)
		if merged == nil {
			merged = m.Place(own.Decl, file)
			merged.Parent = call
		}
		if merged.Kind == config.Call {
			call = merged
		}
		to := s.receiver(merged)
		if merged.Var != nil {
			to.Variable = secret.OfVariable(merged.Decl)
		}
		places = append(places, secret.InDeclaration(own.Decl, to)...)
	}
	return places
}

// Quoter says which lines may be quoted. It remembers its answers, and is for one goroutine.
type Quoter struct {
	snapshot *Snapshot
	places   map[syntax.Span]secret.Places // by the start of a chunk
	lines    map[syntax.Span]bool
}

// Quoter returns a quoter for the files of the snapshot.
func (s *Snapshot) Quoter() *Quoter {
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
		places = q.snapshot.SecretsIn(line.File, chunk)
		q.places[start] = places
	}
	return places.MayQuote(hcl.Range{Filename: chunk.ID(), Start: hcl.Pos{Byte: line.Start - chunk.Offset}, End: hcl.Pos{Byte: line.End - chunk.Offset}})
}
