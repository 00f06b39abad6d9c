package workspace

import (
	"io/fs"
	"path/filepath"
	"slices"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/terragrunt"
	"hcl-ls/analysis/vfs"
)

// LinksIn returns the expressions of a Terragrunt file that lead to a file: a source, an include, a dependency, a file that is read.
// Those of a shared file may lead elsewhere for each unit, and then it has a link for each of the first few.
func (w *Workspace) LinksIn(file *syntax.File) []terragrunt.Link {
	var all []terragrunt.Link
	users := w.UnitsUsing(file.Path)
	for _, id := range users[:min(len(users), maxLinkingUnits)] {
		if root := w.RootOf(id); root.Unit != nil {
			all = append(all, root.Unit.Links...)
			if root.HasModule() {
				all = append(all, terragrunt.Link{At: root.Unit.Source.At, Path: root.ModuleDir})
			}
		}
	}
	if len(users) == 0 {
		if u := w.Alone(file); u != nil {
			all = u.Links
		}
	}
	var links []terragrunt.Link
	for _, link := range all {
		if link.At.File == nil || link.At.File.Path != file.Path {
			continue
		}
		link.At = file.Span(link.At.Start, link.At.End)
		link.Path = w.mainFileOf(link.Path)
		if link.Path != "" && !slices.Contains(links, link) && vfs.Confined(w.files, link.Path, w.linkableFrom(file.Dir())) {
			links = append(links, link)
		}
	}
	return links
}

const maxLinkingUnits = 8

func (w *Workspace) linkableFrom(dir string) []string {
	return append(w.UnitOptions(EnvironmentID{Dir: dir}).Readable, w.options.cacheDirs()...)
}

// Alone evaluates a Terragrunt file that no unit uses, such as a stack. It returns nil if that is missing.
func (w *Workspace) Alone(file *syntax.File) *terragrunt.Unit {
	options := w.UnitOptions(EnvironmentID{Dir: file.Dir()})
	options.Path = file.Path
	return terragrunt.Evaluate(options)
}

// mainFileOf returns the file at a path, or the one that stands for a directory, since few editors can open that. It returns "" for none.
func (w *Workspace) mainFileOf(path string) string {
	entries := w.List(path)
	if len(entries) == 0 && w.File(path) != nil {
		return path
	}
	for _, name := range []string{terragrunt.UnitFile, terragrunt.StackFile, "main.tf", "main.tofu"} {
		if w.holds(path, name) {
			return filepath.Join(path, name)
		}
	}
	if i := slices.IndexFunc(entries, func(entry fs.DirEntry) bool { return config.IsSource(entry.Name()) }); i >= 0 {
		return filepath.Join(path, entries[i].Name())
	}
	return ""
}
