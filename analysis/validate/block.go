package validate

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
)

// Shape compares a declaration with the language's description of it, and reports to e.
func Shape(e *eval.Evaluator, d *config.Decl) {
	switch core := d.Core(); {
	case d.Kind == config.Other && d.Block == nil:
		e.Report(failure(problem.Syntax, d.NameRange, "An argument can't stand outside a block. Values for variables go in a .tfvars file."))
	case d.Kind == config.Other && d.Name == "locals":
		e.Report(failure(problem.LegacySyntax, d.NameRange, fmt.Sprintf("A local is an argument, not a block. Write %s = { … }.", d.Block.Type)))
	case d.Block == nil || d.Kind == config.Validation:
		// It is a part of a block, which is checked as a whole.
	case core == nil:
		unknownName(e, d.NameRange, "There is no block type "+d.Block.Type+".", d.Block.Type, schema.ConfigFile.BlockTypes())
	default:
		Core(e, d.Block, core)
		if d.Kind != config.Other {
			checkName(e, d)
			checkMetaArguments(e, d)
			checkVariable(e, d)
		}
	}
}

func checkName(e *eval.Evaluator, d *config.Decl) {
	if d.Name != "" && d.Kind != config.Provider && !syntax.IsIdentifier(d.Name) {
		const rule = "A name starts with a letter or an underscore, and holds only letters, digits, underscores and dashes."
		e.Report(failure(problem.Syntax, d.NameRange, rule))
	}
}

func checkMetaArguments(e *eval.Evaluator, d *config.Decl) {
	if forEach := d.Block.Body.Attributes["for_each"]; forEach != nil && d.Count != nil {
		e.Report(failure(problem.InvalidArgument, forEach.NameRange, "A block can have count or for_each, but not both."))
	}
	dependsOn := syntax.Argument(d.Block.Body, "depends_on")
	if dependsOn != nil && d.Core().Argument("depends_on") != nil && !isListOfReferences(dependsOn) {
		e.Report(failure(problem.InvalidExpression, dependsOn.Range(), "depends_on must be a list of plain references."))
	}
}

func isListOfReferences(x hclsyntax.Expression) bool {
	tuple, ok := x.(*hclsyntax.TupleConsExpr)
	return ok && !slices.ContainsFunc(tuple.Exprs, func(item hclsyntax.Expression) bool { return config.StaticTraversal(item) == nil })
}
