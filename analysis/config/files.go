package config

import (
	"path/filepath"
	"slices"
	"strings"

	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/syntax"
)

// IsSource reports whether Terraform reads the file at that path as configuration.
func IsSource(path string) bool {
	return syntax.KindOf(path) == syntax.Config && !strings.HasPrefix(filepath.Base(path), ".")
}

// IsOverride reports whether a configuration file is merged into the others, and declares nothing itself.
func IsOverride(path string) bool {
	name := strings.TrimSuffix(filepath.Base(path), ".json")
	name = strings.TrimSuffix(name, filepath.Ext(name))
	return name == "override" || strings.HasSuffix(name, "_override")
}

// choose sets the module's files to those that reader reads, in its order.
func (m *Module) choose(files []*syntax.File, reader dialect.Dialect) {
	skipped := map[string]bool{}
	for _, file := range files {
		switch twin, isTofu := tfTwin(file.Path); {
		case isTofu && reader == dialect.Terraform:
			skipped[file.Path] = true
		case isTofu:
			skipped[twin] = true
			m.OpenTofu = true
		}
	}
	for _, file := range files {
		if !skipped[file.Path] {
			m.Files = append(m.Files, file)
		}
	}
	slices.SortFunc(m.Files, readingOrder)
}

// readingOrder sorts by name, with the override files last.
func readingOrder(a, b *syntax.File) int {
	switch aIsLate := IsOverride(a.Path); {
	case aIsLate == IsOverride(b.Path):
		return strings.Compare(a.Path, b.Path)
	case aIsLate:
		return 1
	}
	return -1
}

// tfTwin returns the .tf file that a .tofu file replaces, and whether path is one.
func tfTwin(path string) (twin string, isTofu bool) {
	if base, ok := strings.CutSuffix(path, ".tofu.json"); ok {
		return base + ".tf.json", true
	}
	base, ok := strings.CutSuffix(path, ".tofu")
	return base + ".tf", ok
}
