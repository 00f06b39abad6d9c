package workspace

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/project"
	"hcl-ls/analysis/sandbox"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/vfs"
)

// definition is what makes one environment of a root, before its files are read. Its paths are absolute, and exist.
type definition struct {
	name   string
	origin Provenance
	// at is the block that declares it, and varsAt the place of vars in that.
	at, varsAt syntax.Span
	varFiles   []string
	vars       map[string]cty.Value
	// workspace and state are empty if nothing names them.
	workspace, state string
}

// implied is the definition of the environment with no name.
var implied = &definition{}

// definitions are those of one root. If any is declared, none is looked for.
type definitions struct {
	declared, found []*definition
	byName          map[string]*definition
	// plansAlone says that beside those found, the root may well be planned with no flags.
	plansAlone bool
	faults     []Fault
}

func (all *definitions) named(name string) *definition { return cmp.Or(all.byName[name], implied) }

// definitionsOf goes by the files on disk, so that no key that is typed has to wait for it.
func (w *Workspace) definitionsOf(root string) *definitions {
	return w.saved.definitions.Get(root, func() *definitions {
		onDisk := w.saved.workspace
		all := &definitions{byName: map[string]*definition{}}
		for _, block := range onDisk.Project(root).Blocks {
			if block.Names(root) {
				onDisk.declare(all, block, root)
			}
		}
		if len(all.declared) == 0 && !onDisk.IsUnit(root) {
			all.found = onDisk.find(root)
			for _, d := range all.found {
				all.byName[d.name] = cmp.Or(all.byName[d.name], d)
			}
			all.plansAlone = len(all.found) > 0 && onDisk.plansAlone(root)
		}
		return all
	})
}

// DeclaredVar returns the place of vars in the block that declares an environment, if that gives a name a value.
func (w *Workspace) DeclaredVar(id EnvironmentID, name string) (syntax.Span, bool) {
	d := w.definitionsOf(id.Dir).named(id.Name)
	_, given := d.vars[name]
	return d.varsAt, given
}

// HasOneStrayEnvironment reports whether just one environment was found for a root, which can be planned without it.
func (w *Workspace) HasOneStrayEnvironment(root string) bool {
	all := w.definitionsOf(root)
	return all.plansAlone && len(all.found) == 1
}

// plansAlone reports whether a root can be planned with no flags, and has not moved on to named local workspaces.
func (w *Workspace) plansAlone(root string) bool {
	e := &Environment{Inputs: map[string]Input{}}
	m := w.VariablesOf(root)
	for _, file := range automaticAmong(w.Files(root, syntax.Variables)) {
		e.takeFile(m, file)
	}
	if slices.ContainsFunc(m.Required, func(variable *config.Node) bool { return !e.hasInput(variable.Name) }) {
		return false
	}
	return len(w.localWorkspaces(root)) == 0 || w.localState(root, defaultWorkspace) != ""
}

// projectFiles returns what the expressions of the project file in dir may read.
func (w *Workspace) projectFiles(dir string) sandbox.Sandbox {
	return sandbox.Sandbox{Scope: sandbox.Scope{Root: dir, Readable: w.ReadableDirs(dir)}, Files: vfs.NewRecorder(w.saved.workspace.files)}
}

// declaration is a block as it applies to one root.
type declaration struct {
	block *project.Block
	root  string
}

type declared struct {
	environments []project.Environment
	faults       []project.Fault
}

func (w *Workspace) evaluate(d declaration) declared {
	return w.saved.declarations.Get(d, func() declared {
		environments, faults := d.block.Environments(d.root, w.projectFiles(d.block.At.File.Dir()))
		return declared{environments, faults}
	})
}

// declare adds the environments that a block declares for a root.
func (w *Workspace) declare(all *definitions, block *project.Block, root string) {
	result := w.evaluate(declaration{block, root})
	shown := value.Printable(filepath.Base(root))
	for _, fault := range result.faults {
		all.faults = append(all.faults, Fault{fault.At, "For the root " + shown + ": " + fault.Message})
	}
	for _, e := range result.environments {
		if all.named(e.Name) != implied {
			all.faults = append(all.faults, Fault{block.Place("names"), fmt.Sprintf("The root %s already has an environment %q.", shown, e.Name)})
			continue
		}
		d := &definition{name: e.Name, origin: Declared, at: block.At, varsAt: block.Place("vars"), vars: e.Vars, workspace: e.Workspace}
		for i := range e.VarFiles {
			if path := w.declaredFile(all, e, declaredPath{"var_files", i}); path != "" {
				d.varFiles = append(d.varFiles, path)
			}
		}
		d.state = w.declaredFile(all, e, declaredPath{argument: "state"})
		all.declared = append(all.declared, d)
		all.byName[d.name] = d
	}
}

// declaredPath is one of the paths in an environments block: its state, or an element of its var_files.
type declaredPath struct {
	argument string
	index    int
}

// in returns the path as an environment spells it, or "".
func (p declaredPath) in(e project.Environment) string {
	switch {
	case p.argument == "state":
		return e.State
	case p.index < len(e.VarFiles):
		return e.VarFiles[p.index]
	}
	return ""
}

// absoluteIn returns the absolute form of the path in an environment.
func (p declaredPath) absoluteIn(e project.Environment) string {
	return vfs.FromDir(e.Block.At.File.Dir(), p.in(e))
}

// declaredFile returns the absolute form of a path of an environment, or "" if there is no such file. That is a fault only if no root has it.
func (w *Workspace) declaredFile(all *definitions, e project.Environment, p declaredPath) string {
	if p.in(e) == "" {
		return ""
	}
	absolute := p.absoluteIn(e)
	switch at := e.Block.Place(p.argument); {
	case !w.mayRead(at.File.Dir(), absolute):
		all.faults = append(all.faults, unusable(at, errOutside(p.in(e))))
	case w.files.Exists(absolute):
		return absolute
	case !w.someRootHas(e, p):
		all.faults = append(all.faults, unusable(at, errMissing(p.in(e))))
	}
	return ""
}

// someRootHas reports whether a path exists for any root for which the block of e declares an environment of the same name.
func (w *Workspace) someRootHas(e project.Environment, p declaredPath) bool {
	for _, root := range w.rootsNamedBy(e.Block) {
		for _, other := range w.evaluate(declaration{e.Block, root}).environments {
			if other.Name == e.Name && p.in(other) != "" && w.files.Exists(p.absoluteIn(other)) {
				return true
			}
		}
	}
	return false
}

// rootsNamedBy returns the roots on disk that a block applies to.
func (w *Workspace) rootsNamedBy(block *project.Block) []string {
	dir := block.At.File.Dir()
	return slices.DeleteFunc(w.saved.index().roots(), func(root string) bool { return w.Project(root).Dir != dir || !block.Names(root) })
}

// RootsDeclaredIn returns the roots that the environments blocks of the file at path apply to, if it is a project file.
func (w *Workspace) RootsDeclaredIn(path string) []string {
	p := w.Project(filepath.Dir(path))
	if p.File == nil || p.File.Path != path {
		return nil
	}
	var roots []string
	for _, block := range p.Blocks {
		roots = append(roots, w.rootsNamedBy(block)...)
	}
	return distinct(roots)
}

// ProjectFaults returns the mistakes in a version of a project file that concern no single root.
func (w *Workspace) ProjectFaults(file *syntax.File) []Fault {
	p := project.Parse(file, w.projectFiles(file.Dir()))
	var faults []Fault
	for _, fault := range p.Faults {
		faults = append(faults, Fault(fault))
	}
	for _, block := range p.Blocks {
		for _, pattern := range block.Roots {
			if !slices.ContainsFunc(w.saved.index().roots(), func(root string) bool { return block.Matches(pattern, root) }) {
				faults = append(faults, Fault{block.Place("roots"), fmt.Sprintf("%q matches no root module.", pattern)})
			}
		}
	}
	return faults
}
