package workspace

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"hcl-ls/analysis/vfs"
)

// CacheEntry names a directory in [Options.ModuleCache], which holds one download of a package.
// An entry appears whole, by a rename, and never changes. A refreshed package gets a later entry.
type CacheEntry struct {
	// Label is only for people, who see it in an editor's title.
	Label string
	// Version is empty unless it is a registry's.
	Version   string
	PackageID string
	// Stamp orders the entries of one version.
	Stamp string
}

// An entry holds the download, and a [CacheRecord] in JSON.
const (
	CacheCodeDir    = "code"
	CacheRecordFile = "record.json"
)

// CacheRecord describes a download. It has no address, which might hold credentials.
type CacheRecord struct {
	// Subdir leads from the top of the download to the [PackageDir].
	Subdir string
	// Moves is what [Source.Moves] gave.
	Moves bool
}

var notInLabel = regexp.MustCompile(`[^A-Za-z0-9-]+`)

// maxLabel keeps paths short enough for Windows.
const maxLabel = 24

// NewCacheEntry returns the entry for a version of a source's package that is downloaded at some time.
func NewCacheEntry(source Source, version string, at time.Time) CacheEntry {
	whole, _ := Source{Address: Source{Address: source.Address}.String()}.Split()
	names, _ := splitSource(whole.Address)
	if source.registryName() != "" {
		// The last name is the provider's.
		names = names[:len(names)-1]
	}
	label := notInLabel.ReplaceAllString(strings.Join(names[max(0, len(names)-1):], ""), "-")
	return CacheEntry{label[:min(len(label), maxLabel)], version, source.PackageID(), fmt.Sprintf("%016x", at.UnixNano())}
}

// Name returns that of the entry's directory.
func (e CacheEntry) Name() string {
	return strings.Join([]string{e.Label, e.Version, e.PackageID, e.Stamp}, "_")
}

// ParseCacheEntry is the reverse of [CacheEntry.Name].
func ParseCacheEntry(name string) (CacheEntry, bool) {
	parts := strings.Split(name, "_")
	if len(parts) != 4 {
		return CacheEntry{}, false
	}
	return CacheEntry{parts[0], parts[1], parts[2], parts[3]}, true
}

func parseCacheRecord(data []byte) (CacheRecord, error) {
	var record CacheRecord
	err := json.Unmarshal(data, &record)
	return record, err
}

// moduleCache returns the directory of the cache without links, as editors name the files that they open. It may be "".
func (w *Workspace) moduleCache() string {
	if w.options.ModuleCache == "" {
		return ""
	}
	return w.files.Resolve(w.options.ModuleCache)
}

// openCached returns the download in the entry with some name. It returns false if the entry is damaged.
func (w *Workspace) openCached(name string) (download, bool) {
	entry := filepath.Join(w.moduleCache(), name)
	record, err := decode(w, filepath.Join(entry, CacheRecordFile), parseCacheRecord)
	top := filepath.Join(entry, CacheCodeDir)
	d := download{top: top, packageDir: filepath.Join(top, record.Value.Subdir), moves: record.Value.Moves}
	return d, err == nil && len(w.List(d.packageDir)) > 0
}

func (o Options) cacheDirs() []string {
	var dirs []string
	for _, dir := range []string{o.ModuleCache, o.Cache.Dir} {
		if dir != "" {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// withCaches returns an FS that has the user's caches from the disk. A git revision holds nothing outside its work tree.
func (w *Workspace) withCaches(base vfs.FS) vfs.FS {
	var caches []string
	for _, dir := range w.options.cacheDirs() {
		caches = append(caches, dir, w.files.Resolve(dir))
	}
	return vfs.Switch(func(path string) vfs.FS {
		if slices.ContainsFunc(caches, func(cache string) bool { return vfs.Within(cache, path) }) {
			return vfs.Disk
		}
		return base
	})
}
