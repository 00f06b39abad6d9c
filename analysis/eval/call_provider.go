package eval

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/schema"
	"hcl-ls/analysis/value"
)

// Provider is what a module knows of a provider whose functions it calls.
type Provider struct {
	// Name is the local name, and Required says that required_providers has it.
	Name     string
	Required bool
	// Schema is nil if there is none. Hash covers it and Match.
	Schema *schema.Provider
	Match  schema.Match
	Hash   digest.Hash
}

// providerCall evaluates a call such as provider::aws::arn_parse(…). It runs no provider, so only the result's type is known.
func (e *Evaluator) providerCall(x *hclsyntax.FunctionCallExpr, args []cty.Value) cty.Value {
	before := len(e.Problems)
	t, match := e.checkProviderCall(x, args)
	if e.Failed(before) {
		return value.Blank(cty.DynamicPseudoType)
	}
	s := e.scan(args...)
	origin := value.Origin{Reason: value.NoFunction, Address: x.Name + "()"}
	if s.May == value.Whole {
		// A provider's function is pure, so the plan knows its result if it knows the arguments.
		origin.Reason = value.ProviderFills
	}
	h := value.From(origin)
	h.Origins = h.Origins.With(s.Origins)
	result := s.MarkSecrets(h.New(t))
	if match != schema.InUse && t.IsObjectType() {
		result = result.Mark(value.Loose)
	}
	return result
}

// checkProviderCall compares a call with what the module requires and the provider has. It returns the type of the result, and how sure that is.
func (e *Evaluator) checkProviderCall(x *hclsyntax.FunctionCallExpr, args []cty.Value) (cty.Type, schema.Match) {
	parts := strings.Split(x.Name, "::")
	refuse := func(message string) problem.Problem {
		return problem.Problem{Code: problem.InvalidExpression, Severity: problem.Error, Range: x.NameRange, Message: message}
	}
	// A template may call a provider that its declaration does not.
	i := slices.IndexFunc(e.Providers, func(p Provider) bool { return p.Name == parts[1] })
	switch {
	case len(parts) < 3 || len(parts) > 4:
		e.Report(refuse("A provider's function is called as provider::PROVIDER::FUNCTION."))
	case i < 0:
	case !e.Providers[i].Required:
		p := refuse(fmt.Sprintf("A module can call the functions only of the providers in its own required_providers. Add %s there.", parts[1]))
		p.Undeclared = true
		e.Report(p)
	default:
		if len(parts) == 4 {
			e.ReportOnlyIn(dialect.Terraform, refuse("Only OpenTofu takes an alias in the name of a function. Leave it out."))
		}
		return e.checkSignature(x, parts[len(parts)-1], e.Providers[i], args), e.Providers[i].Match
	}
	return cty.DynamicPseudoType, schema.NotInUse
}

// checkSignature compares a call with the provider's function of some name, and returns the type of its result.
func (e *Evaluator) checkSignature(x *hclsyntax.FunctionCallExpr, name string, provider Provider, args []cty.Value) cty.Type {
	// A schema that an older Terraform has written lists no function at all.
	if provider.Match == schema.NotInUse || provider.Schema == nil || len(provider.Schema.Functions()) == 0 {
		return cty.DynamicPseudoType
	}
	before := len(e.Problems)
	defer func() {
		e.limitSeverity(before, provider.Match)
		for i := before; i < len(e.Problems); i++ {
			e.Problems[i].ProviderName = provider.Name
		}
	}()
	functions := provider.Schema.Functions()
	i := slices.IndexFunc(functions, func(f *schema.Function) bool { return f.Name == name })
	if i < 0 {
		p := problem.Problem{
			Code: problem.InvalidExpression, Severity: problem.Error, Range: x.NameRange, Name: name,
			Message: fmt.Sprintf("The provider %s has no function %s.", provider.Name, name),
		}
		for _, f := range functions {
			p.Candidates = append(p.Candidates, f.Name)
		}
		e.Report(p)
		return cty.DynamicPseudoType
	}
	if !x.ExpandFinal {
		e.checkArguments(x, functions[i], args)
	}
	return functions[i].Returns
}

func (e *Evaluator) checkArguments(x *hclsyntax.FunctionCallExpr, f *schema.Function, args []cty.Value) {
	switch {
	case len(args) < len(f.Params):
		e.fail(problem.InvalidExpression, x.Range(), "%s needs another argument: %s.", f.Name, f.Params[len(args)].Name)
		return
	case len(args) > len(f.Params) && f.Variadic == nil:
		e.fail(problem.InvalidExpression, argumentRange(x, len(f.Params)), "%s takes only %s.", f.Name, value.Count(len(f.Params), "argument"))
		return
	}
	for i, arg := range args {
		param := f.Variadic
		if i < len(f.Params) {
			param = &f.Params[i]
		}
		e.scan(arg)
		if _, err := Convert(arg, param.Type); err != nil {
			e.Mismatch(argumentRange(x, i), arg, param.Type, fmt.Sprintf("The argument %s of %s", param.Name, f.Name), err)
		}
	}
}
