package fix

import (
	"slices"

	"hcl-ls/analysis"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/diagnostics"
	"hcl-ls/diagnostics/form"
	"hcl-ls/diagnostics/rules"
)

const (
	riskInputs     rules.Risk = "which may change a plan that passes today"
	riskOtherFiles rules.Risk = "which may be wrong with an override file, the other dialect's file or a broken one"
)

// doubt is the gate that every safe fix passes. It returns why the ground of d's remedy does not hold.
func doubt(s *analysis.Snapshot, d diagnostics.Diagnostic) rules.Risk {
	if d.Remedy.Ground == rules.OwnText {
		return rules.NoRisk
	}
	if d.Remedy.Ground == rules.FailedValidation {
		if risk := doubtOfFailure(s, d); risk != rules.NoRisk {
			return risk
		}
	}
	if variesByFile(s, d.Node) {
		return riskOtherFiles
	}
	return rules.NoRisk
}

// doubtOfFailure returns why some plan may pass today. It reads the finding's own severity, since the project file can change that of d.
func doubtOfFailure(s *analysis.Snapshot, d diagnostics.Diagnostic) rules.Risk {
	f := d.Finding
	switch {
	case f == nil || f.When != "":
		return riskInputs
	case f.Severity != problem.Error && form.HasSchema(d.Node) && !form.HasExactSchema(s, d.Node):
		return rules.RiskVersion
	case f.Severity != problem.Error || f.Environment != nil:
		return riskInputs
	case form.HasSchema(d.Node) && !form.RootsAgree(s, d.Node):
		return rules.RiskVersion
	}
	return rules.NoRisk
}

// variesByFile reports whether n, or a declaration that it reads, may be another
// in some checkout: an override file is often left out of version control, and
// Terraform reads main.tf where OpenTofu reads main.tofu.
func variesByFile(s *analysis.Snapshot, n *config.Node) bool {
	m := n.Module
	if m.Incomplete {
		return true
	}
	var variants []*syntax.File
	for _, file := range s.Files(m.Dir, syntax.Config) {
		read := slices.ContainsFunc(m.Files, func(own *syntax.File) bool { return own.Path == file.Path })
		if !read || config.IsOverride(file.Path) {
			variants = append(variants, file)
		}
	}
	if len(variants) == 0 {
		return false
	}
	return slices.ContainsFunc(readThroughLocals(n), func(read *config.Node) bool {
		return slices.ContainsFunc(variants, func(file *syntax.File) bool { return len(form.Spellings(file, read.Name)) > 0 })
	})
}

// readThroughLocals returns n and the declarations that it reads, directly or through locals.
func readThroughLocals(n *config.Node) []*config.Node {
	nodes := []*config.Node{n}
	for i := 0; i < len(nodes); i++ {
		if i > 0 && nodes[i].Kind != config.Local {
			continue
		}
		for _, dep := range nodes[i].Deps {
			if dep != nil && !slices.Contains(nodes, dep) {
				nodes = append(nodes, dep)
			}
		}
	}
	return nodes
}
