package workspace

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"hcl-ls/analysis/assume"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/git"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/vfs"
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

// IsIgnored reports whether git ignores the file that a path means to a plan of a root.
func (w *Workspace) IsIgnored(root, path string) bool {
	return git.Ignores(w.files, w.repository(root), vfs.FromDir(root, path))
}

// HasIgnoredSource reports whether git ignores a file of the module in dir that may declare names. Override and backend files don't.
func (w *Workspace) HasIgnoredSource(dir string) bool {
	return w.saved.ignoredSources.Get(dir, func() bool {
		return slices.ContainsFunc(w.List(dir), func(entry fs.DirEntry) bool {
			return git.MayDeclareNames(entry.Name()) && w.IsIgnored(dir, entry.Name())
		})
	})
}

// hasPrivateInputs reports whether git ignores a variable file that a plan of a root would load.
func (w *Workspace) hasPrivateInputs(root string) bool {
	return w.saved.privateInputs.Get(root, func() bool { return git.IgnoresInputs(w.files, w.repository(root), root) })
}

// MayGainFiles reports whether something may write a configuration file into a module before the root is planned, and returns the assumption that nothing does.
func (r *Root) MayGainFiles(m *config.Module) (assume.Assumption, bool) {
	isTopOfUnit := r.Unit != nil && m.Dir == r.ModuleDir
	if title := r.UnseenWriter(syntax.Config); isTopOfUnit && title != "" {
		return assume.Assumption{Kind: assume.NothingGenerated, Subject: title}, true
	}
	// What git ignores in a unit is what Terragrunt generates.
	if isTopOfUnit && len(r.Unit.Generated) > 0 || r.workspace.Downloaded(m.Dir) {
		return assume.Assumption{}, false
	}
	if r.Unit == nil && m.Dir == r.Dir && BackendOf(m).Block == nil && r.workspace.isAmongGenerated(m.Dir) {
		return assume.Assumption{Kind: assume.NoUnit}, true
	}
	pattern := r.workspace.UnwrittenSource(m.Dir)
	return assume.Assumption{Kind: assume.AllFiles, Subject: pattern}, pattern != ""
}

// isAmongGenerated reports whether a module beside the one in dir is run by a unit that generates files for it.
func (w *Workspace) isAmongGenerated(dir string) bool {
	generates := func(caller string) bool {
		u := w.Root(caller).Unit
		return u != nil && len(u.Generated)+len(u.Writers) > 0
	}
	parent := filepath.Dir(dir)
	return slices.ContainsFunc(w.List(parent), func(entry fs.DirEntry) bool {
		return slices.ContainsFunc(w.Callers(filepath.Join(parent, entry.Name())), generates)
	})
}

// UnwrittenSource returns a pattern of .gitignore which suggests that something writes a configuration file
// into the module in dir before a plan, and has not yet. It returns "" for none.
func (w *Workspace) UnwrittenSource(dir string) string {
	return w.saved.unwritten.Get(dir, func() string {
		if patterns := git.IgnoredSources(w.files, w.repository(dir), dir); len(patterns) > 0 {
			return patterns[0]
		}
		return ""
	})
}
