package workspace

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/git"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/terragrunt"
	"hcl-ls/analysis/vfs"
)

// Edited returns the files that differ from those of the base, in the repository that holds a directory, in order.
// Unsaved text counts. There are none if there is no base. The caller must not change the list.
func (w *Workspace) Edited(dir string) []string {
	base := w.Base(dir)
	if base.Err != nil || w.lasting.self != nil {
		return nil
	}
	return w.edited.Get(base, func() []string {
		paths := slices.Clone(w.editedOnDisk(base))
		for _, file := range w.Buffers() {
			if vfs.Within(base.revision.Top, file.Path) && !w.Downloaded(file.Path) && !base.has(file) {
				paths = append(paths, file.Path)
			}
		}
		return distinct(paths)
	})
}

func (w *Workspace) editedOnDisk(base *Base) []string {
	return w.saved.edited.Get(base, func() []string {
		return base.revision.Changed(func(path string, isDir bool) bool {
			return w.Downloaded(path) || isIgnored(w.saved.workspace.files, base.revision.Top, path, isDir)
		})
	})
}

// isIgnored is [git.Ignores] for a directory too.
func isIgnored(files *vfs.View, top, path string, isDir bool) bool {
	if isDir {
		// What is ignored whatever its name is so by a rule for the directory.
		path = filepath.Join(path, "\x00")
	}
	return git.Ignores(files, top, path)
}

// has reports whether the base has a file with the same text.
func (b *Base) has(file *syntax.File) bool {
	old := b.Workspace.File(file.Path)
	return old != nil && old.Hash == file.Hash
}

// IsTouched reports whether the plan of an environment may differ from what the base has applied, by the paths of the edited files.
func (w *Workspace) IsTouched(id EnvironmentID) bool {
	return len(w.Edited(id.Dir)) > 0 && slices.ContainsFunc(w.Reach(id.Dir), w.readsEdited)
}

// Touched returns the environments for which [Workspace.IsTouched] holds, in the repository that holds a directory. It parses no other root.
func (w *Workspace) Touched(dir string) []EnvironmentID {
	if len(w.Edited(dir)) == 0 {
		return nil
	}
	dirs := slices.Concat(w.Modules(), w.saved.units().dirs)
	return w.EnvironmentsPlanning(slices.DeleteFunc(dirs, func(other string) bool {
		return w.repository(other) != w.repository(dir) || !w.readsEdited(other)
	}))
}

// readsEdited reports whether a plan may read an edited file for the module or the unit in dir.
func (w *Workspace) readsEdited(dir string) bool {
	return w.readersOfEdited.Get(dir, func() bool {
		edited := w.Edited(dir)
		if w.IsUnit(dir) && slices.ContainsFunc(w.EnvironmentsOf(dir), func(id EnvironmentID) bool { return w.unitReads(id, edited) }) {
			return true
		}
		for _, link := range w.files.Directory(dir).Links {
			if _, isEdited := slices.BinarySearch(edited, w.files.Resolve(link)); isEdited {
				return true
			}
		}
		return slices.ContainsFunc(edited, func(path string) bool { return w.planMayRead(dir, path) })
	})
}

func (w *Workspace) unitReads(id EnvironmentID, edited []string) bool {
	unit := w.Unit(id)
	return unit == nil || len(unit.Reads.Among(edited)) > 0 || len(w.EditedUnread(unit)) > 0
}

// IsAdded reports whether the base lacks an edited file.
func (w *Workspace) IsAdded(path string) bool {
	return !w.Base(filepath.Dir(path)).Workspace.files.Exists(path)
}

// IsDeleted reports whether the work tree lacks an edited file.
func (w *Workspace) IsDeleted(path string) bool { return !w.files.Exists(path) }

// EditedUnread returns the edited files that a unit may read, though hcl-ls does not.
func (w *Workspace) EditedUnread(unit *terragrunt.Unit) []string {
	return slices.DeleteFunc(slices.Clone(w.Edited(unit.File.Dir())), func(path string) bool {
		return config.IsSource(path) || !unit.Unread.Fit(path) || w.hasTokensOfBase(path)
	})
}

// hasTokensOfBase reports whether an edited file is HCL in which only comments and layout have changed.
func (w *Workspace) hasTokensOfBase(path string) bool {
	if syntax.KindOf(path) == syntax.Plain {
		return false
	}
	file, old := w.File(path), w.Base(filepath.Dir(path)).Workspace.File(path)
	return file != nil && old != nil && slices.Equal(syntax.Tokens(file.Text), syntax.Tokens(old.Text))
}

// EditedUnloaded returns the edited variable files that no environment is known to read, in the repository that holds a directory.
func (w *Workspace) EditedUnloaded(dir string) []string {
	return slices.DeleteFunc(slices.Clone(w.Edited(dir)), func(path string) bool {
		if syntax.KindOf(path) != syntax.Variables || w.IsDeleted(path) || w.IsAdded(path) || isInert(path) || w.hasTokensOfBase(path) {
			return true
		}
		isReadByUnit := func(id EnvironmentID) bool {
			unit := w.Unit(id)
			return unit != nil && (unit.Unread.Fit(path) || len(unit.Reads.Among([]string{path})) > 0)
		}
		return IsAutomatic(path) && w.HasModule(filepath.Dir(path)) || len(w.RootsGiven(path)) > 0 || slices.ContainsFunc(w.Touched(dir), isReadByUnit)
	})
}

// planMayRead reports whether a plan of the module in dir may read the file at a path.
func (w *Workspace) planMayRead(dir, path string) bool {
	switch {
	case config.IsSource(path):
		return filepath.Dir(path) == dir && w.Module(dir).Effect() != w.Base(dir).Workspace.Module(dir).Effect()
	case vfs.Within(dir, path) || vfs.Within(path, dir):
		return true
	case isProjectFile(path):
		return vfs.Within(filepath.Dir(path), dir)
	case syntax.KindOf(path) == syntax.Variables:
		// One that has been deleted is known only to the base.
		giver := w
		if !w.files.Exists(path) {
			giver = w.Base(dir).Workspace
		}
		if slices.Contains(giver.RootsGiven(path), dir) {
			return true
		}
	}
	return slices.ContainsFunc(w.climbsIn(dir), func(start string) bool { return strings.Contains(filepath.ToSlash(path), "/"+start) })
}

// climb matches a path that leaves its directory, and takes the plain text that follows.
var climb = regexp.MustCompile(`(?:\.\./|\.\.")+([^"$%*?{\[\s]*)`)

// climbsIn returns how each path in the module in dir goes on that leaves the module, apart from the sources of its calls:
//
//	file("${path.module}/../settings/${var.stage}.yaml") # settings/
func (w *Workspace) climbsIn(dir string) []string {
	return w.climbs.Get(dir, func() []string {
		var starts []string
		for _, entry := range w.List(dir) {
			path := filepath.Join(dir, entry.Name())
			if !config.IsSource(path) && syntax.KindOf(path) != syntax.Variables {
				continue
			}
			file := w.Buffer(path)
			if file == nil {
				file, _ = w.files.Skim(path)
			}
			if file != nil && strings.Contains(file.Text, "..") {
				starts = append(starts, climbsOf(file.Text)...)
			}
		}
		return distinct(starts)
	})
}

func climbsOf(text string) (starts []string) {
	for line := range strings.Lines(text) {
		name, _, _ := strings.Cut(line, "=")
		isCallSource := strings.TrimSpace(name) == "source" && !strings.Contains(line, "(")
		if isCallSource || !strings.Contains(line, "../") && !strings.Contains(line, `/.."`) {
			continue
		}
		for _, match := range climb.FindAllStringSubmatch(line, -1) {
			start := match[1]
			if strings.HasSuffix(match[0], `"`+start) {
				start = ""
			}
			starts = append(starts, start)
		}
	}
	return starts
}
