package workspace

import (
	"io/fs"
	"path/filepath"
	"slices"

	"hcl-ls/analysis/assume"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/git"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/vfs"
)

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
