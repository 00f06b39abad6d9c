package diagnostics

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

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
			if !needed && !slices.ContainsFunc(x.mentions(local), func(at syntax.Span) bool { return !replaced(at) }) {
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

// mentions returns the places that name a local, each at least once. The text is searched too, for
// what is not evaluated: depends_on, tests, overridden arguments and the other dialect's files.
func (x *fixer) mentions(local *config.Node) []syntax.Span {
	var found []syntax.Span
	for _, ref := range referencesTo(local) {
		found = append(found, ref.span())
	}
	dir := local.Module.Dir
	for _, file := range slices.Concat(x.s.Files(dir, syntax.Config), x.s.Files(dir, syntax.Test), x.s.Files(filepath.Join(dir, "tests"), syntax.Test)) {
		found = append(found, wordsIn(file, local.Address)...)
	}
	return found
}

// wordsIn returns the places where a file has a name that is not part of a longer one.
func wordsIn(file *syntax.File, name string) []syntax.Span {
	inName := func(r rune) bool { return r == '_' || r == '-' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	var found []syntax.Span
	for end := 0; name != ""; {
		i := strings.Index(file.Text[end:], name)
		if i < 0 {
			break
		}
		start := end + i
		end = start + len(name)
		before, _ := utf8.DecodeLastRuneInString(file.Text[:start])
		after, _ := utf8.DecodeRuneInString(file.Text[end:])
		// A name can't start with a dash, so one before it may be a minus.
		if (before == '-' || !inName(before)) && !inName(after) {
			found = append(found, file.Span(start, end))
		}
	}
	return found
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
