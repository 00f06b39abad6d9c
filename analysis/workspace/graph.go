package workspace

import (
	"maps"
	"slices"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/internal/lazy"
)

// callees are the local modules that one module calls, or that one unit runs.
type callees struct {
	// dirs are in order.
	dirs []string
	// hash covers which call leads where, which a link can change with no edit.
	hash digest.Hash
}

func (w *Workspace) calleesOf(dir string) *callees {
	return w.callees.Get(dir, func() *callees { return w.calleesIn(w.Module(dir)) })
}

func (w *Workspace) calleesIn(m *config.Module) *callees {
	c := &callees{}
	for _, call := range m.Calls {
		if callee, ok := w.LocalDir(call); ok {
			c.dirs = append(c.dirs, callee)
			c.hash = c.hash.Text(callee).Bool(len(w.List(callee)) > 0)
		}
	}
	if w.IsUnit(m.Dir) {
		for _, dir := range w.localModulesOfUnit(m.Dir) {
			c.dirs = append(c.dirs, dir)
			c.hash = c.hash.Text(dir)
		}
	}
	c.dirs = distinct(c.dirs)
	return c
}

// Reach returns a module's directory and those of all the local modules under it.
// The caller must not change the list.
func (w *Workspace) Reach(dir string) []string {
	return w.reach.Get(dir, func() []string {
		dirs := []string{dir}
		seen := map[string]bool{w.files.Resolve(dir): true}
		for i := 0; i < len(dirs); i++ {
			for _, callee := range w.calleesOf(dirs[i]).dirs {
				// Under .terraform links are kept, and one can give a directory endless names.
				if target := w.files.Resolve(callee); !seen[target] {
					seen[target] = true
					dirs = append(dirs, callee)
				}
			}
		}
		return dirs
	})
}

// graph is who calls whom: the index, with the calls of the edited modules in place of those on disk.
type graph struct {
	index *index
	// edited gives the callees of each module that has unsaved text. key is a hash of that, and of which have a .tofu file.
	edited      map[string][]string
	key         digest.Hash
	ancestries  lazy.Map[string, *ancestry]
	reachesTofu lazy.Map[string, bool]
}

// ancestry is what lies above a module.
type ancestry struct {
	// dirs holds the module and all that reach it.
	dirs  map[string]bool
	roots []string
}

func (w *Workspace) buildGraph() *graph {
	g := &graph{index: w.saved.index(), edited: map[string][]string{}}
	for _, dir := range w.EditedModules() {
		if w.Downloaded(dir) {
			continue
		}
		g.edited[dir] = w.calleesOf(dir).dirs
		g.key = g.key.Text(dir).Mix(w.calleesOf(dir).hash).Bool(w.Module(dir).OpenTofu)
	}
	if last := g.index.lastGraph.Load(); last != nil && last.key == g.key {
		return last
	}
	g.index.lastGraph.Store(g)
	return g
}

// EditedModules returns the directories of the modules and units that have a file which the editor holds, under any of its names, in order.
func (w *Workspace) EditedModules() []string {
	var dirs []string
	for _, file := range w.Buffers() {
		if config.IsSource(file.Path) || isUnitFile(file) {
			dirs = append(dirs, file.Dir())
			dirs = append(dirs, w.saved.index().linkers[w.files.Resolve(file.Path)]...)
		}
	}
	return distinct(dirs)
}

func (g *graph) callers(dir string) []string {
	var callers []string
	for _, caller := range g.index.callers[dir] {
		if _, edited := g.edited[caller]; !edited && caller != dir {
			callers = append(callers, caller)
		}
	}
	for caller, callees := range g.edited {
		if caller != dir && slices.Contains(callees, dir) {
			callers = append(callers, caller)
		}
	}
	slices.Sort(callers)
	return callers
}

func (g *graph) ancestry(dir string) *ancestry {
	return g.ancestries.Get(dir, func() *ancestry {
		a := &ancestry{dirs: map[string]bool{dir: true}}
		for queue := []string{dir}; len(queue) > 0; queue = queue[1:] {
			callers := g.callers(queue[0])
			if len(callers) == 0 {
				a.roots = append(a.roots, queue[0])
			}
			for _, caller := range callers {
				if !a.dirs[caller] {
					a.dirs[caller] = true
					queue = append(queue, caller)
				}
			}
		}
		slices.Sort(a.roots)
		// Modules that only call each other have no root above them.
		if len(a.roots) == 0 {
			a.roots = []string{dir}
		}
		return a
	})
}

// Modules returns the directories of the workspace that hold a module, in order.
func (w *Workspace) Modules() []string {
	g := w.graph()
	edited := slices.DeleteFunc(slices.Collect(maps.Keys(g.edited)), func(dir string) bool { return !w.HasModule(dir) })
	return distinct(append(edited, g.index.modules...))
}

// Callers returns the directories of the modules that call the one in dir by a local path, and of the units that run it.
func (w *Workspace) Callers(dir string) []string { return w.graph().callers(dir) }

// Ancestors returns the set of dir and the directories of all modules that reach it by local paths.
// The caller must not change it.
func (w *Workspace) Ancestors(dir string) map[string]bool { return w.graph().ancestry(dir).dirs }

// Roots returns the directories of the root modules that reach a module, in order. One that no root reaches is its own.
func (w *Workspace) Roots(dir string) []string {
	if w.Downloaded(dir) {
		return w.rootsUsing(dir)
	}
	return w.graph().ancestry(dir).roots
}

// IsRoot reports whether the module in dir is the user's own, and no other calls it.
func (w *Workspace) IsRoot(dir string) bool {
	return !w.Downloaded(dir) && slices.Contains(w.Roots(dir), dir)
}
