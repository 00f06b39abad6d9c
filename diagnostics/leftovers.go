package diagnostics

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/syntax"
)

// withoutLeftovers adds the removal of the locals that only the replaced text uses.
func (x *fixer) withoutLeftovers(m *config.Module, edits []edit.Edit) []edit.Edit {
	if slices.ContainsFunc(m.Files, (*syntax.File).Broken) {
		return edits
	}
	replaced := func(at syntax.Span) bool {
		return slices.ContainsFunc(edits, func(e edit.Edit) bool { return within(e.At, at) })
	}
	var removed []*config.Node
	rewrites := len(edits)
	for i := 0; i < len(edits); i++ {
		for _, local := range localsIn(m, edits[i].At) {
			at := local.Span(local.Range)
			needed := slices.ContainsFunc(edits, func(e edit.Edit) bool {
				return within(at, e.At) || within(e.At, at) || slices.Contains(localNames(e.Text), local.Name)
			})
			if !needed && !slices.ContainsFunc(referencesTo(local), func(ref site) bool { return !replaced(ref.span()) }) && !x.usedAside(local) {
				removed, edits = append(removed, local), append(edits, edit.Edit{At: at})
			}
		}
	}
	edits = edits[:rewrites]
	for _, local := range removed {
		removal := remove(local.Span(local.Range))
		if block, ok := emptiedBlock(local, removed); ok {
			removal = remove(block)
		}
		if !slices.Contains(edits, removal) {
			edits = append(edits, removal)
		}
	}
	return edits
}

// localNames returns the name after each "local." in some text.
func localNames(text string) []string {
	var names []string
	if strings.Contains(text, "local") {
		all := words(text)
		for i := 2; i < len(all); i++ {
			if all[i-2] == "local" && all[i-1] == "." {
				names = append(names, all[i])
			}
		}
	}
	return names
}

func localsIn(m *config.Module, at syntax.Span) []*config.Node {
	var locals []*config.Node
	for _, name := range localNames(at.Text()) {
		if local := m.Lookup("local." + name); local != nil {
			locals = append(locals, local)
		}
	}
	return locals
}

// usedAside reports whether a local matters to text that is not evaluated: a test, an override, or the other dialect's file.
func (x *fixer) usedAside(local *config.Node) bool {
	dir := local.Module.Dir
	for _, file := range slices.Concat(x.s.Files(dir, syntax.Config), x.s.Files(dir, syntax.Test), x.s.Files(filepath.Join(dir, "tests"), syntax.Test)) {
		read := slices.ContainsFunc(local.Module.Files, func(own *syntax.File) bool { return own.Path == file.Path })
		if strings.Contains(filepath.Base(file.Path), "override") && strings.Contains(file.Text, local.Name) || !read && strings.Contains(file.Text, local.Address) {
			return true
		}
	}
	return false
}

// emptiedBlock returns the block of a local, if it holds nothing but removed locals.
func emptiedBlock(local *config.Node, removed []*config.Node) (syntax.Span, bool) {
	chunk, _ := local.File.ChunkAt(local.Span(local.Range).Start)
	blocks := chunk.Tree().Body.Blocks
	i := slices.IndexFunc(blocks, func(block *hclsyntax.Block) bool { return block.Body.Attributes[local.Name] == local.Attribute })
	if i < 0 || len(blocks[i].Body.Blocks) > 0 {
		return syntax.Span{}, false
	}
	for _, attr := range blocks[i].Body.Attributes {
		if !slices.ContainsFunc(removed, func(n *config.Node) bool { return n.Attribute == attr }) {
			return syntax.Span{}, false
		}
	}
	at := chunk.Span(local.File, blocks[i].Range())
	return at, countComments(at.Text()) == 0
}
