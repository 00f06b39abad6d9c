package workspace

import (
	"io/fs"
	"path/filepath"
	"slices"

	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/terragrunt"
)

// layout is what the names of the files on disk tell of the workspace folders. Unlike the [index], it
// takes no file to be read, which matters in a base: there each has to be unpacked. Its lists are in order.
type layout struct {
	// modules are the directories that hold a module, less those in skipped, which the project file leaves out of all else.
	modules, skipped []string
	// varFiles are the paths of all variable files.
	varFiles []string
	// units are the directories that hold a terragrunt.hcl.
	units []string
}

func (w *Workspace) findLayout() *layout {
	var dirs []string
	for _, folder := range w.options.Folders {
		search := w.Search(folder)
		w.watchForNewModules(folder, search)
		dirs = append(dirs, search.WithHCL...)
	}
	isConfig := func(entry fs.DirEntry) bool { return isListed(entry.Name(), syntax.Config) && !entry.IsDir() }
	l := &layout{}
	for _, dir := range distinct(dirs) {
		entries := w.List(dir)
		isModule := slices.ContainsFunc(entries, isConfig)
		if w.Project(dir).Skips(dir) {
			if isModule {
				l.skipped = append(l.skipped, dir)
			}
			continue
		}
		if isModule {
			l.modules = append(l.modules, dir)
		}
		if w.holds(dir, terragrunt.UnitFile) {
			l.units = append(l.units, dir)
		}
		for _, entry := range entries {
			if isListed(entry.Name(), syntax.Variables) && !entry.IsDir() {
				l.varFiles = append(l.varFiles, filepath.Join(dir, entry.Name()))
			}
		}
	}
	return l
}

// SkippedModules returns the directories that hold a module and that the project file skips, in order.
func (w *Workspace) SkippedModules() []string { return w.saved.layout().skipped }

// watchForNewModules has the places watched where a module is likely to appear: the directories that lead to
// HCL, and those right under them. Trees with no HCL, such as build output, would use up the system's watches.
func (w *Workspace) watchForNewModules(folder string, search Search) {
	if w.options.Watch == nil {
		return
	}
	leadsToHCL := map[string]bool{folder: true}
	for _, dir := range search.WithHCL {
		for ; !leadsToHCL[dir]; dir = filepath.Dir(dir) {
			leadsToHCL[dir] = true
		}
	}
	for _, dir := range search.All {
		if dir == folder || leadsToHCL[filepath.Dir(dir)] {
			w.files.Directory(dir)
		}
	}
}
