package workspace

import (
	"hcl-ls/analysis/git"
	"hcl-ls/analysis/syntax"
)

// manyCopies is the number of modules from which a file that each has a copy of is taken for a template.
const manyCopies = 3

// IsBoilerplate reports whether many modules have a file as it is on disk, or any other links to it. What one module leaves unused of it, another needs.
func (w *Workspace) IsBoilerplate(file *syntax.File) bool {
	x := w.saved.index()
	if len(x.linkers[w.files.Resolve(file.Path)]) > 0 {
		return true
	}
	onDisk, err := w.files.OnDisk(file.Path)
	return err == nil && x.copies[onDisk.Hash] >= manyCopies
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
