package fetch

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/workspace"
)

// packageKey is one request to a registry or a repository. The modules in its subdirectories share it.
type packageKey struct{ id, constraint string }

func keyOf(source workspace.Source) packageKey { return packageKey{source.PackageID(), source.Version} }

// wantedModule is the first call that asks for a package.
type wantedModule struct {
	source   workspace.Source
	dialect  dialect.Dialect
	neededBy string
}

func (m wantedModule) name() string {
	whole, _ := m.source.Split()
	return "module " + whole.String()
}

// batchSize bounds the disk that one run of the program takes. Within a run, it downloads a package only once.
const batchSize = 64

// fetchModules goes on until the modules that it has fetched call none that it has not tried.
func (f *fetcher) fetchModules() error {
	store := &moduleStore{dir: f.workspace.Options().ModuleCache, replaces: f.Refresh, seen: map[string]bool{}}
	tried := map[packageKey]bool{}
	for {
		wanted := f.wantedModules(store, tried)
		if len(wanted) == 0 {
			f.reportEmptyModules()
			return nil
		}
		f.total += len(wanted)
		byDialect := map[dialect.Dialect][]wantedModule{}
		for _, m := range wanted {
			byDialect[m.dialect] = append(byDialect[m.dialect], m)
		}
		for _, d := range slices.Sorted(maps.Keys(byDialect)) {
			for batch := range slices.Chunk(byDialect[d], batchSize) {
				if err := f.fetchBatch(store, batch); err != nil {
					return err
				}
			}
		}
		f.reload()
	}
}

// wantedModules returns the packages to ask for, and adds them to tried.
func (f *fetcher) wantedModules(store *moduleStore, tried map[packageKey]bool) []wantedModule {
	var wanted []wantedModule
	for _, dir := range f.Roots {
		root := f.workspace.Root(dir)
		for _, call := range root.RemoteCalls() {
			key := keyOf(call.Source)
			if !tried[key] && (call.IsMissing() || f.isStale(store, call)) {
				tried[key] = true
				wanted = append(wanted, wantedModule{call.Source, root.Dialect, call.File})
			}
		}
	}
	return wanted
}

// isStale reports whether a call has a copy from an earlier run that the user wants looked at again.
func (f *fetcher) isStale(store *moduleStore, call workspace.RemoteCall) bool {
	if !f.Refresh || call.Source.IsExact() || f.workspace.OriginOf(call.Callee.Copy.Dir) != workspace.Cached {
		return false
	}
	return !store.seen[versionOf(call.Source, "")]
}

// reportEmptyModules fails the calls whose package has arrived and lacks their module. No download cures that.
func (f *fetcher) reportEmptyModules() {
	reported := map[workspace.Source]bool{}
	for _, dir := range f.Roots {
		for _, call := range f.workspace.Root(dir).RemoteCalls() {
			isEmpty := call.Callee.Module == nil && !call.Source.Unknown && !f.failed[keyOf(call.Source)]
			if !isEmpty || reported[call.Source] {
				continue
			}
			reported[call.Source] = true
			_, subdir := call.Source.Split()
			err := errors.New("the package has no module in " + value.Printable(cmp.Or(subdir, "its top directory")))
			f.finish(Item{Name: "module " + call.Source.String(), NeededBy: call.File, Err: err})
		}
	}
}

// fetchBatch asks for some packages of one dialect together. One that does not arrive is asked for alone, which
// gives an error that is surely its own. It is then asked for whole, in case only its subdirectory is at fault.
func (f *fetcher) fetchBatch(store *moduleStore, batch []wantedModule) error {
	program, err := findProgram(f.Program, batch[0].dialect)
	if err != nil {
		return err
	}
	left, failure, err := f.fetchTogether(program, store, batch)
	if err != nil {
		return err
	}
	for _, m := range left {
		whole, subdir := m.source.Split()
		if len(batch) > 1 || subdir != "" {
			m.source = whole
			if _, failure, err = f.fetchTogether(program, store, []wantedModule{m}); err != nil {
				return err
			}
		}
		if failure != nil {
			f.done++
			f.failed[keyOf(m.source)] = true
			f.finish(Item{Name: m.name(), NeededBy: m.neededBy, Err: explain(failure, m.source.Address)})
		}
	}
	return nil
}

// fetchTogether runs the program once, and stores all that arrives. It returns the modules
// that did not, and what the program said of that. After err, the whole fetch must end.
func (f *fetcher) fetchTogether(program program, store *moduleStore, batch []wantedModule) (left []wantedModule, failure, err error) {
	dir, err := f.scratch.newRoot(callsOf(batch))
	if err != nil {
		return nil, nil, err
	}
	defer os.RemoveAll(dir)
	asked := map[string]wantedModule{}
	for i, m := range batch {
		asked[callName(i)] = m
	}
	log := &getLog{root: dir}
	log.started = func(key string) {
		if m, ok := asked[key]; ok {
			f.start(m.name())
		}
	}
	log.arrived = func(key string) {
		if _, ok := asked[key]; ok {
			f.done++
		}
	}
	failure = program.run(f.ctx, inScratch(dir), log, "get")

	// What was complete before an interruption is kept.
	stored := map[string]bool{}
	for _, got := range log.downloads(asked) {
		isNew, err := store.add(got)
		if err != nil {
			return nil, nil, fmt.Errorf("cannot write to the module cache: %w", err)
		}
		stored[got.key] = true
		if isNew {
			whole, _ := got.source.Split()
			whole.Version = got.version
			f.finish(Item{Name: "module " + whole.String()})
		}
	}
	for i, m := range batch {
		if !stored[callName(i)] {
			left = append(left, m)
		}
	}
	switch {
	case len(left) == 0:
		// The program also complains of the arguments that the scratch root does not pass.
		failure = nil
	case failure == nil:
		failure = errors.New(program.name() + " get did not say where it put the module")
	}
	return left, failure, f.ctx.Err()
}
