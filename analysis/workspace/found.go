package workspace

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"hcl-ls/analysis/syntax"
)

// The stems of variable files that say what a file is for.
var (
	// sharedStems are for all environments in their directory and below it.
	sharedStems = []string{"common", "shared", "global", "globals", "base", "default", "defaults", "all"}
	// plainStems leave it to the directory to name the environment: envs/prod/terraform.tfvars.
	plainStems = []string{"terraform", "variables", "vars", "values", "main", "inputs", "input", "config", "env"}
	// inertWords mark a file that is no set of inputs.
	inertWords = []string{"example", "sample", "template", "tpl", "dist", "backend", "tflint", "secret", "secrets"}
)

func isShared(path string) bool { return slices.Contains(sharedStems, stemOf(path)) }

func isInert(path string) bool {
	words := strings.FieldsFunc(strings.ToLower(stemOf(path)), func(r rune) bool { return strings.ContainsRune(".-_", r) })
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(inertWords, word) })
}

// find returns the environments that the layout of the files suggests for a root, by name.
func (w *Workspace) find(root string) []*definition {
	byDir := map[string][]string{}
	for _, path := range w.saved.looseFiles().byModule[root] {
		if !isShared(path) && !isInert(path) && w.ownerOf(path) == root {
			byDir[filepath.Dir(path)] = append(byDir[filepath.Dir(path)], path)
		}
	}
	var found []*definition
	for _, dir := range slices.Sorted(maps.Keys(byDir)) {
		found = append(found, w.foundIn(root, dir, byDir[dir])...)
	}
	tellApart(found)
	for _, d := range found {
		d.varFiles = append(w.sharedFiles(root, filepath.Dir(d.varFiles[0])), d.varFiles...)
	}
	for _, workspace := range w.localWorkspaces(root) {
		i := slices.IndexFunc(found, func(d *definition) bool { return d.name == workspace })
		if i < 0 {
			i = len(found)
			found = append(found, &definition{name: workspace, origin: Found})
		}
		found[i].workspace = workspace
	}
	slices.SortFunc(found, func(a, b *definition) int { return strings.Compare(a.name, b.name) })
	return found
}

// foundIn returns the environments that a root's own variable files in one directory make.
func (w *Workspace) foundIn(root, dir string, paths []string) []*definition {
	if dir != root && w.areOneEnvironment(root, paths) {
		return []*definition{{name: filepath.Base(dir), origin: Found, varFiles: paths}}
	}
	var found []*definition
	for _, path := range paths {
		found = append(found, &definition{name: stemOf(path), origin: Found, varFiles: []string{path}})
	}
	return found
}

// areOneEnvironment tells the files of prod/ from those of envs/. Parts of one environment set different variables, and alternatives the same:
//
//	envs/prod/network.tfvars, envs/prod/database.tfvars
//	envs/prod.tfvars, envs/staging.tfvars
func (w *Workspace) areOneEnvironment(root string, paths []string) bool {
	if len(paths) == 1 {
		stem := stemOf(paths[0])
		return stem == filepath.Base(root) || slices.Contains(plainStems, stem)
	}
	// Right under the root, as in envs/, each file is taken for an environment whatever it sets.
	if filepath.Dir(filepath.Dir(paths[0])) == root {
		return false
	}
	var names []string
	for _, path := range paths {
		names = append(names, w.settingsOf(path)...)
	}
	return len(distinct(slices.Clone(names))) == len(names)
}

// tellApart puts directories before the names that several environments share: eu/prod and us/prod.
func tellApart(found []*definition) {
	// Each step up the path makes the names longer, until the paths themselves tell them apart.
	for range strings.Count(longestPath(found), string(filepath.Separator)) {
		count := map[string]int{}
		for _, d := range found {
			count[d.name]++
		}
		if len(count) == len(found) {
			return
		}
		for _, d := range found {
			if count[d.name] > 1 {
				d.name = longerName(d)
			}
		}
	}
}

func longestPath(found []*definition) string {
	longest := ""
	for _, d := range found {
		if len(d.varFiles[0]) > len(longest) {
			longest = d.varFiles[0]
		}
	}
	return longest
}

// longerName returns the name of an environment with one more directory before it.
func longerName(d *definition) string {
	path := d.varFiles[0]
	steps := strings.Split(filepath.ToSlash(filepath.Dir(path)), "/")
	if filepath.Base(d.name) == stemOf(path) {
		steps = append(steps, stemOf(path))
	}
	return strings.Join(steps[max(0, len(steps)-strings.Count(d.name, "/")-2):], "/")
}

// sharedFiles returns the files such as common.tfvars that go with a root's variable files in dir: the one above it, and then its own.
func (w *Workspace) sharedFiles(root, dir string) []string {
	dirs := []string{filepath.Dir(dir), dir}
	if dir == root {
		dirs = dirs[1:]
	}
	var paths []string
	for _, each := range dirs {
		for _, entry := range w.List(each) {
			path := filepath.Join(each, entry.Name())
			isLoadedUnasked := each == root && IsAutomatic(path)
			isLoose := syntax.KindOf(path) == syntax.Variables && !isLoadedUnasked
			if isLoose && isShared(path) && w.declaredBy(root, w.settingsOf(path)) > 0 {
				paths = append(paths, path)
			}
		}
	}
	return paths
}
