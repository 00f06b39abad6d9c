package workspace

import (
	"slices"
	"strings"

	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/state"
	"hcl-ls/analysis/syntax"
)

// EnvironmentID names an environment.
type EnvironmentID struct {
	// Dir is that of the root module.
	Dir string
}

// Compare orders ids.
func (id EnvironmentID) Compare(other EnvironmentID) int { return strings.Compare(id.Dir, other.Dir) }

// Environment is one way in which a root module is planned: with these inputs, from this state.
type Environment struct {
	ID   EnvironmentID
	Root *Root

	// AutomaticVarFiles are those that Terraform loads unasked, and SelectedVarFiles the rest. Later ones outrank earlier ones.
	AutomaticVarFiles, SelectedVarFiles []*syntax.File
	// Inputs gives what wins for each variable, by name.
	Inputs map[string]Input

	// StateFile is empty if none is selected, or if it can't be read.
	StateFile string
	// State is nil if the plan starts from empty state. StateHash covers it.
	State     *state.State
	StateHash digest.Hash
	// StateUnreadable says that what exists is not known.
	StateUnreadable bool

	// Faults say which of the files that were asked for can't be used.
	Faults []Fault
}

// Fault says why a selected file can't be used.
type Fault struct {
	// At is the setting in the project file that selects it, or else has no file.
	At syntax.Span
	// OfState says that the file is the state.
	OfState bool
	Err     error
}

// Environment returns the environment with an id.
func (w *Workspace) Environment(id EnvironmentID) *Environment {
	return w.environments.Get(id, func() *Environment {
		e := &Environment{ID: id, Root: w.Root(id.Dir)}
		w.loadInputs(e)
		w.loadState(e)
		return e
	})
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
	hash := e.Root.Hash().Text(e.StateFile).Mix(e.StateHash).Bool(e.StateUnreadable)
	// Findings point into the variable files, so their layout counts too.
	for _, file := range e.VarFiles() {
		hash = hash.Text(file.Path).Mix(file.Hash)
	}
	return hash.Mix(hashOfInputs(e.Inputs))
}

// EnvironmentsOf returns the environments of the module in dir, taken as a root.
func (w *Workspace) EnvironmentsOf(dir string) []EnvironmentID { return []EnvironmentID{{Dir: dir}} }

// AllEnvironments returns the environments that plan the module in dir, in order. There is always one.
func (w *Workspace) AllEnvironments(dir string) []EnvironmentID {
	var ids []EnvironmentID
	for _, root := range w.Roots(dir) {
		ids = append(ids, w.EnvironmentsOf(root)...)
	}
	return ids
}

// Environments is like AllEnvironments, but returns only the pinned one if that is among them.
func (w *Workspace) Environments(dir string) []EnvironmentID {
	return w.options.Pins.Among(w.AllEnvironments(dir))
}

// EnvironmentsPlanning is like Environments, for the modules in several directories. It passes over those that hold none.
func (w *Workspace) EnvironmentsPlanning(dirs []string) []EnvironmentID {
	var ids []EnvironmentID
	for _, dir := range dirs {
		if w.HasModule(dir) {
			ids = append(ids, w.Environments(dir)...)
		}
	}
	slices.SortFunc(ids, EnvironmentID.Compare)
	return slices.Compact(ids)
}

// Shown returns the environment to use for the module in dir where only one can be shown, as in a
// completion or the status bar. Until the user pins one, it is the first. No verdict may rest on it.
func (w *Workspace) Shown(dir string) EnvironmentID { return w.Environments(dir)[0] }

// ShownAsRoot is like Shown, for the module in dir taken as a root, whether or not it has callers.
func (w *Workspace) ShownAsRoot(dir string) EnvironmentID {
	return w.options.Pins.Among(w.EnvironmentsOf(dir))[0]
}

// ShownRoot returns the root of the environment that is shown for the module in dir.
func (w *Workspace) ShownRoot(dir string) *Root { return w.Root(w.Shown(dir).Dir) }
