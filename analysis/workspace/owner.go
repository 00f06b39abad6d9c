package workspace

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/vfs"
)

// looseFiles says which modules the variable files that Terraform does not load unasked may be for, by their paths alone.
type looseFiles struct {
	// candidates gives the directories for a file, the likeliest first.
	candidates map[string][]string
	// byModule gives the files that have a module among their candidates, in order.
	byModule map[string][]string
}

func (w *Workspace) findLooseFiles() *looseFiles {
	x := w.saved.layout()
	// Only the index tells roots from other modules, and most workspaces have no file that needs it.
	roots := sync.OnceValue(func() []string { return w.saved.index().roots() })
	rootsByName := sync.OnceValue(func() map[string][]string {
		byName := map[string][]string{}
		for _, root := range roots() {
			byName[filepath.Base(root)] = append(byName[filepath.Base(root)], root)
		}
		return byName
	})
	loose := &looseFiles{candidates: map[string][]string{}, byModule: map[string][]string{}}
	for _, path := range x.varFiles {
		dir := filepath.Dir(path)
		home := vfs.Nearest(x.modules, dir)
		if home == dir && IsAutomatic(path) {
			continue
		}
		var candidates []string
		if home != dir {
			// variables/prod/ROOT.tfvars, or variables/ROOT/prod.tfvars
			candidates = append(nearest(rootsByName()[stemOf(path)], dir), nearest(rootsByName()[filepath.Base(dir)], dir)...)
		}
		if home != "" {
			candidates = append(candidates, home)
		} else if root := onlyRootBeside(roots(), dir); root != "" {
			candidates = append(candidates, root)
		}
		loose.candidates[path] = candidates
		for _, module := range distinct(slices.Clone(candidates)) {
			loose.byModule[module] = append(loose.byModule[module], path)
		}
	}
	return loose
}

// stemOf returns the name of a variable file without its endings.
func stemOf(path string) string {
	name := strings.TrimSuffix(filepath.Base(path), ".json")
	return strings.TrimSuffix(strings.TrimSuffix(name, ".tfvars"), ".auto")
}

// nearest returns those of some roots that share the deepest directory with dir.
func nearest(roots []string, dir string) []string {
	for ; len(roots) > 0 && filepath.Dir(dir) != dir; dir = filepath.Dir(dir) {
		under := slices.DeleteFunc(slices.Clone(roots), func(root string) bool { return !vfs.Within(dir, root) })
		if len(under) > 0 {
			return under
		}
	}
	return nil
}

// onlyRootBeside returns the root for variable files that lie under no module, as envs/ does beside src/. It returns "" if several are as near.
func onlyRootBeside(roots []string, dir string) string {
	if near := nearest(roots, dir); len(near) == 1 {
		return near[0]
	}
	return ""
}

// settingsOf returns the names that a variable file on disk sets. It returns nil only for one that is missing or broken, such as a template for one.
func (w *Workspace) settingsOf(path string) []string {
	entry := w.files.Directory(filepath.Dir(path)).Entry(filepath.Base(path))
	if entry == nil {
		return nil
	}
	file := w.listedFile(path, entry)
	if file.Broken() {
		return nil
	}
	names := []string{}
	for _, chunk := range file.Chunks {
		for _, attr := range syntax.Attributes(chunk.Tree().Body) {
			names = append(names, attr.Name)
		}
	}
	return names
}

// declaredBy returns how many of some names are variables of the module in dir.
func (w *Workspace) declaredBy(dir string, names []string) int {
	m := w.VariablesOf(dir)
	count := 0
	for _, name := range names {
		if m.Variable(name) != nil {
			count++
		}
	}
	return count
}

// ownerOf returns the directory of the module that a loose variable file is for: the candidate
// that declares the most of its names, and at least half. It returns "" if none does.
func (w *Workspace) ownerOf(path string) string {
	return w.saved.owners.Get(path, func() string {
		onDisk := w.saved.workspace
		names := onDisk.settingsOf(path)
		candidates := w.saved.looseFiles().candidates[path]
		// An empty file holds the place of an environment that overrides nothing.
		if isEmpty := names != nil && len(names) == 0; isEmpty && len(candidates) > 0 {
			return candidates[0]
		}
		owner := ""
		most := 0
		for _, dir := range candidates {
			if count := onDisk.declaredBy(dir, names); count > most && 2*count >= len(names) {
				owner = dir
				most = count
			}
		}
		return owner
	})
}
