package workspace

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"hcl-ls/analysis/syntax"
)

// MaxDirs is the most directories that are searched under one.
const MaxDirs = 100_000

// Search is the result of looking for HCL under a directory.
type Search struct {
	// All are the directories that were looked in, in order. Hidden ones and node_modules are left out.
	All []string
	// WithHCL are those that hold a configuration, a variable file or any other HCL.
	WithHCL []string
	// Gaps say what could not be looked at, by directory.
	Gaps map[string]error
}

// Search looks at every directory under top that may hold the user's own HCL.
func (w *Workspace) Search(top string) Search {
	found := Search{All: []string{top}, Gaps: map[string]error{}}
	for i := 0; i < len(found.All); i++ {
		if i == MaxDirs {
			found.All = found.All[:i]
			found.Gaps[top] = fmt.Errorf("it is over the limit of %d directories", MaxDirs)
			break
		}
		dir := found.All[i]
		listed := w.files.Peek(dir)
		if listed.Err != nil {
			found.Gaps[dir] = listed.Err
		}
		if slices.ContainsFunc(listed.Entries, isHCL) {
			found.WithHCL = append(found.WithHCL, dir)
		}
		for _, entry := range listed.Entries {
			if entry.IsDir() && !w.leavesOut(dir, entry.Name()) {
				found.All = append(found.All, filepath.Join(dir, entry.Name()))
			}
		}
	}
	slices.Sort(found.All)
	slices.Sort(found.WithHCL)
	return found
}

// leavesOut reports whether a search passes over a directory in dir. The cache and a data directory both keep their code in "modules".
func (w *Workspace) leavesOut(dir, name string) bool {
	isDownloads := name == modulesDir && w.Downloaded(filepath.Join(dir, name))
	return isDownloads || strings.HasPrefix(name, ".") || name == "node_modules"
}

func isHCL(entry fs.DirEntry) bool { return syntax.KindOf(entry.Name()) != syntax.Plain }

// Dirs returns the directories at or under top that hold the user's own HCL, in order.
func (w *Workspace) Dirs(top string) []string { return w.Search(top).WithHCL }
