package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/vfs"
)

var (
	errLeadsOutside = errors.New("it is a link out of the workspace, to another kind of file")
	errLeadsNowhere = errors.New("it is a link to a file that does not exist")
)

// Buffers returns the files that the editor holds, by path.
func (w *Workspace) Buffers() []*syntax.File { return w.files.Buffers() }

// Buffer returns a file if the editor holds it, and else nil.
func (w *Workspace) Buffer(path string) *syntax.File { return w.files.Buffer(path) }

// File returns a file, or nil if it can't be read.
func (w *Workspace) File(path string) *syntax.File {
	if file := w.files.Buffer(path); file != nil {
		return file
	}
	file, _ := w.files.File(path)
	return file
}

// List returns the entries of a directory on disk, by name.
func (w *Workspace) List(dir string) []fs.DirEntry { return w.files.Directory(dir).Entries }

// Files returns the files of one kind in a directory, by name. One that can't be read has its Err set.
func (w *Workspace) Files(dir string, kind syntax.Kind) []*syntax.File {
	files := w.editedFiles(dir, kind)
	edited := len(files)
	for _, entry := range w.List(dir) {
		// A directory or a pipe holds no text that could declare a name.
		mayHoldText := entry.Type().IsRegular() || isLink(entry)
		if !isListed(entry.Name(), kind) || !mayHoldText {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		if !slices.ContainsFunc(files[:edited], func(file *syntax.File) bool { return file.Path == path }) {
			files = append(files, w.listedFile(path, entry))
		}
	}
	slices.SortFunc(files, func(a, b *syntax.File) int { return strings.Compare(a.Path, b.Path) })
	return files
}

// isListed reports whether a name is that of a file of some kind which Terraform does not take for hidden. It does load .auto.tfvars.
func isListed(name string, kind syntax.Kind) bool {
	return syntax.KindOf(name) == kind && (!strings.HasPrefix(name, ".") || IsAutomatic(name))
}

// editedFiles returns the files of one kind in a directory whose text comes from the editor.
func (w *Workspace) editedFiles(dir string, kind syntax.Kind) []*syntax.File {
	return slices.DeleteFunc(w.files.Edited(dir), func(file *syntax.File) bool { return !isListed(filepath.Base(file.Path), kind) })
}

func (w *Workspace) listedFile(path string, entry fs.DirEntry) *syntax.File {
	if isLink(entry) && !w.trustsLink(path) {
		return syntax.UnreadFile(path, errLeadsOutside)
	}
	file, err := w.files.File(path)
	switch {
	case err == nil:
		return file
	case isLink(entry) && errors.Is(err, fs.ErrNotExist):
		return syntax.UnreadFile(path, errLeadsNowhere)
	}
	return syntax.UnreadFile(path, err)
}

func isLink(entry fs.DirEntry) bool { return entry.Type()&fs.ModeSymlink != 0 }

// trustsLink keeps a link such as x.tf from showing the content of any file on the machine.
func (w *Workspace) trustsLink(path string) bool {
	kind := syntax.KindOf(path)
	sameKind := kind != syntax.Plain && syntax.KindOf(w.files.Resolve(path)) == kind
	return sameKind || w.mayRead(filepath.Dir(path), path)
}

// holds reports whether a directory on disk has an entry of that name that may be read.
func (w *Workspace) holds(dir, name string) bool {
	entry := w.files.Directory(dir).Entry(name)
	return entry != nil && (!isLink(entry) || w.trustsLink(filepath.Join(dir, name)))
}

// decode reads a file that is not HCL. Its error names the file.
func decode[T any](w *Workspace, path string, parse func([]byte) (T, error)) (vfs.Document[T], error) {
	document, err := vfs.Decode(w.files, path, parse)
	if err != nil {
		return document, fileError(path, err)
	}
	return document, nil
}

func fileError(path string, err error) error {
	return fmt.Errorf("%s: %w", value.Printable(path), err)
}
