package validate

import (
	"github.com/hashicorp/hcl/v2"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/workspace"
)

// Call compares a module call with the module that it leads to, which is nil if that is not here.
func Call(call *config.Node, callee *config.Module) problem.Problem {
	switch {
	case callee == nil && workspace.IsLocal(call.Source):
		return problem.Problem{
			Code: problem.MissingFile, Severity: problem.Warning, Range: syntax.Argument(call.Block.Body, "source").Range(),
			Message: "There is no module in " + value.Printable(call.Source) + ".",
		}
	case callee == nil || callee.Incomplete:
		return none
	}
	var missing []string
	for _, variable := range callee.Required {
		// An argument that is written as a block has a diagnostic of its own.
		if !variable.Broken && call.Argument(variable.Name) == nil && len(call.Nested(variable.Name)) == 0 {
			missing = append(missing, variable.Name)
		}
	}
	return missingArguments(call.Block.DefRange(), call.Address, missing)
}

// Argument compares an argument of a module call with the variables of the module, which is nil if it is not here.
func Argument(argument *config.Node, callee *config.Module) problem.Problem {
	if callee == nil || callee.Incomplete {
		return none
	}
	variable := callee.Variable(argument.Name)
	if variable != nil {
		return deprecatedByAuthor(variable, argument.NameRange)
	}
	p := failure(problem.InvalidArgument, argument.NameRange, argument.Parent.Address+" has no variable "+argument.Name+".")
	p.Name = argument.Name
	p.Candidates = callee.VariablesNear(argument.Name)
	return p
}

// deprecatedOutput is all that is checked of a reference to a module call. Evaluation finds the other faults, which try can catch.
func deprecatedOutput(n *config.Node, ref config.Ref, scope Scope) problem.Problem {
	call := n.TargetOf(ref)
	if ref.Use < 0 || call == nil || call.Kind != config.Call {
		return none
	}
	callee := scope.Callee(call)
	if callee == nil {
		return none
	}
	return deprecatedByAuthor(callee.Output(n.Uses[ref.Use].Narrowed(call.Decl).Attr), ref.Expr.SrcRange)
}

// deprecatedByAuthor warns at r if a variable or an output, which may be nil, has a deprecated argument.
func deprecatedByAuthor(declared *config.Node, r hcl.Range) problem.Problem {
	if declared == nil || declared.Var.Deprecated == "" {
		return none
	}
	message := declared.Name + " is deprecated. " + problem.Sentence(declared.Var.Deprecated)
	return problem.Problem{Code: problem.Deprecated, Severity: problem.Warning, Range: r, Message: message}
}
