package analysis

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/syntax"
)

// MaxDirs is the most directories that are searched for modules.
const MaxDirs = 100_000

// outline is the little that is kept of a directory that nobody has asked about.
type outline struct {
	module bool
	// callees are the directories of the local modules that it calls.
	callees []string
	// renders says that it mentions templatefile.
	renders bool
}

// index holds the outline of every module in the workspace, as on disk.
type index struct {
	dirs     []string
	outlines map[string]outline
	callers  map[string][]string
	// skipped are the modules that the project file leaves out of dirs and callers.
	skipped []string
}

// Dirs returns every directory under top that may hold the user's own HCL, in order.
func (s *Snapshot) Dirs(top string) []string {
	dirs := []string{top}
	for i := 0; i < len(dirs) && len(dirs) < MaxDirs; i++ {
		for _, entry := range s.disk.list(dirs[i]) {
			if name := entry.Name(); entry.IsDir() && !strings.HasPrefix(name, ".") && name != "node_modules" {
				dirs = append(dirs, filepath.Join(dirs[i], name))
			}
		}
	}
	slices.Sort(dirs)
	return dirs
}

func (s *Snapshot) index() *index {
	d := s.disk
	d.indexOnce.Do(func() {
		var dirs []string
		for _, folder := range s.options.Folders {
			dirs = append(dirs, s.Dirs(folder)...)
		}
		slices.Sort(dirs)
		dirs = slices.Compact(dirs)
		outlines := make([]outline, len(dirs))
		_ = Each(dirs, func(i int, dir string) error {
			outlines[i] = d.outlines.get(dir, func() outline { return d.outline(dir) })
			return nil
		})
		d.index = &index{outlines: map[string]outline{}, callers: map[string][]string{}}
		for i, dir := range dirs {
			if !outlines[i].module {
				continue
			}
			if s.Project(dir).Skips(dir) {
				d.index.skipped = append(d.index.skipped, dir)
				continue
			}
			d.index.dirs, d.index.outlines[dir] = append(d.index.dirs, dir), outlines[i]
			for _, callee := range outlines[i].callees {
				d.index.callers[callee] = append(d.index.callers[callee], dir)
			}
		}
	})
	return d.index
}

// outline parses only the module calls of a directory, and keeps no tree.
func (d *disk) outline(dir string) outline {
	var o outline
	for _, entry := range d.list(dir) {
		if !config.IsSource(entry.Name()) {
			continue
		}
		path, read := filepath.Join(dir, entry.Name()), d.load
		if d.files.has(path) {
			read = d.file
		}
		file := read(path).file
		if file == nil {
			continue
		}
		o.module, o.renders = true, o.renders || strings.Contains(file.Text, "templatefile")
		for _, source := range config.Sources(file) {
			if callee, ok := localDir(dir, source); ok {
				o.callees = append(o.callees, callee)
			}
		}
	}
	slices.Sort(o.callees)
	o.callees = slices.Compact(o.callees)
	return o
}

// localDir returns the directory that a source names, if it is a local path.
func localDir(from, source string) (string, bool) {
	source = strings.ReplaceAll(source, `\`, "/")
	if source != "." && source != ".." && !strings.HasPrefix(source, "./") && !strings.HasPrefix(source, "../") {
		return "", false
	}
	return filepath.Join(from, source), true
}

func calleesOf(m *config.Module) []string {
	var dirs []string
	for _, call := range m.Calls {
		if dir, ok := localDir(m.Dir, call.Source); ok {
			dirs = append(dirs, dir)
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// graph is who calls whom, with unsaved buffers. Most edits leave it as it was, so snapshots share it.
type graph struct {
	index     *index
	key       digest.Hash
	open      map[string][]string
	ancestors lazy[*ancestry]
}

// ancestry is what lies above a module.
type ancestry struct {
	// dirs holds the module and all that reach it.
	dirs  map[string]bool
	roots []string
}

func (s *Snapshot) callGraph() *graph {
	s.graphOnce.Do(func() {
		g := &graph{index: s.index(), open: map[string][]string{}}
		for _, dir := range slices.Sorted(maps.Keys(s.open)) {
			if !IsInstalled(dir) {
				g.open[dir] = calleesOf(s.Module(dir))
				g.key = g.key.Text(dir).Text(strings.Join(g.open[dir], "\x00"))
			}
		}
		if last := s.shared.graph.Load(); last != nil && last.index == g.index && last.key == g.key {
			g = last
		}
		s.graph = g
		s.shared.graph.Store(g)
	})
	return s.graph
}

func (g *graph) callers(dir string) []string {
	var callers []string
	for _, caller := range g.index.callers[dir] {
		if _, open := g.open[caller]; !open && caller != dir {
			callers = append(callers, caller)
		}
	}
	for caller, callees := range g.open {
		if caller != dir && slices.Contains(callees, dir) {
			callers = append(callers, caller)
		}
	}
	slices.Sort(callers)
	return callers
}

func (g *graph) ancestry(dir string) *ancestry {
	return g.ancestors.get(dir, func() *ancestry {
		a := &ancestry{dirs: map[string]bool{dir: true}}
		for queue := []string{dir}; len(queue) > 0; queue = queue[1:] {
			callers := g.callers(queue[0])
			if len(callers) == 0 {
				a.roots = append(a.roots, queue[0])
			}
			for _, caller := range callers {
				if !a.dirs[caller] {
					a.dirs[caller], queue = true, append(queue, caller)
				}
			}
		}
		if slices.Sort(a.roots); len(a.roots) == 0 {
			a.roots = []string{dir}
		}
		return a
	})
}

// Modules returns the directories of the workspace that hold a module, in order.
func (s *Snapshot) Modules() []string {
	g := s.callGraph()
	dirs := slices.AppendSeq(slices.Clone(g.index.dirs), maps.Keys(g.open))
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// SkippedModules returns the directories that hold a module and that the project file skips, in order.
func (s *Snapshot) SkippedModules() []string { return s.index().skipped }

// Callers returns the directories of the modules that call the one in dir by a local path.
func (s *Snapshot) Callers(dir string) []string { return s.callGraph().callers(dir) }

// AllRoots returns the roots that reach a module. One that no root reaches is its own.
func (s *Snapshot) AllRoots(dir string) []string {
	if before, _, ok := strings.Cut(dir, string(filepath.Separator)+".terraform"+string(filepath.Separator)); ok {
		return []string{before}
	}
	return s.callGraph().ancestry(dir).roots
}

// Roots is like AllRoots, but returns only the pinned root if that is among them.
func (s *Snapshot) Roots(dir string) []string {
	roots := s.AllRoots(dir)
	if slices.Contains(roots, s.options.Pins.Root) {
		return []string{s.options.Pins.Root}
	}
	return roots
}

// Reach returns a module's directory and those of all the local modules under it.
// The caller must not change the list.
func (s *Snapshot) Reach(dir string) []string {
	return s.reach.get(dir, func() []string { return s.findReach(dir) })
}

func (s *Snapshot) findReach(dir string) []string {
	dirs, seen := []string{dir}, map[string]bool{dir: true}
	for i := 0; i < len(dirs) && len(dirs) < MaxDirs; i++ {
		for _, callee := range calleesOf(s.Module(dirs[i])) {
			// A link can give one directory endless names.
			if target := s.disk.resolve(callee); !seen[callee] && !seen[target] {
				seen[callee], seen[target], dirs = true, true, append(dirs, callee)
			}
		}
	}
	return dirs
}

// Renderers returns the declarations that may render a template file.
func (s *Snapshot) Renderers(path string) []*config.Node {
	g := s.callGraph()
	var nodes []*config.Node
	for _, dir := range s.Modules() {
		if _, open := g.open[dir]; !open && !g.index.outlines[dir].renders {
			continue
		}
		m := s.Module(dir)
		mentions := func(file *syntax.File) bool { return strings.Contains(file.Text, filepath.Base(path)) }
		if !Within(dir, path) && !slices.ContainsFunc(m.Files, mentions) {
			continue
		}
		for _, n := range m.Nodes {
			if slices.Contains(n.Functions, "templatefile") {
				nodes = append(nodes, n)
			}
		}
	}
	return nodes
}
