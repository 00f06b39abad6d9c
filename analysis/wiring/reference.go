package wiring

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// Reference names a provider configuration: aws, aws.west, or in OpenTofu aws.region[each.key].
type Reference struct {
	// Name leaves the key out. It is empty if the expression is no reference.
	Name string
	// Key is nil if there is none.
	Key   hclsyntax.Expression
	Range hcl.Range
}

// Pass is an entry of the providers argument of a call: the module's Inner is the caller's Outer.
type Pass struct{ Inner, Outer Reference }

// Passes returns the well-formed entries of a call's providers argument.
func Passes(call *config.Node) []Pass {
	isMalformed := func(pass Pass) bool { return pass.Inner.Name == "" || pass.Outer.Name == "" }
	return slices.DeleteFunc(writtenPasses(call.Decl), isMalformed)
}

func writtenPasses(call *config.Decl) []Pass {
	object, ok := syntax.Argument(call.Block.Body, "providers").(*hclsyntax.ObjectConsExpr)
	if !ok {
		return nil
	}
	passes := make([]Pass, len(object.Items))
	for i, item := range object.Items {
		passes[i] = Pass{readReference(item.KeyExpr), readReference(item.ValueExpr)}
	}
	return passes
}

// References returns the configurations of its own module that a resource or a call names.
func References(d *config.Decl) []Reference {
	var all []Reference
	if d.Kind == config.Call {
		for _, pass := range writtenPasses(d) {
			all = append(all, pass.Outer)
		}
	} else if x := syntax.Argument(d.Block.Body, "provider"); x != nil {
		all = append(all, readReference(x))
	}
	return all
}

func readReference(x hclsyntax.Expression) Reference {
	ref := Reference{Range: x.Range()}
	if index, ok := x.(*hclsyntax.IndexExpr); ok {
		ref.Key = index.Key
		x = index.Collection
	}
	steps := stepsOf(x)
	if len(steps) == 3 && ref.Key == nil {
		if index, ok := steps[2].(hcl.TraverseIndex); ok {
			ref.Key = &hclsyntax.LiteralValueExpr{Val: index.Key, SrcRange: index.SrcRange}
			steps = steps[:2]
		}
	}
	if len(steps) == 1 && ref.Key == nil {
		ref.Name = steps.RootName()
	}
	if len(steps) == 2 && !isNamespace(steps.RootName()) {
		if alias, ok := steps[1].(hcl.TraverseAttr); ok {
			ref.Name = steps.RootName() + "." + alias.Name
		}
	}
	return ref
}

// stepsOf returns the traversal that x spells, in quotes or not, or nil. Parentheses make it an expression.
func stepsOf(x hclsyntax.Expression) hcl.Traversal {
	if text, isQuoted := syntax.KeyName(x); isQuoted {
		steps, diags := hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
		if diags.HasErrors() {
			return nil
		}
		return steps
	}
	steps, _ := hcl.AbsTraversalForExpr(x)
	return steps
}

// isNamespace reports whether a first name shows that a value is meant. local is missing, since a provider has that name.
func isNamespace(name string) bool { return name == "var" || name == "each" }

func inResource(resource *config.Node) []Fault {
	if resource.Block.Body.Attributes["provider"] != nil {
		return inReference(resource, References(resource.Decl)[0])
	}
	// Terraform looks the implied name up in lower case.
	if name := resource.ProviderName; name != "" && !isName(strings.ToLower(name)) {
		message := "The start of this type, " + value.Printable(name) + ", can't be the name of a provider. " + nameRule
		return []Fault{fault(problem.InvalidArgument, resource.Block.LabelRanges[0], message)}
	}
	return nil
}

func inProvidersArgument(call *config.Node) []Fault {
	x := syntax.Argument(call.Block.Body, "providers")
	if _, isObject := x.(*hclsyntax.ObjectConsExpr); x != nil && !isObject {
		const message = "providers is read before anything is evaluated. Write it out, as in { aws = aws.west }."
		return []Fault{fault(problem.InvalidExpression, x.Range(), message)}
	}
	var faults []Fault
	var given []string
	for _, pass := range writtenPasses(call.Decl) {
		switch inner := pass.Inner; {
		case inner.Name == "" || inner.Key != nil:
			faults = append(faults, fault(problem.InvalidExpression, inner.Range, "A key of providers is the name that the module uses, such as aws or aws.west."))
		case slices.Contains(given, inner.Name):
			faults = append(faults, fault(problem.InvalidArgument, inner.Range, call.Address+" is given "+inner.Name+" twice. Remove one."))
		default:
			faults = append(faults, inLocalName(inner.Name, inner.Range)...)
		}
		given = append(given, pass.Inner.Name)
		faults = append(faults, inReference(call, pass.Outer)...)
	}
	return faults
}

// inReference checks a reference of n to a configuration of its own module.
func inReference(n *config.Node, ref Reference) []Fault {
	if ref.Name == "" {
		if n.File.IsJSON() && strings.Contains(n.Text(ref.Range), "[") {
			// OpenTofu reads an instance key out of the string.
			return nil
		}
		const message = "A provider is chosen before anything is evaluated, so this must be a plain name, such as aws or aws.west. " +
			"To choose between two, write a block for each, with count."
		return []Fault{fault(problem.InvalidExpression, ref.Range, message)}
	}
	if faults := inLocalName(ref.Name, ref.Range); faults != nil {
		return faults
	}
	block := Named(n.Module, ref.Name).BlockIn(n.Module)
	isRepeated := block != nil && block.ForEach != nil
	switch {
	case isRepeated == (ref.Key != nil) || MayHide(n.Module):
		return nil
	case isRepeated:
		message := fmt.Sprintf("%[1]s has for_each, so it is not one configuration. Pick an instance, as in %[1]s[each.key].", ref.Name)
		return []Fault{fault(problem.InvalidExpression, ref.Range, message).because(block, "which has for_each")}
	}
	f := fault(problem.InvalidExpression, ref.Range, "No provider block of this module declares "+ref.Name+" with for_each, so it takes no key.")
	f.Undeclared = block == nil
	return []Fault{f}
}

func inProviderBlock(block *config.Node) []Fault {
	faults := inLocalName(block.Name, block.NameRange)
	if x := syntax.Argument(block.Block.Body, "version"); x != nil {
		if text, isPlain := syntax.String(x); isPlain && constraintMistake(text) != "" {
			faults = append(faults, fault(problem.InvalidArgument, x.Range(), constraintMistake(text)))
		}
	}
	if attributes := block.Block.Body.Attributes; block.ForEach != nil && attributes["alias"] == nil {
		const message = "The default configuration of a provider can't have for_each. Give this block an alias."
		faults = append(faults, fault(problem.InvalidArgument, block.Block.DefRange(), message))
	}
	for _, ref := range block.Refs {
		if !ref.Counting {
			continue
		}
		if late := config.PlannedBehind(block.TargetOf(ref)); late != nil {
			message := "The for_each of a provider is settled before planning, so it can't read " + late.Address + ". Use variables and locals."
			faults = append(faults, fault(problem.InvalidExpression, ref.Expr.SrcRange, message).because(late, "which is planned later"))
		}
	}
	return faults
}

const nameRule = "Such a name has only lower-case letters, digits, and single dashes between them."

// isName reports whether a text may be a provider's local name, or a part of its source.
func isName(text string) bool {
	isOther := func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Number) }
	return !slices.ContainsFunc(strings.Split(text, "-"), func(part string) bool { return part == "" || strings.ContainsFunc(part, isOther) })
}

// inLocalName checks the part of a configuration's name that stands for the provider.
func inLocalName(name string, r hcl.Range) []Fault {
	local, _, _ := strings.Cut(name, ".")
	if isName(local) && local == strings.ToLower(local) {
		return nil
	}
	return []Fault{fault(problem.InvalidArgument, r, value.Printable(local)+" can't be the name of a provider. "+nameRule)}
}
