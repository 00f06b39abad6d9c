package workspace

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"hcl-ls/analysis/vfs"
)

// download is a package on disk.
type download struct {
	// top is the directory that was downloaded, and packageDir its [PackageDir].
	top, packageDir string
	// version is nil unless it is a registry's.
	version *version.Version
	// moves is what [Source.Moves] gives.
	moves bool
}

// offer is a download that may be there. Only those that a call could use are opened.
type offer struct {
	version *version.Version
	open    func() (download, bool)
}

// shelf holds the downloads that any root may use: those under the workspace's roots, and those in the cache.
type shelf struct {
	// installed and cached are by package id, with the highest version first.
	installed, cached map[string][]offer
}

func (w *Workspace) buildShelf() *shelf {
	s := &shelf{installed: map[string][]offer{}, cached: map[string][]offer{}}
	for _, root := range w.saved.layout().modules {
		w.shelveInstalled(s, root)
	}
	if cache := w.moduleCache(); cache != "" {
		// Of two entries for one version, the later comes first.
		for _, listed := range slices.Backward(w.List(cache)) {
			if entry, ok := ParseCacheEntry(listed.Name()); ok {
				open := func() (download, bool) { return w.openCached(listed.Name()) }
				s.cached[entry.PackageID] = append(s.cached[entry.PackageID], newOffer(entry.Version, open))
			}
		}
	}
	for _, byPackage := range []map[string][]offer{s.installed, s.cached} {
		for _, offers := range byPackage {
			slices.SortStableFunc(offers, highestFirst)
		}
	}
	return s
}

func newOffer(versionText string, open func() (download, bool)) offer {
	parsed, _ := version.NewVersion(versionText)
	return offer{parsed, open}
}

func highestFirst(a, b offer) int {
	if a.version == nil || b.version == nil {
		return 0
	}
	return b.version.Compare(a.version)
}

func (w *Workspace) shelveInstalled(s *shelf, root string) {
	read := w.manifestOf(root)
	for _, module := range read.Value.Modules {
		source := Source{Address: module.Source}
		if source.Address == "" || IsLocal(source.Address) {
			continue
		}
		top := filepath.Join(w.dataDirOf(root), modulesDir, module.Key)
		packageDir, fits := PackageDir(vfs.FromDir(root, module.Dir), source)
		if !fits || !vfs.Within(top, packageDir) || strings.ContainsAny(module.Key, `/\`) {
			continue
		}
		open := func() (download, bool) {
			d := download{top: top, packageDir: packageDir}
			if module.Version == "" {
				refs, _ := decode(w, filepath.Join(top, ".git", "packed-refs"), parsePackedRefs)
				d.moves = source.Moves(string(refs.Value))
			}
			return d, len(w.List(packageDir)) > 0
		}
		id := source.PackageID()
		s.installed[id] = append(s.installed[id], newOffer(module.Version, open))
	}
}

type packedRefs string

func parsePackedRefs(data []byte) (packedRefs, error) { return packedRefs(data), nil }

// shared is a copy that no init has given to the call that uses it.
type shared struct {
	// top is the directory that was downloaded, and dir that of the module, which may be missing.
	top, dir string
	// assumes is as in [Callee].
	assumes string
}

// sharedCopy returns the copy for a source from under any root, or else from the cache. It returns nil if there is none.
func (w *Workspace) sharedCopy(source Source) *shared {
	if source.Unknown {
		return nil
	}
	return w.saved.copies.Get(source, func() *shared {
		s, id := w.saved.shelf(), source.PackageID()
		for _, offered := range slices.Concat(s.installed[id], s.cached[id]) {
			if !source.allows(offered.version) {
				continue
			}
			d, ok := offered.open()
			_, subdir := source.Split()
			if dir := filepath.Join(d.packageDir, subdir); ok && vfs.Within(d.top, dir) {
				d.version = offered.version
				return &shared{top: d.top, dir: dir, assumes: d.assumptionFor(source)}
			}
		}
		return nil
	})
}

// assumptionFor returns what must hold for init to give a source this very code, or "" if nothing need.
func (d download) assumptionFor(source Source) string {
	name := Source{Address: source.Address}.String()
	switch {
	case d.version != nil && !source.IsExact():
		return "if init selects version " + d.version.Original() + " of " + name + ", which is the copy at hand. To be sure, pin the version or run init"
	case d.moves:
		return "if " + name + " is still as it was downloaded. To be sure, pin it to a tag or run init"
	}
	return ""
}
