package workspace

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"hcl-ls/analysis/state"
	"hcl-ls/analysis/vfs"
)

const (
	defaultWorkspace = "default"
	// DefaultStateFile is the state that Terraform keeps in a root's directory.
	DefaultStateFile = "terraform.tfstate"
	// defaultWorkspaceDir holds the states of the other workspaces.
	defaultWorkspaceDir = "terraform.tfstate.d"
)

// selectedWorkspace is the content of the file in which terraform workspace select leaves its choice.
type selectedWorkspace string

// SelectedWorkspace returns the workspace that Terraform would use for a root on this machine, or "" if none has been selected.
func (w *Workspace) SelectedWorkspace(root string) string {
	if chosen := cmp.Or(w.options.Workspace, w.options.SelectedWorkspace); chosen != "" {
		return chosen
	}
	dir := w.dataDirOf(root)
	if !w.files.Exists(dir) || !w.holds(dir, "environment") {
		return ""
	}
	read, _ := decode(w, filepath.Join(dir, "environment"), func(data []byte) (selectedWorkspace, error) {
		return selectedWorkspace(strings.TrimSpace(string(data))), nil
	})
	return string(read.Value)
}

// localWorkspaces returns the names of a root's workspaces that have a local state, apart from the default one.
func (w *Workspace) localWorkspaces(root string) []string {
	// Most roots have none, and then their module need not be parsed.
	if !w.outlineOf(root).movesWorkspaces && w.files.Directory(root).Entry(defaultWorkspaceDir) == nil {
		return nil
	}
	var names []string
	for _, entry := range w.List(w.workspaceDir(root)) {
		if w.localState(root, entry.Name()) != "" {
			names = append(names, entry.Name())
		}
	}
	return names
}

func (w *Workspace) workspaceDir(root string) string {
	return vfs.FromDir(root, cmp.Or(BackendOf(w.Module(root)).setting("workspace_dir"), defaultWorkspaceDir))
}

// localState returns the path of the state of one of a root's workspaces, or "" if there is no such file here.
func (w *Workspace) localState(root, workspace string) string {
	backend := BackendOf(w.Module(root))
	if backend.isRemote() {
		return ""
	}
	path := vfs.FromDir(root, cmp.Or(backend.setting("path"), DefaultStateFile))
	if workspace != defaultWorkspace {
		path = filepath.Join(w.workspaceDir(root), workspace, DefaultStateFile)
	}
	if !w.mayRead(root, path) || !w.files.Exists(path) {
		return ""
	}
	return path
}

func (w *Workspace) loadWorkspace(e *Environment, d *definition) {
	root := e.Root.Dir
	only := BackendOf(e.Root.Top()).onlyWorkspace()
	if u := e.Root.Unit; u != nil {
		// The names of a unit's environments are no workspaces.
		e.Workspace = cmp.Or(w.options.Workspace, d.workspace, only, u.Workspace, w.UnitOptions(e.ID).Env["TF_WORKSPACE"])
		return
	}
	if d.name == "" {
		e.Workspace = cmp.Or(w.options.Workspace, d.workspace, only, w.SelectedWorkspace(root))
		return
	}
	e.Workspace = cmp.Or(w.options.Workspace, d.workspace, only)
	if e.Workspace == "" {
		e.Workspace = d.name
		e.Assumes.Workspace = true
	}
}

// EnvironmentsWithState returns the environments that have a state, and plan a module in one of some directories.
// It builds no environment that can't have one.
func (w *Workspace) EnvironmentsWithState(dirs []string) []EnvironmentID {
	// The index makes the outlines on all cores.
	w.saved.index()
	dirs = slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool {
		return !w.mayHaveState(dir) && !slices.ContainsFunc(w.Roots(dir), w.mayHaveState)
	})
	return slices.DeleteFunc(w.EnvironmentsPlanning(dirs), func(id EnvironmentID) bool { return w.Environment(id).State == nil })
}

// mayHaveState reports whether the files in dir, or the settings for it, may give an environment a state.
func (w *Workspace) mayHaveState(dir string) bool {
	settings := w.Project(dir)
	if w.options.StateFile != "" || settings.File != nil && strings.Contains(settings.File.Text, "state") {
		return true
	}
	isState := func(entry fs.DirEntry) bool { return strings.Contains(entry.Name(), ".tfstate") }
	return w.outlineOf(dir).hasLocalBackend || slices.ContainsFunc(w.List(dir), isState)
}

var localBackend = regexp.MustCompile(`backend"?[\s:{]+"?local`)

// statePath returns the path of an environment's state, or "". chosen says that the user has named it, or pinned the empty state.
func (w *Workspace) statePath(e *Environment, d *definition) (path string, chosen bool) {
	root := e.Root.Dir
	pinned, isPinned := w.options.Pins.StateFile[e.ID]
	var selected []selection
	switch {
	case isPinned:
		selected = w.userSelections(root, pinned)
	case w.options.StateFile != "":
		selected = w.userSelections(root, w.options.StateFile)
	case d.state != "":
		return d.state, true
	default:
		selected = w.projectSelections(root, "state", w.Project(root).State)
	}
	if paths := w.locateAll(e, selected); len(paths) > 0 {
		return paths[0], true
	}
	if isPinned || e.Root.Unit != nil && e.Root.hasBackend() {
		return "", isPinned
	}
	path = w.localState(root, cmp.Or(e.Workspace, defaultWorkspace))
	if path == "" && e.Assumes.Workspace {
		// The environments may well take turns in the default workspace.
		path = w.localState(root, defaultWorkspace)
	}
	return path, false
}

func (w *Workspace) loadState(e *Environment, d *definition) {
	path, chosen := w.statePath(e, d)
	if path == "" {
		e.Assumes.EmptyState = !chosen && e.Root.hasBackend()
		return
	}
	read, err := decode(w, path, state.Parse)
	if err != nil {
		e.StateUnreadable = true
		e.Faults = append(e.Faults, Fault{Message: "The state can't be used, so what exists is not known: " + err.Error() + "."})
		return
	}
	e.StateFile = path
	if !read.Value.Empty() {
		e.State = read.Value
		e.StateHash = read.Hash
	}
}
