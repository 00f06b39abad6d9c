package diagnostics

import (
	"os"
	"path/filepath"
	"slices"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
)

// linkedNames returns a group for each rewritten file that the workspace's modules
// read under several names, through symbolic or hard links. The groups are sorted.
func linkedNames(s *analysis.Snapshot, dirs []string, rewrites []Rewrite) [][]string {
	if len(rewrites) == 0 {
		return nil
	}
	type namedFile struct {
		path string
		info os.FileInfo
	}
	bySize := map[int64][]namedFile{}
	for _, dir := range distinct(slices.Concat(dirs, s.Modules(), s.SkippedModules())) {
		// Where a directory can't be read, Terraform reads no module either.
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if !config.IsSource(entry.Name()) {
				continue
			}
			path := filepath.Join(dir, entry.Name())
			if info, err := os.Stat(path); err == nil {
				bySize[info.Size()] = append(bySize[info.Size()], namedFile{path, info})
			}
		}
	}
	var groups [][]string
	grouped := map[string]bool{}
	for _, r := range rewrites {
		info, err := os.Stat(r.Before.Path)
		if err != nil || grouped[r.Before.Path] {
			continue
		}
		var names []string
		for _, other := range bySize[info.Size()] {
			if os.SameFile(info, other.info) {
				names = append(names, other.path)
				grouped[other.path] = true
			}
		}
		if len(names) > 1 {
			groups = append(groups, names)
		}
	}
	return groups
}
