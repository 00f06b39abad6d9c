package rename

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/syntax"
)

// realPath returns a path without symbolic links, or the path itself if it does not exist.
func realPath(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

func (w *workspace) addLinks(dir string) {
	for _, entry := range w.snapshot.List(dir) {
		if entry.Type()&fs.ModeSymlink != 0 {
			path := filepath.Join(dir, entry.Name())
			target := realPath(path)
			w.links[target] = append(w.links[target], path)
		}
	}
}

// aliases returns the other paths in the workspace that lead to the same file.
func (w *workspace) aliases(path string) []string {
	target := realPath(path)
	paths := slices.Clone(w.links[target])
	if dir, ok := w.spelt[filepath.Dir(target)]; ok {
		paths = append(paths, filepath.Join(dir, filepath.Base(target)))
	}
	return slices.DeleteFunc(paths, func(other string) bool { return other == path })
}

// checkEditedFiles refuses to edit a file whose other users have not been looked at.
func (n *renaming) checkEditedFiles() error {
	if n.node == nil && n.template == nil {
		// A loop variable means the same wherever its file is used.
		return nil
	}
	for _, inFile := range edit.ByFile(n.edits) {
		at := inFile[0].At
		// Each path of a variable file was considered when its modules were found.
		if at.File.Kind == syntax.Variables {
			continue
		}
		if aliases := n.aliases(at.File.Path); len(aliases) > 0 {
			return fmt.Errorf("%s is in a file that a symbolic link shares with %s, which would change too; rename by hand in all that share it",
				n.place(at), n.relative(filepath.Dir(aliases[0])))
		}
		if _, ok := n.spelt[filepath.Dir(realPath(at.File.Path))]; !ok {
			return n.errorAt(at, "%s is used in a file that is not the workspace's own; rename by hand", n.old)
		}
	}
	return nil
}
