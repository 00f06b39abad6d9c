package rename

import (
	"fmt"
	"path/filepath"
	"slices"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// relative returns a path as seen from its workspace folder. A base name would not do: most modules have a main.tf.
func (w *inventory) relative(path string) string {
	if relative, err := filepath.Rel(w.snapshot.Folder(filepath.Dir(path)), path); err == nil && !slices.Contains(w.folders, path) {
		return value.Printable(filepath.ToSlash(relative))
	}
	return value.Printable(filepath.Base(path))
}

// place returns a span as "path:line".
func (w *inventory) place(at syntax.Span) string {
	return fmt.Sprintf("%s:%d", w.relative(at.File.Path), at.File.Position(at.Start, syntax.Bytes).Line+1)
}

// errorAt returns a refusal that starts with its place.
func (w *inventory) errorAt(at syntax.Span, format string, args ...any) error {
	return fmt.Errorf("at %s, %s", w.place(at), fmt.Sprintf(format, args...))
}

func (n *renaming) alreadyUsed(at syntax.Span) error {
	return fmt.Errorf("%s is already used at %s; choose another name, or remove that use", n.name, n.place(at))
}

func (n *renaming) ambiguous(at syntax.Span) error {
	return n.errorAt(at, "%s also names something else; keep the two apart there first", n.old)
}

func (n *renaming) unparsed(at syntax.Span) error {
	return fmt.Errorf("%s can't be parsed, and may hide a use of %s; fix it first", n.place(at), n.old)
}

// unsureCall refuses because of a call that may or may not lead to the module.
func (n *renaming) unsureCall(call *config.Node) error {
	return n.errorAt(call.Span(call.NameRange), "%s may call this module and use %s, but its source can't be followed; give it a plain relative path, or rename by hand",
		call.Address, n.old)
}
