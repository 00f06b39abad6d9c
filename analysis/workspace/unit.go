package workspace

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/project"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/terragrunt"
	"hcl-ls/internal/parallel"
)

// units says which Terragrunt units there are on disk, and which files they use. Its lists are in order.
type units struct {
	// dirs leaves out those whose terragrunt.hcl is only there for others to include.
	dirs []string
	// users gives the environments that use the Terragrunt file at a path. included holds the paths that a unit includes.
	users    map[string][]EnvironmentID
	included map[string]bool
	// fragments holds the directories of the configuration files that any generates a file from.
	fragments map[string]bool
}

func (w *Workspace) findUnits() *units {
	var ids []EnvironmentID
	for _, dir := range w.saved.layout().units {
		for _, e := range w.declaredForUnit(dir) {
			ids = append(ids, EnvironmentID{dir, e.Name})
		}
	}
	evaluated := make([]*terragrunt.Unit, len(ids))
	// A unit that this fails on is met again when it is checked.
	_ = parallel.Each(ids, func(i int, id EnvironmentID) error {
		evaluated[i] = w.Unit(id)
		return nil
	})
	isNil := func(u *terragrunt.Unit) bool { return u == nil }
	all := &units{users: map[string][]EnvironmentID{}, included: includedBy(slices.DeleteFunc(slices.Clone(evaluated), isNil)), fragments: map[string]bool{}}
	for i, u := range evaluated {
		if u == nil || all.included[u.File.Path] {
			continue
		}
		all.dirs = append(all.dirs, ids[i].Dir)
		for _, file := range u.Files {
			all.users[file.Path] = append(all.users[file.Path], ids[i])
		}
		for _, g := range u.Generated {
			if from := g.Generator.File; from.Kind == syntax.Config {
				all.fragments[from.Dir()] = true
			}
		}
	}
	all.dirs = distinct(all.dirs)
	return all
}

// includedBy returns the paths that some units include. Files that only include each other stay units, so that this is reported.
func includedBy(candidates []*terragrunt.Unit) map[string]bool {
	byAny := map[string]bool{}
	for _, u := range candidates {
		for _, path := range u.Included {
			byAny[path] = true
		}
	}
	included := map[string]bool{}
	for _, u := range candidates {
		switch {
		case !byAny[u.File.Path]:
			for _, path := range u.Included {
				included[path] = true
			}
		case len(u.Included) == 0:
			included[u.File.Path] = true
		}
	}
	return included
}

// declaredForUnit returns what the project file declares for the unit in dir. There is always one, which may have no name.
func (w *Workspace) declaredForUnit(dir string) []project.Environment {
	var declared []project.Environment
	for _, block := range w.Project(dir).Blocks {
		if block.Names(dir) {
			declared = append(declared, w.evaluate(declaration{block, dir}).environments...)
		}
	}
	if len(declared) == 0 {
		return []project.Environment{{}}
	}
	return declared
}

// IsUnit reports whether a directory is a Terragrunt unit of the user's own.
func (w *Workspace) IsUnit(dir string) bool {
	if w.files.Directory(dir).Entry(terragrunt.UnitFile) == nil && !slices.ContainsFunc(w.files.Edited(dir), isUnitFile) {
		return false
	}
	// A base is asked only about the units of the work tree.
	return !w.Downloaded(dir) && (w.lasting.self != nil || !w.saved.units().included[filepath.Join(dir, terragrunt.UnitFile)])
}

// IsFragment reports whether the configuration in a directory is no module of its own, but is there for units to copy into theirs:
//
//	contents = file("variables.tf")
func (w *Workspace) IsFragment(dir string) bool {
	return w.saved.units().fragments[dir] && !w.IsUnit(dir) && len(w.Callers(dir)) == 0
}

func isUnitFile(file *syntax.File) bool { return filepath.Base(file.Path) == terragrunt.UnitFile }

// Unit returns what Terragrunt makes of the unit of an environment. It returns nil if the unit's file is missing.
func (w *Workspace) Unit(id EnvironmentID) *terragrunt.Unit {
	return w.evaluatedUnits.Get(id, func() *terragrunt.Unit {
		if onDisk := w.saved.workspace; w != onDisk {
			if u := onDisk.Unit(id); u != nil && u.Reads.HoldIn(w.files) {
				return u
			}
		}
		return terragrunt.Evaluate(w.UnitOptions(id))
	})
}

// UnitOptions returns how the unit of an environment is evaluated.
func (w *Workspace) UnitOptions(id EnvironmentID) terragrunt.Options {
	options := terragrunt.Options{
		Path: filepath.Join(id.Dir, terragrunt.UnitFile), View: w.files, Readable: w.ReadableDirs(id.Dir),
		Remember: func(key digest.Hash, _ int, compute func() cty.Value) cty.Value { return w.decoded.Get(key, compute) },
	}
	if top := w.repository(id.Dir); isRepository(top) {
		// A folder deep in a repository is often opened alone, and its units include files from the top.
		options.Repository = top
		options.Readable = append(options.Readable, top)
	}
	for _, e := range w.declaredForUnit(id.Dir) {
		if e.Name == id.Name {
			options.Env = e.Env
		}
	}
	return options
}

// UnitsUsing returns the environments whose units use the Terragrunt file at a path, in order. The pins narrow them.
// The caller must not change the list.
func (w *Workspace) UnitsUsing(path string) []EnvironmentID {
	return w.options.Pins.shownAmong(w.AllUnitsUsing(path))
}

// CheckedUnitsUsing is like UnitsUsing, and returns all those that get diagnostics.
func (w *Workspace) CheckedUnitsUsing(path string) []EnvironmentID {
	return w.options.Pins.checkedAmong(w.AllUnitsUsing(path))
}

// AllUnitsUsing is like UnitsUsing, and heeds no pin.
func (w *Workspace) AllUnitsUsing(path string) []EnvironmentID {
	if syntax.KindOf(path) != syntax.Generic {
		return nil
	}
	dir := filepath.Dir(path)
	if filepath.Base(path) == terragrunt.UnitFile && w.IsUnit(dir) {
		// Other units may read it, but it is there for its own.
		return w.EnvironmentsOf(dir)
	}
	return w.saved.units().users[path]
}

// TerragruntFiles returns all the files that units use, in order.
func (w *Workspace) TerragruntFiles() []*syntax.File {
	var files []*syntax.File
	for _, path := range slices.Sorted(maps.Keys(w.saved.units().users)) {
		if file := w.File(path); file != nil && file.Kind == syntax.Generic {
			files = append(files, file)
		}
	}
	return files
}

// IsTerragrunt reports whether a file is in Terragrunt's language: a unit uses it, or it has one of the usual names.
func (w *Workspace) IsTerragrunt(file *syntax.File) bool {
	names := []string{terragrunt.UnitFile, terragrunt.StackFile, terragrunt.ValuesFile, "root.hcl"}
	return slices.Contains(names, filepath.Base(file.Path)) || len(w.AllUnitsUsing(file.Path)) > 0
}
