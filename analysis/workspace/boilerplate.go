package workspace

import (
	"path/filepath"
	"strings"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/syntax"
)

// manyCopies is the number of modules from which a file that each has a copy of is taken for a template.
const manyCopies = 3

// IsBoilerplate reports whether a declaration comes from a template: other modules link to its file, or many have
// a copy of the file, or the same local on one line of a file of that name. What one module leaves unused, another needs.
func (w *Workspace) IsBoilerplate(n *config.Node) bool {
	x := w.saved.index()
	if len(x.linkers[w.files.Resolve(n.File.Path)]) > 0 || w.IsFragment(n.Module.Dir) {
		return true
	}
	if n.Kind == config.Local && x.copies[lineHash(n.File, n.Text(n.Range))] >= manyCopies {
		return true
	}
	onDisk, err := w.files.OnDisk(n.File.Path)
	return err == nil && x.copies[onDisk.Hash] >= manyCopies
}

// piecesOf returns the hashes by which copies are known: that of a file, and those of the outermost lines of its locals.
func piecesOf(file *syntax.File) []digest.Hash {
	pieces := []digest.Hash{file.Hash}
	for _, chunk := range file.Chunks {
		if !strings.HasPrefix(chunk.Text, "locals") {
			continue
		}
		indent := -1
		for line := range strings.Lines(chunk.Text) {
			code := strings.TrimLeft(line, " \t")
			if !strings.Contains(code, "=") {
				continue
			}
			if indent < 0 {
				indent = len(line) - len(code)
			}
			if len(line)-len(code) == indent {
				pieces = append(pieces, lineHash(file, code))
			}
		}
	}
	return pieces
}

// lineHash covers the name of a file and a line NAME = VALUE in it, whatever the alignment and the comment at its end.
func lineHash(file *syntax.File, line string) digest.Hash {
	code, _, _ := strings.Cut(line, " #")
	name, value, _ := strings.Cut(code, "=")
	return digest.Of(filepath.Base(file.Path)).Text(strings.TrimSpace(name)).Text(strings.TrimSpace(value))
}
