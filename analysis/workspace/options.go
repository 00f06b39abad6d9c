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

// Pins narrow what is shown. They outrank the other settings.
type Pins struct {
	// Root is the directory of the only root to use, for the modules that it reaches.
	Root string
	// Environment is the name of the only environment to use, for the roots that have one of that name.
	Environment string
	// Instance is the address of the only module instance to show, for its module.
	Instance  string
	VarFiles  map[EnvironmentID][]string
	StateFile map[EnvironmentID]string
}

// Among returns those of some environments that the pins leave. A pin that fits none of them is passed over.
func (p Pins) Among(ids []EnvironmentID) []EnvironmentID {
	if p.Root != "" {
		ids = narrow(ids, func(id EnvironmentID) bool { return id.Dir == p.Root })
	}
	if p.Environment != "" {
		ids = narrow(ids, func(id EnvironmentID) bool { return id.Name == p.Environment })
	}
	return ids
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
