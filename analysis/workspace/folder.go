package workspace

import (
	"os"
	"path/filepath"
	"slices"

	"hcl-ls/analysis/project"
	"hcl-ls/analysis/vfs"
)

// Repository returns the top of the git repository on disk that holds a directory, or the directory itself.
func Repository(dir string) string {
	for top := dir; ; top = filepath.Dir(top) {
		if isRepository(top) {
			return top
		}
		if filepath.Dir(top) == top {
			return dir
		}
	}
}

func isRepository(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}

// Spell returns the path of a directory from its workspace folder, as messages name it.
func (w *Workspace) Spell(dir string) string {
	relative, err := filepath.Rel(w.Folder(dir), dir)
	if err != nil || relative == "." {
		return filepath.Base(dir)
	}
	return filepath.ToSlash(relative)
}

// Folder returns the workspace folder that holds a directory. Outside them
// all, it returns the git repository, or else the directory.
func (w *Workspace) Folder(dir string) string {
	found := ""
	for _, folder := range w.options.Folders {
		if vfs.Within(folder, dir) && len(folder) > len(found) {
			found = folder
		}
	}
	if found != "" {
		return found
	}
	return w.repository(dir)
}

func (w *Workspace) repository(dir string) string {
	return w.saved.repositories.Get(dir, func() string { return Repository(dir) })
}

// Canonical returns the one name by which the workspace knows a directory. Its
// links are resolved, apart from those by which the user opened its folder.
func (w *Workspace) Canonical(dir string) string {
	if w.Downloaded(dir) {
		// .terraform may be a link to a shared cache, and its place says which root it serves.
		return dir
	}
	return w.underFolder(w.files.Follow(dir))
}

// underFolder spells a path without links as the user does, if it lies in a folder that was opened through one.
func (w *Workspace) underFolder(target string) string {
	for _, folder := range w.options.Folders {
		if resolved := w.files.Resolve(folder); vfs.Within(resolved, target) {
			return filepath.Join(folder, target[len(resolved):])
		}
	}
	return target
}

// ReadableDirs returns the directories in which the content of some modules may name a file to
// be read: the workspace, those modules, and the user's ReadPaths. root is one of the modules.
func (w *Workspace) ReadableDirs(root string, modules ...string) []string {
	return slices.Concat(w.options.Folders, w.options.ReadPaths, modules, []string{root, w.Folder(root)})
}

// mayRead reports whether the module in dir may name a path to be read.
func (w *Workspace) mayRead(dir, path string) bool {
	return vfs.Confined(w.files, path, w.ReadableDirs(dir))
}

// Readable reports whether a path exists, and the module in dir may read it.
func (w *Workspace) Readable(dir, path string) bool {
	return w.mayRead(dir, path) && w.files.Exists(path)
}

// Project returns the nearest project file at or above a directory, within its workspace folder, with the editor's text if it is open.
func (w *Workspace) Project(dir string) *project.Project {
	return w.saved.projects.Get(dir, func() *project.Project {
		if entry := w.files.Directory(dir).Entry(project.FileName); entry != nil && !entry.IsDir() {
			return project.Parse(w.saved.workspace.listedFile(filepath.Join(dir, project.FileName), entry), w.projectFiles(dir))
		}
		if dir == w.Folder(dir) || filepath.Dir(dir) == dir {
			return &project.Project{}
		}
		return w.Project(filepath.Dir(dir))
	})
}
