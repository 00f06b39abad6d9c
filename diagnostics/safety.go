package diagnostics

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
)

// ground is what the safety of a diagnostic's fix rests on. It is never the
// values of today's instances, since other inputs give other values.
type ground uint8

const (
	// failedValidation says that no plan passes today. It must be borne out by an
	// error that was found with every input unknown.
	failedValidation ground = iota
	// declarations are the form of the expression, and the declarations that it names.
	declarations
	// ownText is the form of the expression alone.
	ownText
)

// A risk says what a fix may change, as a clause for its title. It is empty for a safe fix.
type risk string

const (
	noRisk         risk = ""
	riskInputs     risk = "which may change a plan that passes today"
	riskVersion    risk = "which may be wrong for the provider version in use"
	riskOtherFiles risk = "which may be wrong with an override file, the other dialect's file or a broken one"
	riskCaught     risk = "which may change the result where a failure is now ignored"
)

// unless returns the fix as an offer that names the risk, if there is one.
func (f Fix) unless(r risk) Fix {
	if f.Safe && r != noRisk {
		f.Safe = false
		f.Title += ", " + string(r)
	}
	return f
}

// doubt is the gate that every safe fix passes. It returns why the ground of d does not hold.
func (x *fixer) doubt(d Diagnostic) risk {
	if d.ground == ownText {
		return noRisk
	}
	if d.ground == failedValidation {
		if r := x.doubtOfFailure(d); r != noRisk {
			return r
		}
	}
	if x.variesByFile(d.node) {
		return riskOtherFiles
	}
	return noRisk
}

// doubtOfFailure reads the finding's own severity, since the project file can change that of d.
func (x *fixer) doubtOfFailure(d Diagnostic) risk {
	f := d.finding
	switch {
	case f == nil || f.When != "":
		return riskInputs
	case f.Severity != problem.Error && hasSchema(d.node) && !x.hasExactSchema(d.node):
		return riskVersion
	case f.Severity != problem.Error || f.Environment != nil:
		return riskInputs
	case hasSchema(d.node) && !x.rootsAgree(d.node):
		return riskVersion
	}
	return noRisk
}

// hasSchema reports whether a provider describes the declaration.
func hasSchema(n *config.Node) bool { return n.Kind == config.Resource || n.Kind == config.Provider }

// hasExactSchema reports whether the schema at hand for a resource or a provider block is the one that every root uses.
func (x *fixer) hasExactSchema(n *config.Node) bool {
	return x.s.Provider(n.Module, n.ProviderName).Match == schema.InUse && x.rootsAgree(n)
}

// rootsAgree reports whether all roots of a resource or a provider block plan it with the same schema.
func (x *fixer) rootsAgree(n *config.Node) bool {
	shown := x.s.Provider(n.Module, n.ProviderName)
	differs := func(root string) bool { return x.s.Root(root).Provider(n.Module, n.ProviderName).Hash != shown.Hash }
	return !slices.ContainsFunc(x.s.Roots(n.Module.Dir), differs)
}

// variesByFile reports whether n, or a declaration that it reads, may be another
// in some checkout: an override file is often left out of version control, and
// Terraform reads main.tf where OpenTofu reads main.tofu.
func (x *fixer) variesByFile(n *config.Node) bool {
	m := n.Module
	if m.Incomplete {
		return true
	}
	var variants []*syntax.File
	for _, file := range x.s.Files(m.Dir, syntax.Config) {
		read := slices.ContainsFunc(m.Files, func(own *syntax.File) bool { return own.Path == file.Path })
		if !read || config.IsOverride(file.Path) {
			variants = append(variants, file)
		}
	}
	if len(variants) == 0 {
		return false
	}
	return slices.ContainsFunc(readThroughLocals(n), func(read *config.Node) bool {
		return slices.ContainsFunc(variants, func(file *syntax.File) bool { return len(wordsIn(file, read.Name)) > 0 })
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

// mayBeSkipped reports whether a plan can pass although the expression fails.
// Even a branch that is not taken matters, since its type converts the other:
//
//	true ? [80] : list("")       # [80]
//	true ? [80] : tolist([""])   # ["80"]
func mayBeSkipped(p site) bool {
	return p.inCall("try", "can") || slices.ContainsFunc(p.path, func(node hclsyntax.Node) bool {
		switch x := node.(type) {
		case *hclsyntax.BinaryOpExpr:
			return x.Op == hclsyntax.OpLogicalAnd || x.Op == hclsyntax.OpLogicalOr
		case *hclsyntax.ConditionalExpr:
			return true
		}
		return false
	})
}
