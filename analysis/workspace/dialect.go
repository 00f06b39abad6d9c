package workspace

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
)

// lockFile is what is kept of a dependency lock file.
type lockFile struct {
	lock schema.Lock
	// hasText is false if there is no such file.
	hasText bool
	writer  dialect.Dialect
}

func parseLockFile(data []byte) (lockFile, error) {
	locked := lockFile{lock: schema.ParseLock(data), hasText: len(data) > 0, writer: dialect.Terraform}
	// The header says: This file is maintained automatically by "tofu init".
	if text := string(data); strings.Contains(text, `"tofu init"`) || strings.Contains(text, "opentofu.org/") {
		locked.writer = dialect.OpenTofu
	}
	return locked, nil
}

func (w *Workspace) lockFileOf(root string) lockFile {
	if !w.holds(root, schema.LockFile) {
		return lockFile{}
	}
	read, _ := decode(w, filepath.Join(root, schema.LockFile), parseLockFile)
	return read.Value
}

// statedDialect returns the dialect that the settings or a root's own directory give. It returns false if they don't tell.
func (w *Workspace) statedDialect(root string) (dialect.Dialect, bool) {
	switch chosen := w.chosenDialect(root); {
	case chosen == "terraform":
		return dialect.Terraform, true
	case chosen != "" || w.hasTofuFile(root):
		return dialect.OpenTofu, true
	}
	locked := w.lockFileOf(root)
	return locked.writer, locked.hasText
}

// decideDialect settles the dialect for all modules under the root.
func (r *Root) decideDialect() {
	w := r.workspace
	stated, isStated := w.statedDialect(r.Dir)
	binary := ""
	if r.Unit != nil && w.chosenDialect(r.Dir) == "" {
		binary = filepath.Base(r.Unit.Binary)
	}
	switch {
	case strings.HasPrefix(binary, "tofu"):
		r.Dialect = dialect.OpenTofu
	case strings.HasPrefix(binary, "terraform"):
		r.Dialect = dialect.Terraform
	case isStated:
		r.Dialect = stated
	case w.reachesTofu(r.Dir):
		r.Dialect = dialect.OpenTofu
	default:
		r.Dialect = dialect.Terraform
		r.DialectAssumed = true
	}
}

// reachesTofu reports whether a local module under a root has a .tofu file. The graph keeps the answer, since few edits change it.
func (w *Workspace) reachesTofu(root string) bool {
	search := func() bool {
		return slices.ContainsFunc(w.Reach(root), func(dir string) bool { return w.Module(dir).OpenTofu })
	}
	if w.lasting.self != nil {
		// A base has no edits, and its graph would take all of its files to be read.
		return search()
	}
	return w.graph().reachesTofu.Get(root, search)
}

func (w *Workspace) hasTofuFile(dir string) bool {
	isTofu := func(path string) bool {
		return (strings.HasSuffix(path, ".tofu") || strings.HasSuffix(path, ".tofu.json")) && config.IsSource(path)
	}
	return slices.ContainsFunc(w.List(dir), func(entry fs.DirEntry) bool { return isTofu(entry.Name()) && !entry.IsDir() }) ||
		slices.ContainsFunc(w.files.Edited(dir), func(file *syntax.File) bool { return isTofu(file.Path) })
}

// readerOf returns the program whose view of a directory is shown and linted. That is OpenTofu, which
// prefers main.tofu to main.tf, unless Terraform plans all the roots that reach the directory.
func (w *Workspace) readerOf(dir string) dialect.Dialect {
	chosen := w.chosenDialect(dir)
	if chosen == "terraform" {
		return dialect.Terraform
	}
	if chosen != "" || !w.hasTofuFile(dir) {
		return dialect.OpenTofu
	}
	// The callers on disk, since those in the editor's text are found by reading modules.
	for _, root := range w.saved.callers().ancestry(dir).roots {
		if stated, isStated := w.statedDialect(root); !isStated || stated == dialect.OpenTofu {
			return dialect.OpenTofu
		}
	}
	return dialect.Terraform
}

// Module returns the module in a directory as the root plans it. For the directory of a unit, or of its source, that is [Root.Top].
func (r *Root) Module(dir string) *config.Module {
	if r.Unit != nil && (dir == r.ModuleDir || dir == r.Dir) {
		return r.composed()
	}
	return r.plainModule(dir)
}

// Shows reports whether the root plans the files of a directory that the editor shows. Terraform does not read .tofu files.
func (r *Root) Shows(dir string) bool { return r.plainModule(dir) == r.workspace.Module(dir) }

// plainModule returns the module in a directory as the root's program reads it. That differs from
// [Workspace.Module] only where Terraform plans a module with .tofu files that is downloaded, or that OpenTofu plans too.
func (r *Root) plainModule(dir string) *config.Module {
	w := r.workspace
	m := w.Module(dir)
	if !m.OpenTofu || r.Dialect == dialect.OpenTofu {
		return m
	}
	return w.withoutTofu.Get(dir, func() *config.Module {
		return config.NewModule(dir, w.Files(dir, syntax.Config), dialect.Terraform)
	})
}

// moduleIn is like [Workspace.moduleIn], as the root's program reads it.
func (r *Root) moduleIn(dir string) *config.Module {
	if r.workspace.moduleIn(dir) == nil {
		return nil
	}
	return r.plainModule(dir)
}
