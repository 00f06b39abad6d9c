package git

import (
	"os"
	"path/filepath"
	"slices"

	"hcl-ls/analysis/digest"
)

// Stamp returns a hash that changes when HEAD or the default branch of the repository that holds dir moves,
// and the directories in which that shows. It reads no object. Outside git, it returns zero values.
//
// The hash may also change when nothing moved, as when git packs its references. dirs may differ from call to call.
func Stamp(dir string) (hash digest.Hash, dirs []string) {
	repo, err := findRepository(dir)
	if err != nil {
		return hash, nil
	}
	hash = digest.Of(repo.gitDir)
	dirs = []string{repo.gitDir, repo.commonDir}
	for _, start := range append(repo.defaultBranches(), "HEAD") {
		names, text, _ := repo.followRef(start)
		hash = hash.Text(text)
		for _, name := range names {
			hash = hash.Text(name)
			if isRefName(name) {
				dirs = append(dirs, nearestDir(repo.refFile(name)))
			}
		}
	}
	// These may be large, and git replaces them whole. A deeper fetch rewrites shallow, and may bring the base in reach.
	for _, name := range []string{"packed-refs", "shallow"} {
		if info, err := os.Stat(filepath.Join(repo.commonDir, name)); err == nil {
			hash = hash.Text(name).Int(int(info.Size())).Int(int(info.ModTime().UnixNano()))
		}
	}
	slices.Sort(dirs)
	return hash, slices.Compact(dirs)
}

// nearestDir returns the innermost directory above file that exists, where a watcher would see file come.
func nearestDir(file string) string {
	dirs := ancestors(filepath.Dir(file))
	return dirs[max(slices.IndexFunc(dirs, exists), 0)]
}
