package workspace

import (
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/vfs"
	"hcl-ls/internal/parallel"
)

// outline is the little that is kept of a directory that nobody has asked about.
type outline struct {
	// sources are those of its calls of local modules.
	sources []string
	// renders says that it mentions templatefile, and hasLocalBackend that it seems to name that backend.
	renders, hasLocalBackend bool
	// movesWorkspaces says that it mentions workspace_dir, and computesSource that the source of a call is no plain string.
	movesWorkspaces, computesSource bool
	// pieces holds the [piecesOf] each configuration file.
	pieces []digest.Hash
}

// index says who calls whom in the workspace folders, as they are on disk. Its lists hold directories, in order.
type index struct {
	*layout
	// renderers are the modules that mention templatefile.
	renderers map[string]bool
	// copies counts the modules that have each of the [piecesOf] a file.
	copies  map[digest.Hash]int
	callers map[string][]string
	// unitDirs are those of the Terragrunt units.
	unitDirs []string
	// linkers gives the modules that have a link to a file.
	linkers map[string][]string

	// lastGraph is the latest graph that was laid over the index. Most edits leave it as it was.
	lastGraph atomic.Pointer[graph]
}

func (w *Workspace) buildIndex() *index {
	x := &index{
		layout: w.saved.layout(), renderers: map[string]bool{}, copies: map[digest.Hash]int{},
		callers: map[string][]string{}, linkers: map[string][]string{},
	}
	outlines := make([]outline, len(x.modules))
	// A directory that this fails on counts as no caller.
	_ = parallel.Each(x.modules, func(i int, dir string) error {
		outlines[i] = w.outlineOf(dir)
		return nil
	})
	for i, dir := range x.modules {
		w.addToIndex(x, dir, outlines[i])
	}
	// A unit counts as a caller of its module, which so is no root by itself.
	x.unitDirs = w.saved.units().dirs
	for _, dir := range x.unitDirs {
		for _, module := range w.localModulesOfUnit(dir) {
			x.callers[module] = distinct(append(x.callers[module], dir))
		}
	}
	return x
}

func (w *Workspace) outlineOf(dir string) outline {
	return vfs.Derive(w.files.Directory(dir), digest.Hash{}, func() outline { return w.outline(dir) })
}

func (w *Workspace) addToIndex(x *index, dir string, o outline) {
	if o.renders {
		x.renderers[dir] = true
	}
	for _, hash := range o.pieces {
		x.copies[hash]++
	}
	var callees []string
	if o.computesSource {
		callees = w.calleesBeforeIndex(dir)
	}
	for _, source := range o.sources {
		callees = append(callees, w.localDir(localSource{dir, source}))
	}
	for _, callee := range distinct(callees) {
		x.callers[callee] = append(x.callers[callee], dir)
	}
	for _, link := range w.files.Directory(dir).Links {
		target := w.files.Resolve(link)
		x.linkers[target] = append(x.linkers[target], dir)
	}
}

// calleesBeforeIndex returns the local modules that the one in dir calls, without asking the index.
// Which program reads a directory with .tofu files depends on its callers, so here that is taken to be OpenTofu.
func (w *Workspace) calleesBeforeIndex(dir string) []string {
	if w.chosenDialect(dir) != "" || !w.hasTofuFile(dir) {
		return slices.Clone(w.calleesOf(dir).dirs)
	}
	return w.calleesIn(config.NewModule(dir, w.Files(dir, syntax.Config), dialect.OpenTofu)).dirs
}

// outline parses only the module calls of a directory, and keeps no tree.
func (w *Workspace) outline(dir string) outline {
	var o outline
	for _, entry := range w.List(dir) {
		if !isListed(entry.Name(), syntax.Config) || entry.IsDir() {
			continue
		}
		file, err := w.files.Skim(filepath.Join(dir, entry.Name()))
		if err != nil {
			continue
		}
		o.renders = o.renders || strings.Contains(file.Text, "templatefile")
		o.hasLocalBackend = o.hasLocalBackend || localBackend.MatchString(file.Text)
		o.movesWorkspaces = o.movesWorkspaces || strings.Contains(file.Text, "workspace_dir")
		o.pieces = append(o.pieces, piecesOf(file)...)
		for _, source := range config.Sources(file) {
			o.computesSource = o.computesSource || source == ""
			if IsLocal(source) {
				o.sources = append(o.sources, source)
			}
		}
	}
	return o
}

// roots returns the modules that no other calls, and the units, in order.
func (x *index) roots() []string {
	return slices.DeleteFunc(distinct(slices.Concat(x.modules, x.unitDirs)), func(dir string) bool { return len(x.callers[dir]) > 0 })
}

// distinct sorts texts in place, and returns them without repeats.
func distinct(texts []string) []string {
	slices.Sort(texts)
	return slices.Compact(texts)
}
