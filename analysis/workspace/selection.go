package workspace

import (
	"fmt"
	"path/filepath"
	"slices"

	"hcl-ls/analysis/state"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/vfs"
)

// selection is a file that a setting names for each root.
type selection struct {
	path string
	// base is where a relative path is looked for if the root has no such file.
	base string
	// at is the setting in the project file. It has no file if the user's own settings name the path.
	at syntax.Span
}

// userSelections returns the selections of some paths in the user's own settings or pins.
func (w *Workspace) userSelections(root string, paths ...string) []selection {
	return selections(paths, w.Folder(root), syntax.Span{})
}

// projectSelections returns the selections of the paths in one setting of the project file.
func (w *Workspace) projectSelections(root, setting string, paths ...string) []selection {
	p := w.Project(root)
	return selections(paths, p.Dir, p.Places[setting])
}

func selections(paths []string, base string, at syntax.Span) []selection {
	var all []selection
	for _, path := range paths {
		if path != "" {
			all = append(all, selection{path, base, at})
		}
	}
	return all
}

// locate returns the absolute path of a selected file. It returns "" and no error if only other roots have the file.
func (w *Workspace) locate(root string, s selection) (string, error) {
	absolute := vfs.FromDir(root, s.path)
	if !w.files.Exists(absolute) {
		absolute = vfs.FromDir(s.base, s.path)
	}
	switch {
	case s.at.File != nil && !w.mayRead(root, absolute):
		return "", errOutside(s.path)
	case filepath.IsAbs(s.path) || w.files.Exists(absolute):
		return absolute, nil
	case !w.isInSomeRoot(s):
		return "", errMissing(s.path)
	}
	return "", nil
}

// locateAll returns the paths of the selected files that an environment has, and adds the faults of the rest to it.
func (w *Workspace) locateAll(e *Environment, selected []selection) []string {
	var paths []string
	for _, s := range selected {
		path, err := w.locate(e.ID.Dir, s)
		if err != nil {
			e.Faults = append(e.Faults, unusable(s.at, err))
		} else if path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

func errOutside(path string) error {
	return fmt.Errorf("%s is outside the workspace, so the project file can't select it", path)
}

func errMissing(path string) error { return fmt.Errorf("%s does not exist", path) }

// unusable returns the fault of a selected file. at is the setting in the project file, or has no file.
func unusable(at syntax.Span, err error) Fault {
	return Fault{at, "A selected file can't be used: " + err.Error() + "."}
}

func (w *Workspace) isInSomeRoot(s selection) bool {
	return w.saved.inSomeRoot.Get(s, func() bool {
		return slices.ContainsFunc(w.saved.layout().modules, func(dir string) bool {
			return vfs.Within(s.base, dir) && w.saved.workspace.files.Exists(filepath.Join(dir, s.path))
		})
	})
}

// OptionFault says which file that the options name by an absolute path can't be used, or is nil.
func (w *Workspace) OptionFault() error {
	for _, path := range w.options.VarFiles {
		if !filepath.IsAbs(path) {
			continue
		}
		file, err := w.varFile(path)
		if err != nil {
			return err
		}
		for _, chunk := range file.Chunks {
			if problem := chunk.Tree().Problem; problem != nil {
				return fmt.Errorf("%s: %s", file.Span(chunk.Offset+problem.Start, chunk.Offset+problem.End), problem.Message)
			}
		}
	}
	if path := w.options.StateFile; filepath.IsAbs(path) {
		if _, err := decode(w, path, state.Parse); err != nil {
			return err
		}
	}
	_, err := w.givenSchemas()
	return err
}
