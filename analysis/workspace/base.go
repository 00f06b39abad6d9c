package workspace

import (
	"path/filepath"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/git"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/vfs"
	"hcl-ls/internal/lazy"
)

// Base is the revision of a repository that is taken to be deployed.
type Base struct {
	// Workspace has the revision's files, and is nil if Err says why there is no base.
	Workspace *Workspace
	Commit    string
	Err       error

	// Stamp changes when the repository may have another base.
	Stamp digest.Hash

	revision *git.Revision
	// declaring holds Workspace with the project files of later revisions, by their hashes.
	declaring lazy.Map[digest.Hash, *Workspace]
}

// Base returns the base of the repository that holds a directory. The first call opens the repository, which is slow.
func (w *Workspace) Base(dir string) *Base {
	if w.lasting.self != nil {
		return w.lasting.self
	}
	top := w.repository(dir)
	return w.saved.bases.Get(top, func() *Base {
		stamp, dirs := git.Stamp(top)
		for i := 0; w.options.Watch != nil && i < len(dirs); i++ {
			w.options.Watch(dirs[i])
		}
		if known, ok := w.lasting.bases.Load(top); ok && known.(*Base).Stamp == stamp {
			return known.(*Base)
		}
		base := w.openBase(top)
		base.Stamp = stamp
		w.lasting.bases.Store(top, base)
		return base
	})
}

func (w *Workspace) openBase(top string) *Base {
	revision, err := git.Base(top, w.options.Base)
	if err != nil {
		return &Base{Err: err}
	}
	files := deployed{revision: revision, top: top, here: w.options.source(), rules: w.saved.workspace.files, dataDir: filepath.Base(w.dataDirName())}
	files.untracked = w.untrackedInputs(top, revision)
	base := &Base{Workspace: w.WithFS(files), Commit: revision.Commit, revision: revision}
	base.Workspace.lasting.self = base
	return base
}

// untrackedInputs returns the files in a repository that the options name, and that neither a revision nor HEAD has, such as a pulled state.
// One that only HEAD has is part of the change.
func (w *Workspace) untrackedInputs(top string, revision vfs.FS) []string {
	isIn := func(files vfs.FS, path string) bool {
		_, err := files.Stat(path)
		return err == nil
	}
	named := slices.Concat(w.options.VarFiles, w.options.SchemaFiles, []string{w.options.StateFile})
	named = slices.DeleteFunc(named, func(path string) bool { return !vfs.Within(top, path) || isIn(revision, path) })
	if len(named) == 0 {
		return nil
	}
	head, err := git.Base(top, "HEAD")
	return slices.DeleteFunc(named, func(path string) bool { return err != nil || isIn(head, path) })
}

// BaseIsHead reports whether the base of the repository that holds dir is the commit that is checked out.
func (w *Workspace) BaseIsHead(dir string) bool {
	head, err := git.Base(w.repository(dir), "HEAD")
	return err == nil && head.Commit == w.Base(dir).Commit
}

// HasOpenedBase reports whether [Workspace.Base] would be quick.
func (w *Workspace) HasOpenedBase(dir string) bool {
	_, opened := w.lasting.bases.Load(w.repository(dir))
	return opened || w.lasting.self != nil
}

// BaseMayHaveMoved reports whether a commit, a checkout or a fetch has happened in a repository whose base has been opened.
func (w *Workspace) BaseMayHaveMoved() bool {
	for top, base := range w.lasting.bases.Range {
		if stamp, _ := git.Stamp(top.(string)); stamp != base.(*Base).Stamp {
			return true
		}
	}
	return false
}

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
