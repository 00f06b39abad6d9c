package rename

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"hcl-ls/analysis/scope"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/vfs"
	"hcl-ls/analysis/workspace"
)

// renameInVariableFiles edits each variable file that may serve the module, if no
// other module that it may serve would notice. Terraform only warns of a name
// that is not declared, so a file that is missed silently gives the default.
func (n *renaming) renameInVariableFiles() error {
	own := n.node.Module.Dir
	isRoot := n.isRoot(own)
	for _, dir := range n.dirs {
		if home := n.home(dir); isRoot && (home == own || home == "") {
			if err := n.checkReadableKind(dir, syntax.Variables); err != nil {
				return err
			}
		}
	}
	files := n.files(syntax.Variables)
	if isRoot {
		files = append(files, n.snapshot.VarFilesOf(own)...)
	}
	files = slices.DeleteFunc(files, func(file *syntax.File) bool {
		return !strings.Contains(file.Text, n.old) && !strings.Contains(file.Text, n.name)
	})
	if len(files) == 0 {
		return nil
	}
	roots := append(n.rootsDeclaring(n.old), n.rootsDeclaring(n.name)...)
	done := map[string]bool{}
	for _, file := range files {
		// Of several paths to one file, the open one has the text that counts.
		isOpenElsewhere := slices.ContainsFunc(n.aliases(file.Path), func(path string) bool { return n.snapshot.Buffer(path) != nil })
		if done[n.realPath(file.Path)] || isOpenElsewhere && n.snapshot.Buffer(file.Path) == nil {
			continue
		}
		done[n.realPath(file.Path)] = true
		if err := n.renameInVariableFile(file, roots); err != nil {
			return err
		}
	}
	return nil
}

// renameInVariableFile takes the roots that declare the old name or the new one.
func (n *renaming) renameInVariableFile(file *syntax.File, roots []string) error {
	own := n.node.Module.Dir
	settings := settingsOf(file)
	var served []string
	for _, path := range append(n.aliases(file.Path), file.Path) {
		served = append(served, n.servedBy(path, settings, roots)...)
	}
	if !slices.Contains(served, own) {
		return nil
	}
	for part := range scope.Parts(file) {
		if at, broken := part.SyntaxError(); broken {
			return n.unparsed(at)
		}
	}
	if at, ok := settings[n.name]; ok {
		return n.alreadyUsed(at)
	}
	at, ok := settings[n.old]
	if !ok {
		return nil
	}
	for _, dir := range served {
		if dir != own && slices.Contains(roots, dir) {
			return n.errorAt(at, "%s is set in a file that may serve both %s and %s; move the file into the root that it is for, or rename by hand",
				n.old, n.relative(own), n.relative(dir))
		}
	}
	return n.replace(at)
}

// settingsOf returns the place of each name that a variable file sets.
func settingsOf(file *syntax.File) map[string]syntax.Span {
	settings := map[string]syntax.Span{}
	for _, chunk := range file.Chunks {
		at := scope.Scope{File: file, Offset: chunk.Offset}
		for name, attr := range chunk.Tree().Body.Attributes {
			settings[name] = at.NameIn(attr.NameRange, name)
		}
	}
	return settings
}

// servedBy returns the modules that the variable file at a path may serve, as far as they matter:
// the module whose directory holds it, and those of roots that may be given it.
func (n *renaming) servedBy(path string, settings map[string]syntax.Span, roots []string) []string {
	home := n.home(filepath.Dir(path))
	served := []string{home}
	for _, root := range roots {
		isSelected := slices.ContainsFunc(n.snapshot.VarFilesOf(root), func(file *syntax.File) bool { return file.Path == path })
		if isSelected || n.mayBeGiven(path, settings, root) {
			served = append(served, root)
		}
	}
	// With no root to take the name, the file can only be for the module planned on its own.
	if home == "" && len(roots) == 0 {
		served = append(served, n.node.Module.Dir)
	}
	return served
}

// mayBeGiven reports whether someone may pass the variable file at a path to a root with -var-file.
func (n *renaming) mayBeGiven(path string, settings map[string]syntax.Span, root string) bool {
	home := n.home(filepath.Dir(path))
	if home == "" {
		return true
	}
	declaresAll := func(dir string) bool {
		m := n.snapshot.Module(dir)
		return !slices.ContainsFunc(slices.Collect(maps.Keys(settings)), func(name string) bool { return m.Variable(name) == nil })
	}
	if !vfs.Within(home, root) {
		// A file among those of a module is that module's, unless the module has no use for it.
		isLoaded := workspace.IsAutomatic(path) && filepath.Dir(path) == home
		m := n.snapshot.Module(home)
		return !isLoaded && m.Variable(n.old) == nil && !declaresAll(home)
	}
	// Above a root it may be shared, as in -var-file=../common.tfvars, unless it fits only the module around it.
	return declaresAll(root) || !declaresAll(home)
}
