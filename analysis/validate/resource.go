package validate

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/workspace"
)

var modeNouns = map[schema.Mode]string{schema.Managed: "resource", schema.Data: "data source", schema.Ephemeral: "ephemeral resource"}

// ResourceType returns the problem of a resource whose type its provider lacks or has deprecated.
func ResourceType(d *config.Decl, provider workspace.Provider) problem.Problem {
	if provider.Schema == nil {
		return none
	}
	label := d.Block.LabelRanges[0]
	block := provider.Resource(d.Mode, d.Type)
	switch {
	case block == nil:
		return eval.Against(problem.Problem{
			Code: problem.InvalidArgument, Severity: problem.Error, Range: label,
			Message: fmt.Sprintf("%s has no %s %s.", provider.Release(), modeNouns[d.Mode], d.Type),
			Name:    d.Type, Candidates: provider.Schema.Types(d.Mode),
		}, provider.Match)
	case block.Deprecated:
		return deprecatedInSchema(d.Type, label, provider.Match)
	}
	return none
}

func deprecatedInSchema(name string, r hcl.Range, match schema.Match) problem.Problem {
	return eval.Against(problem.Problem{Code: problem.Deprecated, Severity: problem.Hint, Range: r, Message: name + " is deprecated."}, match)
}

// resourceReference checks the instance key and the attribute that follow the address of a resource.
func resourceReference(ref config.Ref, target *config.Node, provider workspace.Provider) problem.Problem {
	rest := ref.Expr.Traversal[ref.Steps:]
	if len(rest) == 0 || ref.Role == config.ForName {
		return none
	}
	switch _, keyed := rest[0].(hcl.TraverseIndex); {
	case keyed && !target.Repeated():
		return failure(problem.InvalidExpression, rest[0].SourceRange(), target.Address+" has neither count nor for_each, so it takes no instance key.")
	case ref.Role == config.ForOrder:
		// An attribute in depends_on has a report of its own.
		return none
	case keyed:
		return attribute(rest[1:], target, provider)
	}

	name, _ := syntax.StepName(rest[0])
	upToName := ref.Expr.Traversal[:ref.Steps+1].SourceRange()
	switch {
	case name == "count":
		return failure(problem.LegacySyntax, upToName, "A resource has no attribute count since Terraform 0.12. Write length("+target.Address+").")
	case target.Repeated():
		return failure(problem.MissingInstanceKey, upToName, missingKey(target, name))
	}
	return attribute(rest, target, provider)
}

func missingKey(target *config.Node, attribute string) string {
	const format = "%[1]s has %[2]s, so it is not one object. Pick an instance, as in %[1]s%[3]s.%[4]s."
	if target.ForEach != nil {
		return fmt.Sprintf(format, target.Address, "for_each", `["KEY"]`, attribute)
	}
	return fmt.Sprintf(format, target.Address, "count", "[0]", attribute)
}

// attribute compares the steps that follow one instance of a resource with its schema.
func attribute(steps hcl.Traversal, target *config.Node, provider workspace.Provider) problem.Problem {
	if len(steps) == 0 {
		return none
	}
	block := provider.Resource(target.Mode, target.Type)
	name, named := syntax.StepName(steps[0])
	if block == nil || !named || block.Block(name) != nil {
		return none
	}
	attr := block.Attribute(name)
	switch {
	case attr == nil:
		p := problem.Problem{
			Code: problem.UndefinedReference, Severity: problem.Error, Range: steps[0].SourceRange(),
			Message: target.Type + " has no attribute " + value.Printable(name) + ".", Name: name, ProviderName: target.ProviderName,
		}
		for _, other := range block.Attributes {
			p.Candidates = append(p.Candidates, other.Name)
		}
		return eval.Against(p, provider.Match)
	case attr.Deprecated:
		return deprecatedInSchema(name, steps[0].SourceRange(), provider.Match)
	case len(steps) > 1 && attr.Type != cty.DynamicPseudoType:
		if _, diags := steps[1:].TraverseRel(cty.UnknownVal(attr.Type)); diags.HasErrors() {
			p := failure(problem.InvalidExpression, *diags[0].Subject, diags[0].Detail)
			p.ProviderName = target.ProviderName
			return eval.Against(p, provider.Match)
		}
	}
	return none
}
