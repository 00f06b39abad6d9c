package workspace

import (
	"slices"

	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/vfs"
)

// Options are the user's settings.
type Options struct {
	// Folders are the absolute paths of the workspace.
	Folders []string
	// VarFiles and StateFile apply to each root. A relative path is looked for
	// in the root's directory, and then in its workspace folder.
	VarFiles  []string
	StateFile string
	// Vars gives values to root variables, by name.
	Vars map[string]Var
	// Workspace is terraform.workspace in every environment. It may be empty.
	Workspace string
	// SelectedWorkspace is as TF_WORKSPACE: it outranks the choice of terraform workspace select. It may be empty.
	SelectedWorkspace string
	// Base is the revision that is taken to be deployed. If it is empty, the repository's branches decide.
	Base        string
	SchemaFiles []string
	// Dialect is "terraform", "opentofu", or empty to go by the files.
	Dialect string
	// ReadPaths are further directories that configurations may read files from.
	ReadPaths []string
	Pins      Pins
	// Cache and ModuleCache hold the schemas and the modules that the user has fetched. Both may be empty.
	Cache       schema.Cache
	ModuleCache string
	// DataDir is TF_DATA_DIR: absolute, or from each root. If it is empty, the directory is .terraform.
	DataDir string

	// FS is where the files are. Nil stands for the disk. Only [New] looks at it and at Watch.
	FS vfs.FS
	// Watch, if set, is told each directory whose content is in use.
	Watch func(dir string)
}

// Var is a value as -var takes it.
type Var struct {
	Text string
	// FilesAfter is the number of [Options.VarFiles] that follow it on the command line, and so outrank it.
	FilesAfter int
}

// Pins are the user's choices. They outrank the other settings.
type Pins struct {
	// Environment is the name of the only environment to check, for the roots that have one of that name.
	Environment string
	// Root is the directory of the root to show, for the modules that it reaches. The others are still checked.
	Root string
	// Shown, unless it is nil, is the name of the environment to show, for the roots that have one of that name.
	// The others are still checked.
	Shown *string
	// Instance is the address of the only module instance to show, for its module.
	Instance  string
	VarFiles  map[EnvironmentID][]string
	StateFile map[EnvironmentID]string
}

// selects reports whether the user has asked for the environments of a name, to check them or to see them.
func (p Pins) selects(name string) bool {
	return name == p.Environment || p.Shown != nil && name == *p.Shown
}

// hasInputsFor reports whether the user has chosen variable files or a state for an environment.
func (p Pins) hasInputsFor(id EnvironmentID) bool {
	_, hasVarFiles := p.VarFiles[id]
	_, hasState := p.StateFile[id]
	return hasVarFiles || hasState
}

// checkedAmong returns those of some environments that get diagnostics. A name that fits none of them is passed over.
func (p Pins) checkedAmong(ids []EnvironmentID) []EnvironmentID {
	isNamed := func(id EnvironmentID) bool { return id.Name == p.Environment }
	if p.Environment == "" || !slices.ContainsFunc(ids, isNamed) {
		return ids
	}
	return narrow(ids, func(id EnvironmentID) bool { return isNamed(id) || p.isChosen(id) })
}

// isChosen reports whether the user has chosen to see an environment.
func (p Pins) isChosen(id EnvironmentID) bool {
	return p.Shown != nil && id.Name == *p.Shown && (id.Name != "" || id.Dir == p.Root)
}

// shownAmong returns those of some environments whose values may be shown. A pin that fits none of them is passed over.
func (p Pins) shownAmong(ids []EnvironmentID) []EnvironmentID {
	ids = p.checkedAmong(ids)
	if p.Root != "" {
		ids = narrow(ids, func(id EnvironmentID) bool { return id.Dir == p.Root })
	}
	return narrow(ids, p.isChosen)
}

func narrow(ids []EnvironmentID, keep func(EnvironmentID) bool) []EnvironmentID {
	if !slices.ContainsFunc(ids, keep) {
		return ids
	}
	return slices.DeleteFunc(slices.Clone(ids), func(id EnvironmentID) bool { return !keep(id) })
}

// source returns where the files are.
func (o Options) source() vfs.FS {
	if o.FS == nil {
		return vfs.Disk
	}
	return o.FS
}
