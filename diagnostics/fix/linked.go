package fix

import (
	"context"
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
	dirs = slices.Concat(dirs, s.Modules(), s.SkippedModules())
	slices.Sort(dirs)
	for _, dir := range slices.Compact(dirs) {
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

// fixLinked makes rewrites again, in all the modules that share their files. Each of groups has the names of one file.
func fixLinked(ctx context.Context, s *analysis.Snapshot, dirs []string, rewrites []Rewrite, groups [][]string) (Bulk, error) {
	// A file that had no fix so far gets none below, where its links would go unseen.
	open := map[string]bool{}
	for _, r := range rewrites {
		open[r.Before.Path] = true
	}
	// further holds each name but the one under which its file is written.
	further := map[string]bool{}
	for _, names := range groups {
		written := s.File(names[slices.IndexFunc(names, func(name string) bool { return open[name] })])
		for _, name := range names {
			open[name] = true
			further[name] = name != written.Path
			dirs = append(slices.Clip(dirs), filepath.Dir(name))
			// With a text of its own, a name no longer follows the edits of the others.
			s = s.WithText(name, written.Text)
		}
	}
	var disputed []string
	for {
		rewrites, err := fixInRounds(ctx, s, dirs, func(path string) bool { return open[path] })
		if err != nil {
			return Bulk{}, err
		}
		differing := differingNames(groups, rewrites)
		if len(differing) == 0 {
			rewrites = slices.DeleteFunc(rewrites, func(r Rewrite) bool { return further[r.Before.Path] })
			return Bulk{Rewrites: rewrites, Disputed: disputed}, nil
		}
		for _, name := range differing {
			open[name] = false
		}
		disputed = append(disputed, differing...)
	}
}

// differingNames returns the names of the groups whose members don't all come to the same text.
func differingNames(groups [][]string, rewrites []Rewrite) []string {
	after := map[string]string{}
	for _, r := range rewrites {
		after[r.Before.Path] = r.After
	}
	var differing []string
	for _, names := range groups {
		if slices.ContainsFunc(names, func(name string) bool { return after[name] != after[names[0]] }) {
			differing = append(differing, names...)
		}
	}
	return differing
}
