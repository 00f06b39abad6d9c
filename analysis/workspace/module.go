package workspace

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/vfs"
	"hcl-ls/internal/parallel"
)

// Module returns the module in a directory. It has no files if there is none.
func (w *Workspace) Module(dir string) *config.Module {
	return w.modules.Get(dir, func() *config.Module {
		reader := w.readerOf(dir)
		edited := w.editedFiles(dir, syntax.Config)

		return vfs.Derive(w.files.Directory(dir), w.moduleKey(dir, reader, edited), func() *config.Module {
			files := w.Files(dir, syntax.Config)
			if len(edited) > 0 {
				parseOnAllCores(files)
			}
			return config.NewModule(dir, files, reader)
		})
	})
}

// moduleKey covers all that the module in dir is made of, apart from its files on disk.
func (w *Workspace) moduleKey(dir string, reader dialect.Dialect, edited []*syntax.File) digest.Hash {
	key := digest.Hash{}.Int(int(reader))
	for _, file := range edited {
		key = key.Text(file.Path).Mix(file.Hash)
	}
	for _, link := range w.files.Directory(dir).Links {
		key = key.Bool(w.trustsLink(link))
	}
	return key
}

// VariablesOf returns a module that has all the variables of the one in dir, or of the one that the unit there runs, and may lack all else.
// It is for looking at many roots, which then need not be parsed.
func (w *Workspace) VariablesOf(dir string) *config.Module {
	if w.IsUnit(dir) {
		return w.Root(dir).Top()
	}
	if len(w.editedFiles(dir, syntax.Config)) > 0 {
		return w.Module(dir)
	}
	// A type of its own, since a directory remembers one value of each.
	type partial struct{ *config.Module }
	reader := w.readerOf(dir)
	return vfs.Derive(w.files.Directory(dir), w.moduleKey(dir, reader, nil), func() partial {
		files := w.Files(dir, syntax.Config)
		for i, file := range files {
			files[i] = file.Mentioning("variable")
		}
		return partial{config.NewModule(dir, files, reader)}
	}).Module
}

// HasModule reports whether a directory holds a configuration file. It parses none.
func (w *Workspace) HasModule(dir string) bool {
	isSource := func(entry fs.DirEntry) bool { return config.IsSource(entry.Name()) && !entry.IsDir() }
	return slices.ContainsFunc(w.List(dir), isSource) || len(w.editedFiles(dir, syntax.Config)) > 0
}

// parseBatch is the number of chunks that are worth a goroutine.
const parseBatch = 32

// parseOnAllCores is for a module that someone is waiting for.
func parseOnAllCores(files []*syntax.File) {
	var fresh []syntax.FileChunk
	for _, file := range files {
		for _, chunk := range file.Chunks {
			if !chunk.IsDerived() {
				fresh = append(fresh, chunk)
			}
		}
	}
	if len(fresh) <= parseBatch {
		return
	}
	// A chunk that this fails on is met again when the module is built.
	_ = parallel.Each(slices.Collect(slices.Chunk(fresh, parseBatch)), func(_ int, batch []syntax.FileChunk) error {
		config.Prepare(batch)
		return nil
	})
}

// chosenDialect returns the dialect that the user or the project file names for a directory, or "".
func (w *Workspace) chosenDialect(dir string) string {
	if w.options.Dialect != "" {
		return w.options.Dialect
	}
	return w.Project(dir).Dialect
}

// moduleIn returns the module that a call of a directory gets, or nil if the directory is missing or empty.
func (w *Workspace) moduleIn(dir string) *config.Module {
	if module := w.Module(dir); len(module.Files) > 0 || len(w.List(dir)) > 0 {
		return module
	}
	return nil
}

// localSource is a source in the module of a directory.
type localSource struct{ dir, source string }

// IsLocal reports whether the source of a module call is a path from the calling module.
func IsLocal(source string) bool {
	first, _, _ := strings.Cut(strings.ReplaceAll(source, `\`, "/"), "/")
	return first == "." || first == ".."
}

// LocalDir returns the directory that a module call leads to, if its source is a local path.
func (w *Workspace) LocalDir(call *config.Node) (string, bool) {
	source := w.SourceOf(call).Address
	if !IsLocal(source) {
		return "", false
	}
	return w.localDir(localSource{call.Module.Dir, source}), true
}

// localDir resolves links as Terraform does. If envs/app is a link to modules/app, its call of "../label" gets modules/label.
func (w *Workspace) localDir(local localSource) string {
	return w.saved.localModules.Get(local, func() string {
		from := local.dir
		if !w.Downloaded(from) {
			from = w.files.Resolve(from)
		}
		return w.Canonical(filepath.Join(from, strings.ReplaceAll(local.source, `\`, "/")))
	})
}
