package rules

import (
	"slices"
	"strings"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/workspace"
)

// unused reports the variables and locals that nothing refers to.
var unused = rule{module: checkUnused}

func checkUnused(l *linter, m *config.Module) {
	// Text that can't be read may hold any reference.
	if l.least > problem.Hint || slices.ContainsFunc(m.Files, (*syntax.File).Broken) {
		return
	}
	used := usedNodes(m)
	for _, n := range m.Nodes {
		// A variable with rules may be there only to check its caller.
		mustBeUsed := n.Kind == config.Local || n.Kind == config.Variable && len(n.Children) == 0
		if mustBeUsed && !used[n.Index] && !l.snapshot.IsBoilerplate(n) && !l.mayBeUsedByUnit(n) {
			l.reports = append(l.reports, Report{Code: problem.Unused, Severity: problem.Hint, At: n.Span(n.NameRange), Text: n.Address + " is not used."})
		}
	}
}

// mayBeUsedByUnit reports whether a Terragrunt unit puts a declaration in one module with other files that name it, or that can't be seen.
func (l *linter) mayBeUsedByUnit(n *config.Node) bool {
	names := func(file *syntax.File) bool {
		return file.Path != n.File.Path && strings.Contains(file.Text, n.Address)
	}
	return slices.ContainsFunc(l.snapshot.AllEnvironments(n.Module.Dir), func(id workspace.EnvironmentID) bool {
		if !l.snapshot.IsUnit(id.Dir) {
			return false
		}
		root := l.snapshot.RootOf(id)
		isUnseen := !root.HasModule() || root.UnseenWriter(syntax.Config) != ""
		return root.Module(n.Module.Dir) == root.Top() && (isUnseen || slices.ContainsFunc(root.Top().Files, names))
	})
}

// usedNodes says, by index, which declarations another refers to.
func usedNodes(m *config.Module) []bool {
	used := make([]bool, len(m.Nodes))
	for _, n := range m.Nodes {
		for _, dep := range n.Deps {
			if dep != nil && dep != n.Parent {
				used[dep.Index] = true
			}
		}
		if n.Kind == config.Local || n.Kind == config.Argument {
			continue
		}
		// A block also names what it needs no value of, as in depends_on.
		for i := range n.Refs {
			ref := &n.Refs[i]
			if ref.Role == config.ForValue {
				continue
			}
			if target := m.Lookup(ref.Target); target != nil {
				used[target.Index] = true
			}
		}
	}
	return used
}
