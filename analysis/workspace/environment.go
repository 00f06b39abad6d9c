package workspace

import (
	"cmp"
	"slices"
	"strings"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/state"
	"hcl-ls/analysis/syntax"
)

// EnvironmentID names an environment.
type EnvironmentID struct {
	// Dir is that of the root module, or of the Terragrunt unit.
	Dir string
	// Name is empty for the root as Terraform plans it with no flags.
	Name string
}

// Compare orders ids.
func (id EnvironmentID) Compare(other EnvironmentID) int {
	return cmp.Or(strings.Compare(id.Dir, other.Dir), strings.Compare(id.Name, other.Name))
}

// Spelt returns the id as users see it, given the spelling of its directory: envs/app#prod.
func (id EnvironmentID) Spelt(dir string) string {
	if id.Name == "" {
		return dir
	}
	return dir + "#" + id.Name
}

// Provenance says how an environment came to be known.
type Provenance uint8

// The provenances.
const (
	Implied  Provenance = iota // every root can be planned with no flags
	Found                      // by the names of variable files or of local workspaces
	Declared                   // in the project file
)

func (p Provenance) String() string { return [...]string{"implied", "found", "declared"}[p] }

// Environment is one way in which a root module is planned: with these inputs, in this workspace, from this state.
type Environment struct {
	ID     EnvironmentID
	Root   *Root
	Origin Provenance
	// DeclaredAt is the block in the project file, if there is one.
	DeclaredAt syntax.Span

	// AutomaticVarFiles are those that Terraform loads unasked, and SelectedVarFiles the rest. Later ones outrank earlier ones.
	AutomaticVarFiles, SelectedVarFiles []*syntax.File
	// Inputs gives what wins for each variable, by name.
	Inputs map[string]Input
	// OtherInputs, unless it is nil, stands for what a unit may give the variables that Inputs lacks.
	OtherInputs *Input
	// Workspace is terraform.workspace, or empty if that is not known.
	Workspace string

	// StateFile is empty if there is none, or if it can't be read.
	StateFile string
	// State is nil if the plan starts from empty state. StateHash covers it.
	State     *state.State
	StateHash digest.Hash
	// StateUnreadable says that what exists is not known.
	StateUnreadable bool

	Assumes Assumes
	// Faults say what is wrong with the settings that make the environment.
	Faults []Fault
}

// Assumes says what is only taken for granted about an environment.
type Assumes struct {
	// EmptyState says that the real state is in a backend.
	EmptyState bool
	// Defaults says that the real inputs may be elsewhere, so that a variable with no input may not have its default.
	Defaults bool
	// Inputs says that its variable files were only found by their names.
	Inputs bool
	// Workspace says that terraform.workspace is only the environment's name.
	Workspace bool
	// EnvDefaults says that some inputs of a unit rest on the defaults of get_env.
	EnvDefaults bool
}

// Fault is a mistake in the settings, or says why a selected file can't be used.
type Fault struct {
	// At is the setting in the project file, or else has no file.
	At      syntax.Span
	Message string
}

// Environment returns the environment with an id. Any directory has the one with no name.
func (w *Workspace) Environment(id EnvironmentID) *Environment {
	return w.environments.Get(id, func() *Environment {
		all := w.definitionsOf(id.Dir)
		d := all.named(id.Name)
		e := &Environment{ID: id, Root: w.RootOf(id), Origin: d.origin, DeclaredAt: d.at, Faults: slices.Clone(all.faults)}
		w.loadInputs(e, d)
		w.loadWorkspace(e, d)
		w.loadState(e, d)

		root := e.Root.Top()
		lacksValue := slices.ContainsFunc(root.Required, func(variable *config.Node) bool { return !e.hasInput(variable.Name) })
		// Where variable files lie about, someone passes them, even if every variable has a default.
		passedOver := slices.ContainsFunc(all.found, func(d *definition) bool { return len(d.varFiles) > 0 }) && w.isGuessed(id)
		// The file that git ignores is not here, and nothing else has been given in its place.
		isWithheld := d.origin != Declared && len(e.VarFiles()) == 0 && len(w.options.Vars) == 0 && w.hasPrivateInputs(id.Dir)
		e.Assumes.Defaults = lacksValue || passedOver || isWithheld && e.Root.Unit == nil
		return e
	})
}

// AssumesInputs reports whether any variable, or the workspace, may really have another value.
func (e *Environment) AssumesInputs() bool {
	return e.Assumes.Defaults || e.Assumes.Inputs || e.Assumes.Workspace || e.Assumes.EnvDefaults
}

// IsAssumed reports whether the root variable of that name may really have another value.
func (e *Environment) IsAssumed(name string) bool {
	if input, given := e.Inputs[name]; given {
		return input.Guessed
	}
	return e.Assumes.Defaults
}

func (e *Environment) hasInput(name string) bool {
	_, given := e.Inputs[name]
	return given || e.OtherInputs != nil
}

// InputFor returns what the environment gives a variable of its root, or nil.
func (e *Environment) InputFor(name string) *Input {
	if input, given := e.Inputs[name]; given {
		return &input
	}
	return e.OtherInputs
}

// isGuessed reports whether nothing that the user has chosen says how the root of an environment is planned.
func (w *Workspace) isGuessed(id EnvironmentID) bool {
	if id.Name != "" {
		return !w.options.Pins.selects(id.Name)
	}
	_, pinned := w.options.Pins.VarFiles[id]
	return !pinned && !w.settingsReplaceFound(id.Dir)
}

// VarFiles returns all the variable files, in the order in which they apply.
func (e *Environment) VarFiles() []*syntax.File {
	return slices.Concat(e.AutomaticVarFiles, e.SelectedVarFiles)
}

// VarFilesOf returns the variable files of all environments of the module in dir, taken as a root.
func (w *Workspace) VarFilesOf(dir string) []*syntax.File {
	var files []*syntax.File
	for _, id := range w.EnvironmentsOf(dir) {
		for _, file := range w.Environment(id).VarFiles() {
			if !slices.ContainsFunc(files, func(other *syntax.File) bool { return other.Path == file.Path }) {
				files = append(files, file)
			}
		}
	}
	return files
}

// Hash covers all that a plan depends on, apart from the text of the modules in the root's reach and the files that they read.
func (e *Environment) Hash() digest.Hash {
	hash := e.Root.Hash().Text(e.Workspace).Text(e.StateFile).Mix(e.StateHash).Bool(e.StateUnreadable)
	// Findings point at where inputs are written, so the layout of those files counts too.
	for _, file := range e.VarFiles() {
		hash = hash.Text(file.Path).Mix(file.Hash)
	}
	if e.DeclaredAt.File != nil {
		hash = hash.Mix(e.DeclaredAt.File.Hash)
	}
	if e.Root.Unit != nil {
		for _, file := range e.Root.Unit.Files {
			hash = hash.Mix(file.Hash)
		}
	}
	if e.OtherInputs != nil {
		hash = hash.Mix(e.OtherInputs.Hash)
	}
	return hash.Mix(hashOfInputs(e.Inputs))
}
