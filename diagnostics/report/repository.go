package report

import (
	"net/url"
	"path/filepath"
	"slices"

	"hcl-ls/analysis"
	"hcl-ls/analysis/vfs"
)

// repository names files as they are named in version control, wherever the checkout lies and whatever the working directory is.
type repository struct {
	view *vfs.View
	// tops are the workspace's folders, as given and without links, the outermost first.
	tops []string
	// targets remembers the results of target.
	targets map[string]string
}

func newRepository(s *analysis.Snapshot) *repository {
	r := &repository{view: s.View(), targets: map[string]string{}}
	for _, folder := range s.Options().Folders {
		r.tops = append(r.tops, r.view.Resolve(folder), folder)
	}
	slices.SortStableFunc(r.tops, func(a, b string) int { return len(a) - len(b) })
	return r
}

// topOf returns the outermost folder that holds a path.
func (r *repository) topOf(path string) (string, bool) {
	i := slices.IndexFunc(r.tops, func(top string) bool { return vfs.Within(top, path) })
	if i < 0 {
		return "", false
	}
	return r.tops[i], true
}

// name returns a path from the top of its repository, with forward slashes. One outside all is named from the first.
func (r *repository) name(path string) string {
	top, ok := r.topOf(path)
	if !ok && len(r.tops) > 0 {
		top = r.tops[0]
	}
	if short, err := filepath.Rel(top, path); err == nil {
		path = short
	}
	return filepath.ToSlash(path)
}

// target returns the file that a path leads to, or the path itself if its links lead nowhere or out of the repository.
func (r *repository) target(path string) string {
	if target, ok := r.targets[path]; ok {
		return target
	}
	target := r.view.Resolve(path)
	if _, inside := r.topOf(target); !inside || !r.view.Exists(target) {
		target = path
	}
	r.targets[path] = target
	return target
}

// uri returns the path under which code scanning knows the file at a path. It can show no result in a link.
// Outside git, the working directory is taken for the top.
func (r *repository) uri(path string) string {
	path = r.target(path)
	name := Relative(path)
	if top, ok := r.topOf(path); ok {
		if _, err := r.view.Stat(filepath.Join(top, ".git")); err == nil {
			name = r.name(path)
		}
	}
	return (&url.URL{Path: name}).String()
}
