package workspace

import (
	"net/url"
	"path/filepath"
	"strings"

	"hcl-ls/analysis/terragrunt"
	"hcl-ls/analysis/vfs"
)

// unitModule is where the module of a unit is.
type unitModule struct {
	// dir is empty if the module is not here.
	dir string
	// remote is the source of one that has to be downloaded, and else is zero. copy is the download, if there is one.
	remote Source
	copy   *shared
	// isGuess says that the unit may run other code than that in dir.
	isGuess bool
}

// moduleOfUnit finds the module that a unit's source leads to.
func (w *Workspace) moduleOfUnit(u *terragrunt.Unit) unitModule {
	unitDir := u.File.Dir()
	address := u.Source.Address
	var found unitModule
	switch {
	case address == "" && (!u.Source.Unseen || u.Source.At.File == nil && w.HasModule(unitDir)):
		return unitModule{dir: unitDir}
	case isPath(address):
		return unitModule{dir: w.moduleAt(unitDir, address)}
	case address != "":
		found.remote = sourceOfUnit(address)
		found.copy = w.sharedCopy(found.remote)
	}
	if found.copy != nil && w.HasModule(found.copy.dir) {
		found.dir = found.copy.dir
		return found
	}
	for _, guess := range append([]string{address}, u.Source.Guesses...) {
		if dir := w.guessModule(unitDir, guess); dir != "" {
			return unitModule{dir: dir, remote: found.remote, isGuess: true}
		}
	}
	return found
}

// isPath reports whether the source of a unit is a directory of this machine. Unlike Terraform, Terragrunt needs no ./ before one.
func isPath(address string) bool {
	first, _, _ := strings.Cut(address, "/")
	namesHost := strings.ContainsAny(first, ":@") || strings.Contains(strings.Trim(first, "."), ".")
	return address != "" && (filepath.IsAbs(address) || !namesHost)
}

// moduleAt returns the directory at a path from dir, which may have // in it. It returns "" if there is nothing there.
func (w *Workspace) moduleAt(dir, path string) string {
	path, _, _ = strings.Cut(path, "?")
	target := w.Canonical(vfs.FromDir(dir, path))
	if len(w.List(target)) == 0 && !w.HasModule(target) {
		return ""
	}
	return target
}

// guessModule returns the module of the workspace that a source most likely has a version of, or "":
//
//	git::../../..//modules/app?ref=v1
//	git::https://example.com/this-repository.git//modules/app?ref=v1
func (w *Workspace) guessModule(unitDir, address string) string {
	dir := ""
	if path := strings.TrimPrefix(address, "git::"); isPath(path) {
		dir = w.moduleAt(unitDir, path)
	} else if _, subdir := (Source{Address: address}).Split(); subdir != "" && !strings.HasPrefix(address, registryScheme) {
		dir = w.moduleAt(w.repository(unitDir), subdir)
	}
	if dir == "" || !w.HasModule(dir) {
		return ""
	}
	return dir
}

// registryScheme starts the source of a registry's module in Terragrunt: tfr:///acme/vpc/aws?version=1.0.0.
const registryScheme = "tfr://"

// sourceOfUnit returns a unit's remote source as a module call would ask for it.
func sourceOfUnit(address string) Source {
	location, isRegistrys := strings.CutPrefix(address, registryScheme)
	if !isRegistrys {
		return Source{Address: address}
	}
	name, query, _ := strings.Cut(location, "?")
	values, _ := url.ParseQuery(query)
	return Source{Address: strings.TrimPrefix(name, "/"), Version: values.Get("version")}
}

// localModulesOfUnit returns the directories of the user's own modules that the unit in dir runs, other than dir itself.
func (w *Workspace) localModulesOfUnit(dir string) []string {
	var dirs []string
	for _, e := range w.declaredForUnit(dir) {
		u := w.Unit(EnvironmentID{dir, e.Name})
		if u == nil {
			continue
		}
		if m := w.moduleOfUnit(u); m.dir != "" && m.dir != dir && m.copy == nil {
			dirs = append(dirs, m.dir)
		}
	}
	return dirs
}
