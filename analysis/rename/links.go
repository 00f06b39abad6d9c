package rename

import (
	"fmt"
	"path/filepath"
	"slices"

	"hcl-ls/analysis/edit"
	"hcl-ls/analysis/syntax"
)

// realPath returns a path without symbolic links, as far as it exists.
func (w *inventory) realPath(path string) string { return w.snapshot.View().Resolve(path) }

func (w *inventory) addLinks(dir string) {
	for _, link := range w.snapshot.View().Directory(dir).Links {
		target := w.realPath(link)
		w.links[target] = append(w.links[target], link)
	}
}

// aliases returns the other paths in the workspace that lead to the same file.
func (w *inventory) aliases(path string) []string {
	target := w.realPath(path)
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
		if _, ok := n.spelt[filepath.Dir(n.realPath(at.File.Path))]; !ok {
			return n.errorAt(at, "%s is used in a file that is not the workspace's own; rename by hand", n.old)
		}
	}
	return nil
}
