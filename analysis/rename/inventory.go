package rename

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"hcl-ls/analysis"
	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/vfs"
	"hcl-ls/analysis/workspace"
)

// inventory is all that a rename has to consider. That is more than the snapshot
// indexes: a module that is skipped, or lies in a hidden directory, is still planned.
type inventory struct {
	snapshot *analysis.Snapshot
	resolver *scope.Resolver
	folders  []string

	// The rest is set by survey.
	dirs []string
	// modules are those of dirs that hold configuration.
	modules []string
	// spelt gives each of dirs by its real path, which has no links.
	spelt map[string]string
	// links gives the symbolic links to each real path.
	links map[string][]string
	calls []callSite
	// units are the environments of the Terragrunt units.
	units []*workspace.Environment
}

// newInventory returns the inventory for a request that comes from a file.
func newInventory(s *analysis.Snapshot, from *syntax.File) *inventory {
	folders := append(slices.Clone(s.Options().Folders), s.Folder(from.Dir()))
	slices.Sort(folders)
	return &inventory{snapshot: s, resolver: scope.NewResolver(s), folders: slices.Compact(folders)}
}

// survey finds the directories, the links, the module calls and the units. Of the modules that no unit runs, it parses only the module blocks.
func (w *inventory) survey(ctx context.Context) error {
	for _, folder := range w.folders {
		w.addDirs(folder)
	}
	if len(w.dirs) >= workspace.MaxDirs {
		return errors.New("the workspace has too many directories to search for uses; open a smaller folder")
	}
	for _, buffer := range w.snapshot.Buffers() {
		if len(w.snapshot.List(buffer.Dir())) == 0 {
			w.dirs = append(w.dirs, buffer.Dir())
		}
	}
	slices.Sort(w.dirs)
	w.dirs = slices.Compact(w.dirs)
	w.spelt = map[string]string{}
	w.links = map[string][]string{}
	for _, dir := range w.dirs {
		if err := ctx.Err(); err != nil {
			return err
		}
		w.spelt[w.realPath(dir)] = dir
		w.addLinks(dir)
		files := w.snapshot.Files(dir, syntax.Config)
		if len(files) > 0 {
			w.modules = append(w.modules, dir)
		}
		for _, file := range files {
			w.calls = append(w.calls, w.callSites(file)...)
		}
		w.addUnit(dir)
	}
	w.resolver = w.resolverFor(w.snapshot)
	return nil
}

func (w *inventory) addUnit(dir string) {
	if !w.snapshot.IsUnit(dir) {
		return
	}
	for _, id := range w.snapshot.EnvironmentsOf(dir) {
		if e := w.snapshot.Environment(id); e.Root.Unit != nil {
			w.units = append(w.units, e)
		}
	}
}

// caches are hidden directories that tools fill, and that hold none of the user's own files.
var caches = []string{
	".git", ".hg", ".svn", ".jj", ".terraform", ".terraform.d", ".terragrunt-cache", ".terragrunt-stack", ".external_modules", ".infracost",
	".cache", ".direnv", ".devbox", ".venv", ".tox", ".yarn", ".gradle", ".next", ".history",
}

// addDirs adds a directory and all under it, but no hidden one that is a cache or another checkout.
func (w *inventory) addDirs(top string) {
	isGit := func(entry fs.DirEntry) bool { return entry.Name() == ".git" }
	var checkouts []string
	for _, dir := range w.snapshot.Search(top).All {
		entries := w.snapshot.List(dir)
		if !slices.Contains(w.folders, top) && slices.ContainsFunc(entries, isGit) {
			checkouts = append(checkouts, dir)
		}
		if slices.ContainsFunc(checkouts, func(checkout string) bool { return vfs.Within(checkout, dir) }) {
			continue
		}
		w.dirs = append(w.dirs, dir)
		for _, entry := range entries {
			isHidden := entry.IsDir() && strings.HasPrefix(entry.Name(), ".")
			if isHidden && !slices.Contains(caches, entry.Name()) && len(w.dirs) < workspace.MaxDirs {
				w.addDirs(filepath.Join(dir, entry.Name()))
			}
		}
	}
}

// resolverFor returns a resolver that knows all the workspace's modules, for a snapshot with the same calls.
func (w *inventory) resolverFor(s *analysis.Snapshot) *scope.Resolver {
	r := scope.NewResolver(s)
	for _, call := range w.calls {
		if callee, ok := w.spelt[call.target]; ok && workspace.IsLocal(call.source) {
			r.AddCaller(callee, call.at.File.Dir())
		}
	}
	indexed := w.snapshot.Modules()
	for _, dir := range w.modules {
		if _, ok := slices.BinarySearch(indexed, dir); !ok && w.mentions(dir, "templatefile") {
			r.AddRenderer(dir)
		}
	}
	return r
}

// mentions reports whether the configuration in a directory holds a text.
func (w *inventory) mentions(dir, text string) bool {
	return slices.ContainsFunc(w.snapshot.Files(dir, syntax.Config), func(file *syntax.File) bool { return strings.Contains(file.Text, text) })
}

// files returns the workspace's files of a kind.
func (w *inventory) files(kind syntax.Kind) []*syntax.File {
	var files []*syntax.File
	for _, dir := range w.dirs {
		files = append(files, w.snapshot.Files(dir, kind)...)
	}
	return files
}

// home returns the nearest module at or above a directory, or "".
func (w *inventory) home(dir string) string { return vfs.Nearest(w.modules, dir) }

// isRoot reports whether a module may be planned on its own, or by a unit.
func (w *inventory) isRoot(dir string) bool {
	callers := w.resolver.Callers(dir)
	return len(callers) == 0 || slices.ContainsFunc(callers, w.snapshot.IsUnit) || workspace.BackendOf(w.snapshot.Module(dir)).Block != nil
}

// checkReadable refuses if a configuration file of a module can't be read.
func (w *inventory) checkReadable(dirs ...string) error {
	for _, dir := range dirs {
		if err := w.checkReadableKind(dir, syntax.Config); err != nil {
			return err
		}
	}
	return nil
}

func (w *inventory) checkReadableKind(dir string, kind syntax.Kind) error {
	for _, entry := range w.snapshot.List(dir) {
		path := filepath.Join(dir, entry.Name())
		if syntax.KindOf(path) != kind || !entry.Type().IsRegular() || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		if file := w.snapshot.File(path); file == nil || len(file.Text) > syntax.MaxFileSize {
			return fmt.Errorf("%s is unreadable or too large, and may hide a use; rename by hand", w.relative(path))
		}
	}
	return nil
}
