package form

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/syntax"
)

// Mentions returns the places that name a local, each at least once. The text is searched too, for
// what is not evaluated: depends_on, tests, overridden arguments and the other dialect's files.
func Mentions(s *analysis.Snapshot, local *config.Node) []syntax.Span {
	var found []syntax.Span
	for _, ref := range ReferencesTo(local) {
		found = append(found, ref.Span())
	}
	dir := local.Module.Dir
	files := slices.Concat(s.Files(dir, syntax.Config), s.Files(dir, syntax.Test), s.Files(filepath.Join(dir, "tests"), syntax.Test))
	for _, file := range files {
		found = append(found, Spellings(file, local.Address)...)
	}
	return found
}

// RemovingDeadLocals adds to edits the removal of the locals of m that only the replaced text uses.
func RemovingDeadLocals(s *analysis.Snapshot, m *config.Module, edits []edit.Edit) []edit.Edit {
	if slices.ContainsFunc(m.Files, (*syntax.File).Broken) {
		return edits
	}
	dead := deadLocals(s, m, edits)
	for _, local := range dead {
		at := local.Span(local.Range)
		if block, ok := emptiedBlock(local, dead); ok {
			at = block
		}
		if removal := edit.Remove(at); !slices.Contains(edits, removal) {
			edits = append(edits, removal)
		}
	}
	return edits
}

// deadLocals returns the locals that nothing uses after edits, and then those that only these use.
func deadLocals(s *analysis.Snapshot, m *config.Module, edits []edit.Edit) []*config.Node {
	edits = slices.Clone(edits)
	survives := func(at syntax.Span) bool {
		return !slices.ContainsFunc(edits, func(e edit.Edit) bool { return e.At.Contains(at) })
	}
	var dead []*config.Node
	for i := 0; i < len(edits); i++ {
		for _, name := range localNames(edits[i].At.Text()) {
			local := m.Lookup("local." + name)
			if local == nil {
				continue
			}
			at := local.Span(local.Range)
			involved := slices.ContainsFunc(edits, func(e edit.Edit) bool {
				return at.Contains(e.At) || e.At.Contains(at) || slices.Contains(localNames(e.Text), name)
			})
			if !involved && !slices.ContainsFunc(Mentions(s, local), survives) {
				dead = append(dead, local)
				edits = append(edits, edit.Replace(at, ""))
			}
		}
	}
	return dead
}

// localNames returns the name after each "local." in a text.
func localNames(text string) []string {
	if !strings.Contains(text, "local") {
		return nil
	}
	var names []string
	tokens := syntax.Tokens(text)
	for i := 2; i < len(tokens); i++ {
		if tokens[i-2] == "local" && tokens[i-1] == "." {
			names = append(names, tokens[i])
		}
	}
	return names
}

// emptiedBlock returns the locals block around a local, if it holds nothing but dead locals.
func emptiedBlock(local *config.Node, dead []*config.Node) (syntax.Span, bool) {
	chunk, _ := local.File.ChunkAt(local.Span(local.Range).Start)
	blocks := chunk.Tree().Body.Blocks
	i := slices.IndexFunc(blocks, func(block *hclsyntax.Block) bool { return block.Body.Attributes[local.Name] == local.Attribute })
	if i < 0 || len(blocks[i].Body.Blocks) > 0 {
		return syntax.Span{}, false
	}
	for _, attr := range blocks[i].Body.Attributes {
		if !slices.ContainsFunc(dead, func(n *config.Node) bool { return n.Attribute == attr }) {
			return syntax.Span{}, false
		}
	}
	at := chunk.Span(local.File, blocks[i].Range())
	return at, edit.CountComments(at.Text()) == 0
}
