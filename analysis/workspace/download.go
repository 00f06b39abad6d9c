package workspace

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/hashicorp/go-version"

	"hcl-ls/analysis/vfs"
)

// Where terraform init puts what it downloads for a root: .terraform/modules/modules.json.
const (
	defaultDataDir = ".terraform"
	modulesDir     = "modules"
	manifestFile   = "modules.json"
)

// DataDir returns the directory in which Terraform keeps its working data for the root. It need not exist.
func (r *Root) DataDir() string { return r.workspace.dataDirOf(r.Dir) }

func (w *Workspace) dataDirOf(root string) string { return vfs.FromDir(root, w.dataDirName()) }

// dataDirName returns the data directory as Terraform spells it: absolute, or from the root.
func (w *Workspace) dataDirName() string { return cmp.Or(w.options.DataDir, defaultDataDir) }

// manifest is modules.json: the record of what terraform init has installed.
type manifest struct{ Modules []installed }

// installed is the copy of a module that one call has been given.
type installed struct {
	// Key is the dotted path of call names from the root.
	Key string
	// Source is in Terraform's normal form. Version is empty unless it is a registry's.
	Source, Version string
	// Dir is absolute, or from the root.
	Dir string
}

func parseManifest(data []byte) (manifest, error) {
	var m manifest
	err := json.Unmarshal(data, &m)
	return m, err
}

// manifestOf returns the manifest of a root. It is empty, with a zero hash, if there is none that can be read.
func (w *Workspace) manifestOf(root string) vfs.Document[manifest] {
	dataDir := w.dataDirOf(root)
	if w.files.Directory(filepath.Dir(dataDir)).Entry(filepath.Base(dataDir)) == nil {
		return vfs.Document[manifest]{}
	}
	read, err := decode(w, filepath.Join(dataDir, modulesDir, manifestFile), parseManifest)
	if err != nil {
		return vfs.Document[manifest]{}
	}
	return read
}

// serves reports whether the copy is still what a call asks for. After a change of ref or version,
// Terraform asks for init and then plans with other code, so the old copy says nothing about the plan.
func (i installed) serves(source Source) bool {
	if source.Address != "" && i.Source != "" && !sameSource(source.Address, i.Source) {
		return false
	}
	constraints, err := version.NewConstraint(source.Version)
	if err != nil {
		return true
	}
	have, err := version.NewVersion(i.Version)
	return err != nil || constraints.Check(have)
}

// PackageDir returns the directory that a package's subdirectories start from, given that of the module with some source.
// It may lie under the top of the download, where a registry says so. It returns false if moduleDir does not fit the source.
func PackageDir(moduleDir string, source Source) (string, bool) {
	_, subdir := source.Split()
	tail := filepath.Join(string(filepath.Separator), subdir)
	if tail == string(filepath.Separator) {
		return moduleDir, true
	}
	return strings.CutSuffix(moduleDir, tail)
}
