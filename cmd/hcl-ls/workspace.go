package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"hcl-ls/analysis"
	"hcl-ls/analysis/project"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/workspace"
	"hcl-ls/diagnostics/report"
)

// open returns a snapshot whose workspace is the git repository of each path, and the paths as the snapshot knows them.
func (in *inputs) open(args []string) (*analysis.Snapshot, []string, error) {
	// A command is soon over, so it collects little garbage until its heap is large.
	limitGrowth(50, 128<<20)
	if len(args) == 0 {
		args = []string{"."}
	}
	options, err := in.options()
	if err != nil {
		return nil, nil, err
	}
	paths := make([]string, len(args))
	for i, arg := range args {
		if paths[i], _, err = existing(arg); err != nil {
			return nil, nil, err
		}
		if folder := workspace.Repository(dirOf(paths[i])); !slices.Contains(options.Folders, folder) {
			options.Folders = append(options.Folders, folder)
		}
	}
	s := analysis.New(options)
	for i, path := range paths {
		dir := dirOf(path)
		paths[i] = filepath.Join(s.Canonical(dir), path[len(dir):])
	}
	if in.base != "" {
		// A base that can't be found is no error, unless the user has named it.
		for _, folder := range options.Folders {
			if err := s.Base(folder).Err; err != nil {
				return nil, nil, fmt.Errorf("--base: %w", err)
			}
		}
	}
	return s, paths, s.OptionFault()
}

func dirOf(path string) string {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return filepath.Dir(path)
	}
	return path
}

// openModule is like open, for the one directory of a module or a unit.
func (in *inputs) openModule(args []string, notes io.Writer) (*analysis.Snapshot, string, error) {
	s, paths, err := in.open(args)
	if err != nil {
		return nil, "", err
	}
	dir := dirOf(paths[0])
	if err := s.View().Directory(dir).Err; err != nil {
		return nil, "", unreadable(dir, err)
	}
	if !s.HasModule(dir) && !s.IsUnit(dir) {
		return nil, "", fmt.Errorf("%s holds no .tf file", report.Relative(dir))
	}
	for _, file := range s.Module(dir).Files {
		if errors.Is(file.Err, fs.ErrPermission) {
			return nil, "", unreadable(file.Path, file.Err)
		}
		if file.Err != nil {
			note(notes, unreadable(file.Path, file.Err))
		}
	}
	return s, dir, nil
}

func unreadable(path string, cause error) error {
	return fmt.Errorf("%s can't be read: %w", report.Relative(path), cause)
}

// tree is everything under the paths of a command.
type tree struct {
	snapshot *analysis.Snapshot
	paths    []string
	// dirs are the directories under the paths that hold HCL and are not skipped, in order.
	dirs []string
	// unseen says which directory could not be searched, if any. The command does the rest, and then fails.
	unseen error
}

// openTree is like open, and searches the paths. It fails if one holds nothing to work on. A path that is only skipped gets a note.
func (in *inputs) openTree(args []string, notes io.Writer) (*tree, error) {
	s, paths, err := in.open(args)
	if err != nil {
		return nil, err
	}
	t := &tree{snapshot: s, paths: paths}
	for _, path := range paths {
		dirs, err := t.search(path)
		if err != nil {
			return nil, err
		}
		dirs = slices.DeleteFunc(dirs, t.skips)
		if len(dirs) == 0 {
			note(notes, fmt.Errorf("%s is left out, because %s skips it", report.Relative(path), project.FileName))
		}
		t.dirs = append(t.dirs, dirs...)
	}
	slices.Sort(t.dirs)
	t.dirs = slices.Compact(t.dirs)
	if len(s.Options().Vars) > 0 || in.environment != "" {
		err = checkChoices(s, s.EnvironmentsPlanning(t.dirs))
		t.dirs = slices.DeleteFunc(t.dirs, t.isOnlyForOthers)
	}
	return t, err
}

// isOnlyForOthers reports whether only environments with other names than the selected one plan the module in dir.
func (t *tree) isOnlyForOthers(dir string) bool {
	selected := t.snapshot.Options().Pins.Environment
	if selected == "" || !t.snapshot.HasModule(dir) && !t.snapshot.IsUnit(dir) {
		return false
	}
	return !slices.ContainsFunc(t.snapshot.Environments(dir), func(id workspace.EnvironmentID) bool { return id.Name == "" || id.Name == selected })
}

func (t *tree) skips(dir string) bool { return t.snapshot.Project(dir).Skips(dir) }

// search returns the directories with HCL that a path stands for, or says why there is none.
func (t *tree) search(path string) ([]string, error) {
	dir := dirOf(path)
	if t.snapshot.Downloaded(dir) {
		return nil, fmt.Errorf("%s is downloaded code, which is checked only through the root module that calls it", report.Relative(path))
	}
	if err := t.snapshot.View().Directory(dir).Err; err != nil {
		return nil, unreadable(dir, err)
	}
	if dir != path {
		if syntax.KindOf(path) == syntax.Plain && !t.snapshot.HasModule(dir) {
			return nil, fmt.Errorf("%s is no HCL file, and there is no module beside it", report.Relative(path))
		}
		return []string{dir}, nil
	}
	found := t.snapshot.Search(dir)
	for _, gap := range slices.Sorted(maps.Keys(found.Gaps)) {
		if t.unseen == nil && !t.skips(gap) {
			t.unseen = fmt.Errorf("%w; if it holds no Terraform code, add it to skip in %s", unreadable(gap, found.Gaps[gap]), project.FileName)
		}
	}
	if len(found.WithHCL) == 0 {
		return nil, cmp.Or(t.unseen, fmt.Errorf("there is no .tf file or other HCL under %s", report.Relative(path)))
	}
	return found.WithHCL, nil
}
