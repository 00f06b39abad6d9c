package workspace

import (
	"fmt"

	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/git"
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
		if w.options.Watch != nil {
			for _, gitDir := range dirs {
				w.options.Watch(gitDir)
			}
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
	if err := revision.ListAll(); err != nil {
		return &Base{Err: fmt.Errorf("%w: %w", git.ErrNoBase, err)}
	}
	base := &Base{Workspace: w.WithFS(w.deployedFiles(top, revision)), Commit: revision.Commit, revision: revision}
	base.Workspace.lasting.self = base
	return base
}

// Unread returns the files of the base that have been needed and could not be read, each with its error.
func (b *Base) Unread() map[string]error {
	if b.Err != nil {
		return nil
	}
	return b.revision.Unread()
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
