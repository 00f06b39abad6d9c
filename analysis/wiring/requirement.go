package wiring

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/release"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// inSettings checks what a terraform block says of providers.
func inSettings(settings *config.Node) []Fault {
	var faults []Fault
	for _, block := range settings.Nested("provider_meta") {
		if len(block.Labels) == 1 {
			faults = append(faults, inLocalName(block.Labels[0], block.LabelRanges[0])...)
		}
	}
	for _, block := range settings.Nested("required_providers") {
		if owner, first := firstRequirements(settings.Module); block != first && !config.IsOverride(settings.File.Path) {
			f := fault(problem.InvalidArgument, block.TypeRange, "A module has only one required_providers block. Move these entries into the first.")
			faults = append(faults, f.because(owner, "which has the first"))
		}
		for _, nested := range block.Body.Blocks {
			message := fmt.Sprintf("A requirement is an argument, not a block. Write %s = { … }.", nested.Type)
			faults = append(faults, fault(problem.InvalidArgument, nested.TypeRange, message))
		}
		for _, entry := range syntax.Attributes(block.Body) {
			faults = append(faults, inLocalName(entry.Name, entry.NameRange)...)
			faults = append(faults, inRequirement(entry)...)
		}
	}
	return faults
}

// firstRequirements returns a module's first required_providers block, and the terraform block around it.
func firstRequirements(m *config.Module) (*config.Node, *hclsyntax.Block) {
	for _, settings := range m.All(config.Settings) {
		if blocks := settings.Nested("required_providers"); len(blocks) > 0 {
			return settings, blocks[0]
		}
	}
	return nil, nil
}

// inRequirement checks an entry of required_providers, in either form:
//
//	aws = "~> 6.0"
//	aws = { source = "hashicorp/aws", version = "~> 6.0" }
func inRequirement(entry *hclsyntax.Attribute) []Fault {
	object, isObject := entry.Expr.(*hclsyntax.ObjectConsExpr)
	if !isObject {
		switch v, _ := eval.Constant(entry.Expr); v.Type() {
		case cty.Number:
			return nil
		case cty.String:
			return inText("version", entry.Expr, constraintMistake)
		}
		message := fmt.Sprintf(`A requirement is written out, as in %[1]s = { source = "hashicorp/%[1]s", version = "~> 1.0" }.`, entry.Name)
		return []Fault{fault(problem.InvalidExpression, entry.Expr.Range(), message)}
	}
	var faults []Fault
	for _, item := range object.Items {
		switch key, _ := syntax.KeyName(item.KeyExpr); key {
		case "source":
			faults = append(faults, inText(key, item.ValueExpr, sourceMistake)...)
		case "version":
			faults = append(faults, inText(key, item.ValueExpr, constraintMistake)...)
		case "configuration_aliases":
			faults = append(faults, inAliases(entry, item.ValueExpr)...)
		default:
			f := fault(problem.InvalidArgument, item.KeyExpr.Range(), "A requirement takes only source, version and configuration_aliases.")
			f.Name = key
			f.Candidates = []string{"source", "version", "configuration_aliases"}
			faults = append(faults, f)
		}
	}
	return faults
}

// inText checks x, the constant string under a key of a requirement. mistakeIn words what is wrong with a text, or returns "".
func inText(key string, x hclsyntax.Expression, mistakeIn func(string) string) []Fault {
	v, _ := eval.Constant(x)
	if v.Type() != cty.String || v.IsNull() {
		return []Fault{fault(problem.InvalidExpression, x.Range(), "init reads a provider's "+key+" before anything is evaluated, so it must be a plain string.")}
	}
	if message := mistakeIn(value.Bare(v).AsString()); message != "" {
		return []Fault{fault(problem.InvalidArgument, x.Range(), message)}
	}
	return nil
}

func sourceMistake(source string) string {
	parts := strings.Split(source, "/")
	last := strings.ToLower(parts[len(parts)-1])
	afterHost := parts[max(0, len(parts)-2):]
	switch {
	case len(parts) > 3 || parts[0] == "" || slices.ContainsFunc(afterHost, func(part string) bool { return !isName(part) }):
		return "A provider's source is NAMESPACE/TYPE or HOST/NAMESPACE/TYPE. The last two have only letters, digits, and single dashes between them."
	case strings.HasPrefix(last, "terraform-"):
		short := strings.TrimPrefix(strings.TrimPrefix(last, "terraform-"), "provider-")
		return "A provider's type never starts with terraform-, though its repository does. End the source with /" + short + "."
	}
	return ""
}

// constraintTerm is stricter than go-version, as Terraform is for providers: no v, no ==, and at most three numbers.
var constraintTerm = regexp.MustCompile(`^\s*((=|!=|[<>]=?|~>)\s?)?\d+(\.\d+){0,2}([-+][\w.+-]+)?\s*$`)

func constraintMistake(constraint string) string {
	for term := range strings.SplitSeq(constraint, ",") {
		if !constraintTerm.MatchString(term) {
			return `This is no version constraint. Write versions after =, !=, >, >=, <, <= or ~>, with commas between them: ">= 5.0, < 7.0".`
		}
	}
	return ""
}

// Contradict reports whether no version of a provider meets all of some constraints. With a prerelease or a mistake among them, it can't tell.
func Contradict(constraints []string) bool {
	isOdd := func(constraint string) bool {
		return constraintMistake(constraint) != "" || strings.ContainsAny(constraint, "-+")
	}
	return !slices.ContainsFunc(constraints, isOdd) && len(schema.AllowedVersions(release.Samples(constraints), constraints)) == 0
}

// inAliases checks x, the configuration_aliases in an entry of required_providers.
func inAliases(entry *hclsyntax.Attribute, x hclsyntax.Expression) []Fault {
	local := entry.Name
	message := fmt.Sprintf("configuration_aliases is a list of plain names of this provider, as in [%s.west].", local)
	list, isList := x.(*hclsyntax.TupleConsExpr)
	if !isList {
		return []Fault{fault(problem.InvalidExpression, x.Range(), message)}
	}
	var faults []Fault
	for _, item := range list.Exprs {
		ref := readReference(item)
		provider, _, _ := strings.Cut(ref.Name, ".")
		_, isString := syntax.String(item)
		isQuoted := isString && !syntax.InJSON(entry)
		if provider != local || ref.Key != nil || isQuoted {
			faults = append(faults, fault(problem.InvalidExpression, ref.Range, message))
		}
	}
	return faults
}
