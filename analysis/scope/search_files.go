package scope

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/syntax"
)

// searchedFile is a file to search.
type searchedFile struct {
	file *syntax.File
	// module is set where the file's own place does not tell it.
	module *config.Module
	// keywords, if any, are texts of which a chunk must hold one.
	keywords []string
}

// fileSet holds the files to search, by path.
type fileSet map[string]searchedFile

func (set fileSet) add(files []*syntax.File, keywords ...string) {
	for _, file := range files {
		if old, ok := set[file.Path]; !ok || old.keywords != nil {
			set[file.Path] = searchedFile{file: file, keywords: keywords}
		}
	}
}

// files returns the files within reach, by path.
func (q *Search) files() []searchedFile {
	set := fileSet{}
	if q.reach != 0 {
		own := slices.Sorted(maps.Keys(q.dirs))
		q.addCallers(set, own)
		q.addModules(set, q.wholeModules(own))
		if q.reach&inInputs != 0 {
			q.addVariableFiles(set, own)
		}
	}
	if q.reach&(inUnits|inInputs|inReaders) != 0 {
		set.add(q.resolver.snapshot.TerragruntFiles())
	}
	set.add([]*syntax.File{q.from})
	return slices.SortedFunc(maps.Values(set), func(a, b searchedFile) int { return strings.Compare(a.file.Path, b.file.Path) })
}

// addCallers adds the blocks that can name a variable or an address from above.
func (q *Search) addCallers(set fileSet, own []string) {
	var keywords []string
	switch {
	case q.reach&inInputs != 0:
		keywords = []string{"module"}
	case q.reach&inAddresses != 0:
		keywords = []string{"moved", "import", "removed"}
	default:
		return
	}
	for _, dir := range q.resolver.Above(own...) {
		set.add(q.resolver.snapshot.Files(dir, syntax.Config), keywords...)
	}
}

// wholeModules returns the modules in which any expression may hold a use.
func (q *Search) wholeModules(own []string) []string {
	dirs := slices.Clone(own)
	if q.reach&inReaders != 0 {
		dirs = q.resolver.Above(own...)
	}
	if q.reach&inCallees != 0 {
		for _, dir := range own {
			dirs = append(dirs, q.resolver.snapshot.Reach(dir)...)
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

func (q *Search) addModules(set fileSet, dirs []string) {
	r := q.resolver
	for _, dir := range dirs {
		set.add(r.snapshot.Files(dir, syntax.Config))
		if q.reach&inReaders != 0 {
			set.add(r.templates(r.snapshot.Module(dir)))
		}
	}
	set.add(r.TestsOf(dirs))
}

func (q *Search) addVariableFiles(set fileSet, dirs []string) {
	r := q.resolver
	for _, dir := range dirs {
		set.add(r.below(dir, syntax.Variables))
		for _, file := range r.snapshot.VarFilesOf(dir) {
			set[file.Path] = searchedFile{file: file.As(syntax.Variables), module: r.snapshot.Module(dir)}
		}
	}
}

// templates returns the files that a module may render.
func (r *Resolver) templates(m *config.Module) []*syntax.File {
	var files []*syntax.File
	for _, call := range r.RenderingsIn(m) {
		files = append(files, r.Files(m, call.Paths)...)
	}
	return slices.DeleteFunc(files, func(file *syntax.File) bool { return file.Kind != syntax.Plain })
}

// TestsOf returns the tests of some modules, and those further up, whose runs may choose one of them.
func (r *Resolver) TestsOf(dirs []string) []*syntax.File {
	var files []*syntax.File
	seen := map[string]bool{}
	for _, dir := range dirs {
		for top := r.snapshot.Folder(dir); !seen[dir]; dir = filepath.Dir(dir) {
			seen[dir] = true
			files = append(files, r.snapshot.Files(dir, syntax.Test)...)
			for _, entry := range r.snapshot.List(dir) {
				if entry.IsDir() && strings.HasPrefix(entry.Name(), "test") {
					files = append(files, r.below(filepath.Join(dir, entry.Name()), syntax.Test)...)
				}
			}
			if dir == top {
				break
			}
		}
	}
	return files
}

// below returns the files of a kind that serve the same module as a file in dir would: those
// in it, and at any depth under it in directories that are no modules. See [workspace.Workspace.ModuleFor].
func (r *Resolver) below(dir string, kind syntax.Kind) []*syntax.File {
	files := r.snapshot.Files(dir, kind)
	for _, entry := range r.snapshot.List(dir) {
		name := entry.Name()
		if !entry.IsDir() || strings.HasPrefix(name, ".") || name == "node_modules" {
			continue
		}
		if inner := filepath.Join(dir, name); !r.snapshot.HasModule(inner) {
			files = append(files, r.below(inner, kind)...)
		}
	}
	return files
}
