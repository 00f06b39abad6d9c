package ide

import (
	"context"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/syntax"
)

// reach is the set of places where a symbol may be named, beyond the file that the search starts in.
type reach uint8

const (
	inModule    reach = 1 << iota // its own module, and the tests
	inAddresses                   // moved, import and removed blocks above it
	inInputs                      // its callers and variable files
	inReaders                     // all modules above it, and their templates
	inCallees                     // the modules below it
)

var reaches = map[config.Kind]reach{
	config.Variable: inInputs, config.Output: inReaders, config.Resource: inAddresses, config.Call: inAddresses,
}

// query is a search for the words that name some symbols.
type query struct {
	*resolver
	from   *syntax.File
	wanted map[symbolKey]int
	names  map[string]bool
	reach  reach
	// dirs hold the symbols.
	dirs map[string]bool
}

func (r *resolver) query(from *syntax.File, symbols []symbol) *query {
	q := &query{resolver: r, from: from, wanted: map[symbolKey]int{}, names: map[string]bool{}, dirs: map[string]bool{}}
	for i, symbol := range symbols {
		q.wanted[symbol.key()], q.names[symbol.Name.Text()] = i, true
		switch {
		case symbol.private:
		case symbol.node != nil:
			q.reach |= inModule | reaches[symbol.node.Kind]
			q.dirs[symbol.node.Module.Dir] = true
		default:
			q.reach |= inModule | inInputs | inReaders | inCallees
			for _, at := range []*syntax.File{symbol.Name.File, from} {
				if module := r.scope(at).module; module != nil {
					q.dirs[module.Dir] = true
				}
			}
		}
	}
	return q
}

// run calls found for each word that names a symbol, with the symbol's index.
func (q *query) run(ctx context.Context, found func(cursor, int)) error {
	if len(q.wanted) == 0 {
		return nil
	}
	// A word may lead to one symbol by several ways.
	last := map[int]cursor{}
	return q.words(ctx, func(c cursor) {
		if c.role == leads {
			return
		}
		for _, symbol := range q.resolve(c.scope, c.word) {
			if i, ok := q.wanted[symbol.key()]; ok && last[i] != c {
				last[i] = c
				found(c, i)
			}
		}
	})
}

// words yields the words within reach that have one of the names.
func (q *query) words(ctx context.Context, yield func(cursor)) error {
	return q.parts(ctx, func(at scope, part syntax.Placed) {
		words := pageOf(at.file, part).words
		for i := range words {
			if w := &words[i]; w.role != inert && q.names[w.name] && ctx.Err() == nil {
				yield(cursor{at.in(part, w.top, w.loops), w})
			}
		}
	})
}

// parts yields the chunks and templates within reach. It goes by their text to leave most of them unparsed.
func (q *query) parts(ctx context.Context, yield func(scope, syntax.Placed)) error {
	var few []string
	if len(q.names) <= 4 {
		few = slices.Collect(maps.Keys(q.names))
	}
	holds := func(text string, needles []string) bool {
		return needles == nil || slices.ContainsFunc(needles, func(needle string) bool { return strings.Contains(text, needle) })
	}
	for _, p := range q.places() {
		if !holds(p.file.Text, p.needles) || !holds(p.file.Text, few) {
			continue
		}
		at := scope{file: p.file, module: p.module}
		if p.module == nil {
			at = q.scope(p.file)
		}
		for _, part := range parts(p.file) {
			if text := textOf(p.file, part); holds(text, p.needles) && holds(text, few) && ctx.Err() == nil {
				yield(at, part)
			}
		}
	}
	return ctx.Err()
}

// place is a file to search.
type place struct {
	file *syntax.File
	// module is set where the file's own place does not tell it.
	module *config.Module
	// needles, if any, are texts of which a chunk must hold one.
	needles []string
}

// places returns the files within reach, by path.
func (q *query) places() []place {
	s := q.snapshot
	places := map[string]place{}
	add := func(files []*syntax.File, needles ...string) {
		for _, file := range files {
			if old, ok := places[file.Path]; !ok || old.needles != nil {
				places[file.Path] = place{file: file, needles: needles}
			}
		}
	}
	if q.reach != 0 {
		own := slices.Sorted(maps.Keys(q.dirs))
		whole := own
		switch {
		case q.reach&inReaders != 0:
			whole = q.above(own)
		case q.reach&inInputs != 0:
			for _, dir := range q.above(own) {
				add(s.Files(dir, syntax.Config), "module")
			}
		case q.reach&inAddresses != 0:
			for _, dir := range q.above(own) {
				add(s.Files(dir, syntax.Config), "moved", "import", "removed")
			}
		}
		for _, dir := range own {
			if q.reach&inCallees != 0 {
				whole = append(slices.Clip(whole), s.Reach(dir)...)
			}
		}
		slices.Sort(whole)
		for _, dir := range slices.Compact(whole) {
			add(s.Files(dir, syntax.Config))
			if q.reach&inReaders != 0 {
				add(q.templates(s.Module(dir)))
			}
		}
		add(q.testsOf(whole))
		for _, dir := range own {
			if q.reach&inInputs != 0 {
				add(q.below(dir, syntax.Variables, 0))
				for _, file := range s.Root(dir).VarFiles {
					places[file.Path] = place{file: file.As(syntax.Variables), module: s.Module(dir)}
				}
			}
		}
	}
	add([]*syntax.File{q.from})
	return slices.SortedFunc(maps.Values(places), func(a, b place) int { return strings.Compare(a.file.Path, b.file.Path) })
}

// above returns some modules and all that reach them.
func (q *query) above(dirs []string) []string {
	dirs, seen := slices.Clone(dirs), maps.Clone(q.dirs)
	for i := 0; i < len(dirs); i++ {
		callers := q.snapshot.Callers(dirs[i])
		if analysis.IsInstalled(dirs[i]) {
			callers = q.snapshot.Reach(q.snapshot.AllRoots(dirs[i])[0])
		}
		for _, caller := range callers {
			if !seen[caller] {
				seen[caller], dirs = true, append(dirs, caller)
			}
		}
	}
	return dirs
}

// templates returns the files that a module may render.
func (r *resolver) templates(m *config.Module) []*syntax.File {
	var files []*syntax.File
	for _, call := range r.renderingsIn(m) {
		files = append(files, r.files(m, call.paths)...)
	}
	return slices.DeleteFunc(files, func(file *syntax.File) bool { return file.Kind != syntax.Plain })
}

// testsOf returns the tests of some modules, and those further up, whose runs may choose one of them.
func (r *resolver) testsOf(dirs []string) []*syntax.File {
	var files []*syntax.File
	seen := map[string]bool{}
	for _, dir := range dirs {
		for top := r.snapshot.Folder(dir); !seen[dir]; dir = filepath.Dir(dir) {
			seen[dir] = true
			files = append(files, r.snapshot.Files(dir, syntax.Test)...)
			for _, entry := range r.snapshot.List(dir) {
				if entry.IsDir() && strings.HasPrefix(entry.Name(), "test") {
					files = append(files, r.below(filepath.Join(dir, entry.Name()), syntax.Test, 1)...)
				}
			}
			if dir == top {
				break
			}
		}
	}
	return files
}

// below returns the files of a kind in a directory, and in those under it that are no modules.
// It goes as deep as [analysis.Snapshot.ModuleFor] looks up.
func (r *resolver) below(dir string, kind syntax.Kind, depth int) []*syntax.File {
	files := r.snapshot.Files(dir, kind)
	isSource := func(entry fs.DirEntry) bool { return config.IsSource(entry.Name()) }
	for _, entry := range r.snapshot.List(dir) {
		if depth == 2 || !entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		if inner := filepath.Join(dir, entry.Name()); !slices.ContainsFunc(r.snapshot.List(inner), isSource) {
			files = append(files, r.below(inner, kind, depth+1)...)
		}
	}
	return files
}
