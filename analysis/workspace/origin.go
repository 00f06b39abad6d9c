package workspace

import (
	"path/filepath"
	"strings"

	"hcl-ls/analysis/terragrunt"
	"hcl-ls/analysis/vfs"
)

// Origin says who put some code where it is.
type Origin uint8

// The origins.
const (
	// Own code is the user's.
	Own Origin = iota
	// Installed code is in a root's data directory, where terraform init put it, or in a directory that Terragrunt writes.
	Installed
	// Cached code is in the user's cache, where hcl-ls fetch put it.
	Cached
)

// OriginOf returns the origin of a file or a directory.
func (w *Workspace) OriginOf(path string) Origin {
	switch {
	case w.inModuleCache(path):
		return Cached
	case vfs.HasElement(path, defaultDataDir) || w.inChosenDataDir(path):
		return Installed
	case strings.Contains(path, ".terragrunt-") && (vfs.HasElement(path, terragrunt.CacheDir) || vfs.HasElement(path, terragrunt.StackDir)):
		return Installed
	}
	return Own
}

// Downloaded reports whether a path is part of a module that a tool has fetched. Such code is read, and never linted or edited.
func (w *Workspace) Downloaded(path string) bool { return w.OriginOf(path) != Own }

func (w *Workspace) inModuleCache(path string) bool {
	cache := w.options.ModuleCache
	return cache != "" && (vfs.Within(cache, path) || vfs.Within(w.files.Resolve(cache), path))
}

// inChosenDataDir goes by the manifest, since TF_DATA_DIR may be any name, and may lead out of the root.
func (w *Workspace) inChosenDataDir(path string) bool {
	if w.options.DataDir == "" || !vfs.HasElement(path, modulesDir) {
		return false
	}
	for dir := path; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if filepath.Base(dir) == modulesDir && w.files.Directory(dir).Entry(manifestFile) != nil {
			return true
		}
	}
	return false
}

// rootsUsing returns the roots that plan the downloaded module in dir. Hundreds may share a copy, so the
// roots of the open files stand for them all if any has it. A module that no root has stands for itself.
func (w *Workspace) rootsUsing(dir string) []string {
	return w.users.Get(dir, func() []string {
		if roots := w.usersAbove(w.EditedModules(), dir); len(roots) > 0 {
			return roots
		}
		const separator = string(filepath.Separator)
		if root, _, ok := strings.Cut(dir, separator+defaultDataDir+separator); ok && w.OriginOf(dir) == Installed {
			return []string{root}
		}
		roots := w.saved.users.Get(dir, func() []string {
			unedited := w.withBuffers(w.saved.workspace.files)
			return unedited.usersAbove(append(unedited.Modules(), w.saved.units().dirs...), dir)
		})
		if len(roots) == 0 {
			return []string{dir}
		}
		return roots
	})
}

// usersAbove returns those roots of some modules that plan the module in dir.
func (w *Workspace) usersAbove(modules []string, dir string) []string {
	var roots []string
	for _, module := range modules {
		if !w.Downloaded(module) {
			roots = append(roots, w.Roots(module)...)
		}
	}
	var users []string
	for _, root := range distinct(roots) {
		if w.Root(root).tree().has(dir) {
			users = append(users, root)
		}
	}
	return users
}
