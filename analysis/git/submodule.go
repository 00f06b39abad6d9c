package git

import (
	"path/filepath"

	"github.com/go-git/go-git/v5/plumbing/format/config"
)

// Submodules returns the revision that this one has of each submodule that is checked out, by its directory.
// It is nil where the submodule's repository lacks that commit. The caller must not change the map.
func (r *Revision) Submodules() map[string]*Revision { return r.submodules() }

func (r *Revision) openSubmodules() map[string]*Revision {
	file, err := r.Open(filepath.Join(r.Top, ".gitmodules"))
	if err != nil {
		return nil
	}
	defer file.Close()
	modules := config.New()
	if config.NewDecoder(file).Decode(modules) != nil {
		return nil
	}
	all := map[string]*Revision{}
	for _, module := range modules.Section("submodule").Subsections {
		dir := filepath.Join(r.Top, filepath.FromSlash(module.Option("path")))
		commit, isLinked := r.submoduleCommit(dir)
		// One that is not checked out is a part of the repository around it.
		if head, err := Base(dir, "HEAD"); isLinked && err == nil && head.Top == dir {
			all[dir], _ = Base(dir, commit)
		}
	}
	return all
}

// submoduleCommit returns the commit that the revision records for the submodule in a directory.
func (r *Revision) submoduleCommit(dir string) (string, bool) {
	parent, err := r.find(filepath.Dir(dir))
	if err != nil || !parent.mode.IsDir() {
		return "", false
	}
	entries, _ := r.objects.tree(parent.id)
	found, _ := entryNamed(entries, filepath.Base(dir))
	return found.id.String(), found.isSubmodule()
}
