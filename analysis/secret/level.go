// Package secret decides what is never shown. Every output asks it one of four questions:
//
//   - Is this the name of a secret? [IsName]
//   - Which parts of this value may be shown? [Hide], and [Mask] for the parts of its strings
//   - Which expressions are written into something secret? [InDeclaration] and [InFile]
//   - May this source be quoted? [Places.MayQuote] and [SpelledIn]
//
// A place, here, is an expression that is written into something secret. Package
// scope finds the schemas and variables that a declaration's places depend on.
//
// It adds to what Terraform marks as sensitive, and only for display: no answer
// changes a predicted value or makes a plan fail.
package secret

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/syntax"
)

// Level says why something is secret, and so how much of it is hidden.
type Level uint8

// The levels, from the weakest.
const (
	Open     Level = iota
	Named          // only a name says so: strings and numbers are hidden, and keys and bools are not
	Declared       // Terraform hides it: all is hidden
)

// OfVariable returns the level of whatever is given to a variable, or to an output.
func OfVariable(n *config.Decl) Level {
	// A syntax error may hide sensitive = true.
	if n.Broken || n.Var.Sensitive || n.Var.Ephemeral {
		return Declared
	}
	return ofName(n.Name)
}

// OfArgument returns the level of an argument of a module call. callee is nil if the module is not here.
func OfArgument(argument *config.Decl, callee *config.Module) Level {
	if callee == nil || callee.Variable(argument.Name) == nil {
		return ofName(argument.Name)
	}
	return OfVariable(callee.Variable(argument.Name).Decl)
}

// OfDeclaration returns the level that a declaration's name gives its value. A resource's name gives none.
func OfDeclaration(n *config.Decl) Level {
	if n.Kind == config.Local || n.Var != nil {
		return ofName(n.Name)
	}
	return Open
}

// OfReference returns the level that x has from the names that it reads up to the end of r,
// as in local.env.DB_PASSWORD. It is [Open] if x is no reference.
func OfReference(x hclsyntax.Expression, r hcl.Range) Level {
	var steps hcl.Traversal
	switch x := syntax.Unwrap(x).(type) {
	case *hclsyntax.RelativeTraversalExpr:
		steps = x.Traversal
	case *hclsyntax.ScopeTraversalExpr:
		steps = x.Traversal
		root := steps.RootName()
		if root != "var" && root != "local" && len(steps) > 1 {
			// The secret in module.secret.arn names a block, and not a value.
			_, address := config.Target(steps)
			steps = steps[min(address, len(steps)):]
		}
	}
	level := Open
	for _, step := range steps {
		if name, ok := syntax.StepName(step); ok && step.SourceRange().End.Byte <= r.End.Byte {
			level = max(level, ofName(name))
		}
	}
	return level
}

func ofName(name string) Level {
	if IsName(name) {
		return Named
	}
	return Open
}
