// Package validate finds the mistakes that need no values: in the shape of a block,
// in what a reference names, and in the arguments of a module call.
//
// They hold for all inputs, even inside try or under count = 0. Each kind of block has a file.
// Where a function takes an evaluator, that collects the problems, knows the dialect, and tells whether a dynamic block is empty.
package validate

import (
	"github.com/hashicorp/hcl/v2"

	"hcl-ls/analysis/addrs"
	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/workspace"
)

// Scope is what a module's declarations are compared with.
type Scope struct {
	Providers workspace.Providers
	// Callee returns the module of a call, or nil if it is not here.
	Callee func(call *config.Node) *config.Module
}

func (s Scope) secrets(n *config.Node) secret.Places {
	to := secret.Receiver{Schema: s.Providers[n.ProviderName].SchemaOf(n.Decl)}
	if n.Kind == config.Argument {
		to.Variable = secret.OfArgument(n.Decl, s.Callee(n.Parent))
	}
	return secret.InDeclaration(n.Decl, to)
}

// Names returns the problems of all that a declaration refers to.
func Names(n *config.Node, scope Scope) []problem.Problem {
	var problems []problem.Problem
	for _, ref := range n.Refs {
		if ref.Role == config.ForName && n.Kind != config.Import {
			continue
		}
		p := Reference(n, ref, scope)
		if p.Severity == problem.Silent {
			p = deprecatedOutput(n, ref, scope)
		}
		// Terraform looks at the content of a dynamic block only for each element.
		if ref.Dynamic && p.Severity == problem.Error {
			p.Severity = problem.Warning
			p.When = eval.WhenExpanded
		}
		if p.Severity != problem.Silent {
			problems = append(problems, p)
		}
	}
	return problems
}

// InModule compares a declaration with the others of its module, and reports to e.
func InModule(e *eval.Evaluator, n *config.Node) {
	switch n.Kind {
	case config.Call:
		checkComputedSource(e, n)
	case config.Settings:
		checkRepeatedSettings(e, n)
	case config.Removed:
		if from := addrs.Parse(syntax.Argument(n.Block.Body, "from"), nil); len(from) == 1 {
			e.Report(StillDeclared(n, n.Module.Lookup(from[0].Name)))
		}
	}
}

// InRoot applies the rules that hold only in a root module, and reports to e.
func InRoot(e *eval.Evaluator, n *config.Node) {
	switch n.Kind {
	case config.Settings:
		checkBackend(e, n)
	case config.Output:
		checkRootOutput(e, n)
	case config.Import:
		checkImportProvider(e, n)
	}
}

// none is the problem of something that is right.
var none = problem.Problem{}

func failure(code problem.Code, r hcl.Range, message string) problem.Problem {
	return problem.Problem{Code: code, Severity: problem.Error, Range: r, Message: message}
}
