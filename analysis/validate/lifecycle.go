package validate

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/workspace"
)

// checkLifecycle applies the rules for a resource's lifecycle block that need no schema and no other declaration.
func checkLifecycle(e *eval.Evaluator, d *config.Decl) {
	for _, block := range append(d.Nested("precondition"), d.Nested("postcondition")...) {
		for _, ref := range d.Refs {
			if ref.Target == d.Address && holds(block, ref.Expr) {
				message := fmt.Sprintf("A %s can't refer to its own resource. In a postcondition, write self.", block.Type)
				e.Report(failure(problem.InvalidExpression, ref.Range(), message))
			}
		}
	}
	if d.Mode != schema.Managed {
		return
	}
	if x := d.Lifecycle("ignore_changes"); x != nil {
		checkIgnoreChanges(e, x)
	}
	if x := d.Lifecycle("replace_triggered_by"); x != nil {
		checkTriggers(e, x)
	}
}

// holds reports whether x lies in the body of a block.
func holds(block *hclsyntax.Block, x hclsyntax.Expression) bool {
	return block.Body.SrcRange.Overlaps(x.Range())
}

func checkIgnoreChanges(e *eval.Evaluator, x hclsyntax.Expression) {
	list, isList := x.(*hclsyntax.TupleConsExpr)
	if !isList {
		if word, _ := syntax.String(x); word == "all" {
			e.Report(failure(problem.LegacySyntax, x.Range(), "all is a keyword here. Write it without quotes."))
		} else if hcl.ExprAsKeyword(x) != "all" {
			const message = "ignore_changes is read as written, so it must be a list of the resource's arguments, or the bare word all."
			e.Report(failure(problem.InvalidExpression, x.Range(), message))
		}
		return
	}
	for _, item := range list.Exprs {
		if keywordOf(item) == "*" {
			e.Report(failure(problem.LegacySyntax, x.Range(), `"*" in ignore_changes went away after Terraform 0.14. Write ignore_changes = all.`))
		} else if traversalOf(item) == nil {
			const message = `ignore_changes takes only paths of names and constant keys, such as tags["Name"].`
			e.Report(failure(problem.InvalidExpression, item.Range(), message))
		}
	}
}

// IgnoredPaths compares the paths in a resource's ignore_changes with its provider's schema, and reports to e.
func IgnoredPaths(e *eval.Evaluator, d *config.Decl, provider workspace.Provider) {
	list, isList := d.Lifecycle("ignore_changes").(*hclsyntax.TupleConsExpr)
	block := provider.SchemaOf(d)
	if !isList || block == nil || d.Mode != schema.Managed {
		return
	}
	for _, item := range list.Exprs {
		if path := traversalOf(item); path != nil {
			e.Report(eval.Against(followPath(block, d.Type, path), provider.Match))
		}
	}
}

// followPath returns the problem of a path that leads nowhere in a block. title names the block.
func followPath(block *schema.Block, title string, path hcl.Traversal) problem.Problem {
	if len(path) == 0 {
		return none
	}
	name, _ := syntax.StepName(path[0])
	rest := path[1:]
	if _, keyed := path[0].(hcl.TraverseIndex); keyed {
		return failure(problem.InvalidExpression, path[0].SourceRange(), title+" is one block, so it takes no key. Name its argument after a dot.")
	}
	if attr := block.Attribute(name); attr != nil {
		if _, diags := rest.TraverseRel(cty.UnknownVal(attr.Type)); diags.HasErrors() {
			return failure(problem.InvalidExpression, *diags[0].Subject, diags[0].Detail)
		}
		return none
	}
	nested := block.Block(name)
	switch {
	case nested == nil:
		p := failure(problem.UndefinedReference, path[0].SourceRange(), title+" has no argument "+name+".")
		p.Name = name
		p.Candidates = slices.Collect(maps.Keys(block.Type().AttributeTypes()))
		return p
	case len(rest) == 0 || nested.Nesting.IsSingle():
		return followPath(nested.Body(), name, rest)
	case nested.Nesting == schema.Set:
		return failure(problem.InvalidExpression, rest.SourceRange(), "The "+name+" blocks are a set, which has no keys. Ignore all of "+name+".")
	}
	if _, keyed := rest[0].(hcl.TraverseIndex); !keyed && nested.Nesting == schema.List {
		return failure(problem.InvalidExpression, rest[0].SourceRange(), "The "+name+" blocks are a list. Pick one, as in "+name+"[0].")
	}
	return followPath(nested.Body(), name, rest[1:])
}
