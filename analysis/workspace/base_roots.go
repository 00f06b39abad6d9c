package workspace

import (
	"path/filepath"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// PlaceIn returns the directory that a root has in a base: its own, or that of a root which is now gone and has the same backend.
// If that backend does not name its state, the two must also be alike. It returns "" for a new root.
func (w *Workspace) PlaceIn(base *Base, root string) string {
	before := base.Workspace
	isThere := func(w *Workspace, dir string) bool { return w.HasModule(dir) || w.IsUnit(dir) }
	if isThere(before, root) {
		return root
	}
	r := w.Root(root)
	backend := r.backendHash()
	for _, dir := range before.Dirs(w.repository(root)) {
		if !isThere(w, dir) && before.Root(dir).backendHash() == backend && (r.namesState() || r.hasMostOf(before.Root(dir))) {
			return dir
		}
	}
	return ""
}

// hasMostOf reports whether a root declares at least half of the resources and the calls of another.
func (r *Root) hasMostOf(other *Root) bool {
	kept, all := 0, 0
	for _, n := range slices.Concat(other.Top().All(config.Resource), other.Top().All(config.Call)) {
		all++
		if r.Top().Lookup(n.Address) != nil {
			kept++
		}
	}
	return 2*kept >= all
}

// backendHash covers what the root says of its backend.
func (r *Root) backendHash() digest.Hash {
	hash := digest.Of(BackendOf(r.Top()).words())
	if r.Unit != nil && r.Unit.RemoteState != cty.NilVal {
		remoteState, _ := value.Hash(r.Unit.RemoteState)
		hash = hash.Mix(remoteState)
	}
	return hash
}

// Declaring returns the files of a base with which to plan what it has of an environment, whose id there is before.
// It returns false if the environment is new. One that has only been declared since is not: the declaration says how it has been planned all along.
func (w *Workspace) Declaring(base *Base, before EnvironmentID, environment *Environment) (*Workspace, bool) {
	files := base.Workspace
	if declaration := environment.DeclaredAt.File; declaration != nil && len(files.definitionsOf(before.Dir).declared) == 0 {
		files = base.declaring.Get(declaration.Hash.Text(declaration.Path), func() *Workspace { return files.WithText(declaration.Path, declaration.Text) })
	}
	return files, before.Name == "" || slices.Contains(files.EnvironmentNames(before.Dir), before.Name)
}

// Gone returns the environments that the base has and the work tree lacks, in the repository that holds a directory.
func (w *Workspace) Gone(dir string) []EnvironmentID {
	var dirs []string
	for _, path := range w.Edited(dir) {
		if !w.files.Exists(path) && syntax.KindOf(path) != syntax.Plain {
			dirs = append(dirs, filepath.Dir(path))
		}
	}
	var taken []string
	for _, id := range w.Touched(dir) {
		dirs = append(dirs, id.Dir)
		taken = append(taken, w.PlaceIn(w.Base(dir), id.Dir))
	}
	var gone []EnvironmentID
	for _, root := range distinct(dirs) {
		before := w.Base(dir).Workspace
		isThere := w.HasModule(root) || w.IsUnit(root)
		wasRoot := func() bool { return before.IsUnit(root) || before.HasModule(root) && before.IsRoot(root) }
		if !isThere && (slices.Contains(taken, root) || !wasRoot()) {
			continue
		}
		for _, id := range before.EnvironmentsOf(root) {
			if !isThere || id.Name != "" && !slices.Contains(w.EnvironmentNames(root), id.Name) {
				gone = append(gone, id)
			}
		}
	}
	return gone
}
