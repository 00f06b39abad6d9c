package workspace

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"hcl-ls/analysis/assume"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/terragrunt"
)

// takeUnit makes the root that of a Terragrunt unit.
func (r *Root) takeUnit(u *terragrunt.Unit) {
	w := r.workspace
	r.Unit = u
	r.unitModule = w.moduleOfUnit(u)
	r.ModuleDir = cmp.Or(r.unitModule.dir, r.Dir)
	r.Assumes = slices.Clone(u.Assumes)
	mayBeOther := r.unitModule.copy != nil && r.unitModule.copy.assumes != ""
	switch {
	case r.unitModule.isGuess:
		r.Assumes = append(r.Assumes, assume.Assumption{Kind: assume.UnitSource, Subject: w.Spell(r.ModuleDir)})
	case mayBeOther:
		r.Assumes = append(r.Assumes, assume.Assumption{Kind: assume.UnitSource, Subject: r.unitModule.remote.String()})
	}
	if r.lock == nil {
		r.lock = w.lockFileOf(r.ModuleDir).lock
	}
}

// HasModule reports whether the root module is here. That of a unit may be remote.
func (r *Root) HasModule() bool { return r.Unit == nil || r.unitModule.dir != "" }

// GuessesModule reports whether a unit may run other code than its root module: another version, or whatever an unseen source gives.
func (r *Root) GuessesModule() bool { return r.unitModule.isGuess }

// MissesModule reports whether a unit's source is a path that leads nowhere.
func (r *Root) MissesModule() bool { return !r.HasModule() && isPath(r.Unit.Source.Address) }

// Top returns the root module. That of a unit has the files of its source, the unit's own, and those that it generates.
func (r *Root) Top() *config.Module { return r.Module(r.ModuleDir) }

// workingFiles returns the files of one kind in the directory that Terragrunt runs Terraform in, by name.
func (r *Root) workingFiles(kind syntax.Kind) []*syntax.File {
	w := r.workspace
	byName := map[string]*syntax.File{}
	for _, file := range slices.Concat(w.Files(r.ModuleDir, kind), w.Files(r.Dir, kind)) {
		byName[filepath.Base(file.Path)] = file
	}
	for _, g := range r.Unit.Generated {
		isKept := g.KeepsExisting && byName[g.Name] != nil
		if isListed(g.Name, kind) && filepath.Base(g.Name) == g.Name && !isKept {
			byName[g.Name] = g.File(r.ModuleDir)
		}
	}
	var files []*syntax.File
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		files = append(files, byName[name])
	}
	return files
}

// compose returns the root module of a unit. Where the unit adds nothing, that is the very module of its source.
func (r *Root) compose() *config.Module {
	files := r.workingFiles(syntax.Config)
	isAdded := func(file *syntax.File) bool { return file.Generator != nil || file.Dir() != r.ModuleDir }
	if r.HasModule() && !slices.ContainsFunc(files, isAdded) {
		return r.plainModule(r.ModuleDir)
	}
	m := config.NewModule(r.ModuleDir, files, r.Dialect)
	m.Incomplete = m.Incomplete || !r.HasModule()
	m.Hash = m.Hash.Bool(m.Incomplete)
	for _, file := range files {
		// Findings point at the generator, so its place counts too.
		if at := file.Generator; at != nil {
			m.Hash = m.Hash.Text(at.File.Path).Mix(at.File.Hash)
		}
	}
	return m
}

// UnseenWriter returns the title of a block that may write a file of some kind into the root module, which can't be evaluated. It returns "" for none.
func (r *Root) UnseenWriter(kind syntax.Kind) string {
	if r.Unit == nil {
		return ""
	}
	for _, writer := range r.Unit.Writers {
		if writer.Name == "" && kind == syntax.Config || isListed(writer.Name, kind) {
			return writer.Title
		}
	}
	return ""
}

// MayTake reports whether the root module has a variable of that name, or may have one that can't be seen.
func (r *Root) MayTake(name string) bool {
	top := r.Top()
	return top.Variable(name) != nil || top.Incomplete || len(top.Files) == 0 || r.UnseenWriter(syntax.Config) != ""
}

// IsInputUsedElsewhere reports whether any unit that uses a Terragrunt file may take the input of that name, or read it from the file.
// It goes by the units on disk, which may be hundreds.
func (w *Workspace) IsInputUsedElsewhere(path, name string) bool {
	onDisk := w.saved.workspace
	reads := func(file *syntax.File) bool { return strings.Contains(file.Text, "inputs."+name) }
	return slices.ContainsFunc(w.saved.units().users[path], func(id EnvironmentID) bool {
		root := onDisk.RootOf(id)
		if root.Unit == nil || slices.ContainsFunc(root.Unit.Files, reads) {
			return true
		}
		return root.Unit.File.Path != path && (root.MayTake(name) || w.VariablesOf(root.ModuleDir).Variable(name) != nil)
	})
}

// SensitiveInputs returns the names of the sensitive variables of all the modules that a Terragrunt file may give inputs to.
// The caller must not change them.
func (w *Workspace) SensitiveInputs(path string) secret.Inputs {
	return w.sensitiveInputs.Get(path, func() secret.Inputs { return w.findSensitiveInputs(path) })
}

func (w *Workspace) findSensitiveInputs(path string) secret.Inputs {
	names := secret.Inputs{}
	seen := map[*config.Module]bool{}
	users := w.AllUnitsUsing(path)
	for _, id := range users {
		// Hundreds of units are not evaluated anew for each key, but their modules may have unsaved text.
		root := w.saved.workspace.RootOf(id)
		if len(users) == 1 {
			root = w.RootOf(id)
		}
		for _, m := range []*config.Module{root.Top(), w.Module(root.ModuleDir)} {
			if seen[m] {
				continue
			}
			seen[m] = true
			for _, n := range m.Nodes {
				if n.Kind == config.Variable && secret.OfVariable(n.Decl) == secret.Declared {
					names[n.Name] = true
				}
			}
		}
	}
	return names
}

// TopsOf returns the root modules of the units that run the module in dir, or that lie there, where these differ from that module.
func (w *Workspace) TopsOf(dir string) []*config.Module {
	var tops []*config.Module
	for _, id := range w.AllEnvironments(dir) {
		if !w.IsUnit(id.Dir) {
			continue
		}
		if top := w.RootOf(id).Module(dir); top != w.Module(dir) {
			tops = append(tops, top)
		}
	}
	return tops
}
