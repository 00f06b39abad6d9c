// Package analysis evaluates a workspace: its modules as their callers use them.
//
// A [Snapshot] is one unchanging view of the files, with unsaved buffers over
// disk. It is safe for concurrent use, and reads and evaluates only what it is
// asked about. Each declaration's result is remembered under a hash of its text
// and of the values that it uses, so an edit costs only what it changed.
// Nothing here uses the network, and only [Snapshot.LoadSchemas] runs a program.
package analysis

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/project"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
)

// Options are the user's settings.
type Options struct {
	// Folders are the absolute paths of the workspace.
	Folders []string
	// VarFiles and StateFile apply to each root. A relative path is looked for
	// in the root's directory, and then in its workspace folder.
	VarFiles  []string
	StateFile string
	// Vars are values as -var takes them.
	Vars        map[string]string
	SchemaFiles []string
	// Dialect is "terraform", "opentofu", or empty to go by the files.
	Dialect string
	// ReadPaths are further directories that configurations may read files from.
	ReadPaths []string
	Pins      Pins
	Cache     schema.Cache
	// Watch, if set, is told each directory whose content has been used.
	Watch func(dir string)
}

// Pins narrow what is shown. They outrank the other settings.
type Pins struct {
	// Root is the directory of the only root to use, for the modules that it reaches.
	Root string
	// Instance is the address of the only module instance to show, for its module.
	Instance string
	// VarFiles and StateFile are by the directory of a root.
	VarFiles  map[string][]string
	StateFile map[string]string
}

// Snapshot is one version of the workspace.
type Snapshot struct {
	options Options
	// generation changes with the options.
	generation int
	shared     *shared
	disk       *disk
	buffers    map[string]*syntax.File
	// open holds the modules that have a buffer among their files.
	open map[string]func() *config.Module

	roots     lazy[*Root]
	cycles    lazy[cycles]
	reach     lazy[[]string]
	revisions lazy[*revision]
	graphOnce sync.Once
	graph     *graph
	filesHash func() digest.Hash
	idle      atomic.Pointer[session]
}

// shared is what outlives snapshots.
type shared struct {
	memo    memo
	graph   atomic.Pointer[graph]
	checked sync.Map // of *checked, by root or module
	// last is the snapshot of the last round.
	last   atomic.Pointer[Snapshot]
	rounds atomic.Int64
}

// New returns the first snapshot of a workspace. It reads nothing yet.
func New(options Options) *Snapshot {
	watch := options.Watch
	if watch == nil {
		watch = func(string) {}
	}
	first := &Snapshot{options: options, shared: &shared{}, disk: &disk{watch: watch}}
	return first.next(func(*Snapshot) {})
}

// next returns a changed copy. The change removes from open the modules that it affects.
func (s *Snapshot) next(change func(*Snapshot)) *Snapshot {
	n := &Snapshot{options: s.options, generation: s.generation, shared: s.shared, disk: s.disk,
		buffers: make(map[string]*syntax.File, len(s.buffers)+1), open: make(map[string]func() *config.Module, len(s.open)+1)}
	maps.Copy(n.buffers, s.buffers)
	maps.Copy(n.open, s.open)
	change(n)
	for path := range n.buffers {
		if dir := filepath.Dir(path); n.open[dir] == nil && config.IsSource(filepath.Base(path)) {
			n.open[dir] = sync.OnceValue(func() *config.Module { return n.build(dir, true) })
		}
	}
	n.filesHash = sync.OnceValue(n.hashFiles)
	return n
}

// WithText returns a snapshot in which a file has that unsaved text.
func (s *Snapshot) WithText(path, text string) *Snapshot {
	previous := s.buffers[path]
	if previous == nil && s.disk.files.has(path) {
		previous = s.disk.file(path).file
	}
	return s.next(func(n *Snapshot) {
		n.buffers[path] = syntax.NewFile(path, text, previous)
		delete(n.open, filepath.Dir(path))
	})
}

// WithEdits returns a snapshot in which the edited files have their new text, unsaved.
func (s *Snapshot) WithEdits(edits []edit.Edit) *Snapshot {
	for _, inFile := range edit.ByFile(edits) {
		file := inFile[0].At.File
		s = s.WithText(file.Path, edit.Apply(file.Span(0, len(file.Text)), inFile))
	}
	return s
}

// WithoutText returns a snapshot in which a file is as on disk.
func (s *Snapshot) WithoutText(path string) *Snapshot {
	return s.next(func(n *Snapshot) {
		delete(n.buffers, path)
		delete(n.open, filepath.Dir(path))
		n.disk = s.disk.without([]string{path})
	})
}

// WithChanges returns a snapshot that reads these files or directories anew.
func (s *Snapshot) WithChanges(paths ...string) *Snapshot {
	return s.next(func(n *Snapshot) {
		n.disk = s.disk.without(paths)
		if slices.ContainsFunc(paths, func(path string) bool { return filepath.Base(path) == project.FileName }) {
			n.disk.modules = lazy[*config.Module]{}
		}
		clear(n.open)
	})
}

// WithOptions returns a snapshot with other settings.
func (s *Snapshot) WithOptions(options Options) *Snapshot {
	return s.next(func(n *Snapshot) {
		n.options, n.disk = options, s.disk.without(slices.Concat(options.SchemaFiles, []string{cacheKey}))
		n.disk.modules = lazy[*config.Module]{}
		n.generation++
		clear(n.open)
	})
}

// Options returns the settings.
func (s *Snapshot) Options() Options { return s.options }

// agingRounds is the number of rounds after which the memo starts a new generation.
const agingRounds = 32

// EndRound says that all open files have been checked. The next round revises
// these findings, and what recent rounds did not use is forgotten.
func (s *Snapshot) EndRound() {
	s.shared.last.Store(s)
	if s.shared.rounds.Add(1)%agingRounds == 0 {
		s.shared.memo.age()
	}
}

// Buffers returns the files that have unsaved text, by path.
func (s *Snapshot) Buffers() []*syntax.File {
	return slices.SortedFunc(maps.Values(s.buffers), func(a, b *syntax.File) int { return strings.Compare(a.Path, b.Path) })
}

// Buffer returns a file if it has unsaved text, and else nil.
func (s *Snapshot) Buffer(path string) *syntax.File { return s.buffers[path] }

// File returns a file, or nil if it can't be read.
func (s *Snapshot) File(path string) *syntax.File {
	if file := s.buffers[path]; file != nil {
		return file
	}
	return s.disk.file(path).file
}

// List returns the entries of a directory on disk, by name.
func (s *Snapshot) List(dir string) []fs.DirEntry { return s.disk.list(dir) }

// Files returns the files of one kind in a directory, by name.
func (s *Snapshot) Files(dir string, kind syntax.Kind) []*syntax.File {
	return s.filesOf(dir, kind, true)
}

func (s *Snapshot) filesOf(dir string, kind syntax.Kind, buffered bool) []*syntax.File {
	var files []*syntax.File
	wanted := func(name string) bool { return syntax.KindOf(name) == kind && !strings.HasPrefix(name, ".") }
	for _, entry := range s.disk.list(dir) {
		if !wanted(entry.Name()) {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		if buffered && s.buffers[path] != nil || !s.trusts(path, entry) {
			continue
		}
		if file := s.disk.file(path).file; file != nil {
			files = append(files, file)
		}
	}
	for path, file := range s.buffers {
		if buffered && file.Kind == kind && filepath.Dir(path) == dir && wanted(filepath.Base(path)) {
			files = append(files, file)
		}
	}
	slices.SortFunc(files, func(a, b *syntax.File) int { return strings.Compare(a.Path, b.Path) })
	return files
}

// trusts keeps a link such as x.tf from showing the content of any file on the machine.
func (s *Snapshot) trusts(path string, entry fs.DirEntry) bool {
	if entry.Type()&fs.ModeSymlink == 0 {
		return true
	}
	target := s.disk.resolve(path)
	return syntax.KindOf(target) == syntax.KindOf(path) && syntax.KindOf(path) != syntax.Plain || s.mayRead(path, filepath.Dir(path))
}

// Module returns the module in a directory. It has no files if there is none.
func (s *Snapshot) Module(dir string) *config.Module {
	if module := s.open[dir]; module != nil {
		return module()
	}
	return s.disk.modules.get(dir, func() *config.Module { return s.build(dir, false) })
}

// parseBatch is the number of chunks that are worth a goroutine.
const parseBatch = 32

func (s *Snapshot) build(dir string, buffered bool) *config.Module {
	files := s.filesOf(dir, syntax.Config, buffered)
	if buffered {
		// Someone is waiting for this one, so all cores parse it.
		var fresh []syntax.Placed
		for _, file := range files {
			for _, chunk := range file.Chunks {
				if !chunk.IsDerived() {
					fresh = append(fresh, chunk)
				}
			}
		}
		if batches := slices.Collect(slices.Chunk(fresh, parseBatch)); len(batches) > 1 {
			_ = Each(batches, func(_ int, batch []syntax.Placed) error {
				config.Prepare(batch)
				return nil
			})
		}
	}
	return config.NewModule(dir, files, s.dialect(dir) == "terraform")
}

func (s *Snapshot) dialect(dir string) string {
	if s.options.Dialect != "" {
		return s.options.Dialect
	}
	return s.Project(dir).Dialect
}

// Folder returns the workspace folder that holds a directory. Outside them
// all, it returns the git repository, or else the directory.
func (s *Snapshot) Folder(dir string) string {
	found := ""
	for _, folder := range s.options.Folders {
		if Within(folder, dir) && len(folder) > len(found) {
			found = folder
		}
	}
	if found == "" {
		return s.disk.parsed.get(filepath.Join(dir, ".git"), func() any { return Repository(dir) }).(string)
	}
	return found
}

// Project returns the nearest project file at or above a directory, within its workspace folder.
func (s *Snapshot) Project(dir string) *project.Project {
	for top := s.Folder(dir); ; dir = filepath.Dir(dir) {
		if s.has(dir, project.FileName) {
			path := filepath.Join(dir, project.FileName)
			if file := s.disk.file(path).file; file != nil {
				return s.disk.parsed.get(path, func() any { return project.Parse(file) }).(*project.Project)
			}
		}
		if dir == top || filepath.Dir(dir) == dir {
			return &project.Project{}
		}
	}
}

// has reports whether a directory holds an entry of that name that may be read.
func (s *Snapshot) has(dir, name string) bool {
	entries := s.disk.list(dir)
	i, found := slices.BinarySearchFunc(entries, name, func(entry fs.DirEntry, name string) int { return strings.Compare(entry.Name(), name) })
	return found && (entries[i].Type()&fs.ModeSymlink == 0 || s.trusts(filepath.Join(dir, name), entries[i]))
}

// hashFiles changes when anything that the file functions can see may have.
func (s *Snapshot) hashFiles() digest.Hash {
	hash := digest.Hash{}.Int(s.disk.generation).Int(s.generation)
	for _, file := range s.Buffers() {
		if file.Kind != syntax.Config || IsInstalled(file.Path) {
			hash = hash.Text(file.Path).Mix(file.Hash)
		}
	}
	return hash
}

// ModuleFor returns the module that a variable file or a test most likely serves:
// the one in its directory, or in one of the two above. It returns nil if there is none.
func (s *Snapshot) ModuleFor(file *syntax.File) *config.Module {
	dir := file.Dir()
	for range 3 {
		if m := s.Module(dir); len(m.Files) > 0 {
			return m
		}
		if dir == s.Folder(dir) {
			break
		}
		dir = filepath.Dir(dir)
	}
	return nil
}

// Surroundings changes whenever anything does, apart from the text of open configuration files.
func (s *Snapshot) Surroundings() digest.Hash { return s.filesHash() }
