package analysis

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/config"
	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/syntax"
	"hcl-ls/analysis/value"
)

// supply is where a variable's value comes from.
type supply struct {
	hashed
	// argument is set if a caller passes the value, and input if a root is given it.
	argument *config.Node
	input    *input
}

var (
	unsuppliedRoot  = digest.Of("root")
	unsuppliedChild = digest.Of("child")
)

func (in *Instance) supply(variable *config.Node) supply {
	switch {
	case in.start == validating:
		return supply{}
	case in.Parent == nil:
		if given, ok := in.Root.inputs[variable.Name]; ok {
			return supply{hashed: hashed{hash: given.hash()}, input: &given}
		}
		return supply{hashed: hashed{hash: unsuppliedRoot}}
	}
	argument := in.Parent.called(in.Call).arguments[variable.Name]
	switch {
	case argument == nil && in.Call.Broken:
		return supply{hashed: unjudged(in.Call, value.Broken).hashed}
	case argument == nil:
		return supply{hashed: hashed{hash: unsuppliedChild}}
	}
	r := in.Parent.result(argument)
	if in.index < len(r.each) {
		return supply{hashed: r.each[in.index], argument: argument}
	}
	return supply{hashed: r.hashed, argument: argument}
}

func (v *evaluation) variable() {
	spec := v.n.Var
	fallback := v.defaultValue()
	result := value.Blank(spec.Type.WithoutOptionalAttributesDeep())
	if !v.Validating {
		n := len(v.Problems)
		result = v.supplied(fallback)
		v.r.inputProblems, v.Problems = append(v.r.inputProblems, v.Problems[n:]...), v.Problems[:n]
	}
	v.yield(Hide(spec, secret.OfDeclaration(v.n).Conceal(result)))
}

// defaultValue returns the variable's default in its type, or cty.NilVal.
func (v *evaluation) defaultValue() cty.Value {
	if v.n.Expr == nil {
		return cty.NilVal
	}
	n := len(v.Problems)
	given, problem := eval.Constant(v.n.Expr)
	if problem != nil {
		v.reportConstant(*problem, "The default of "+v.n.Address)
	}
	converted := v.fit(given, v.n.Expr, "The default of "+v.n.Address)
	if converted.IsNull() && !v.n.Var.Nullable {
		v.Report(eval.Problem{Code: eval.InvalidArgument, Severity: eval.Error, Range: v.n.Expr.Range(), Message: "The default can't be null, because nullable is false."})
	}
	if v.Failed(n) {
		return value.Gap(value.Broken, v.n.Address)
	}
	return converted
}

// reportConstant reports the fault of a value for the variable. The details may quote the value, so a secret gets none.
func (v *evaluation) reportConstant(p eval.Problem, subject string) {
	if secret.OfVariable(v.n) != secret.Open {
		p.Message = subject + " is not a valid constant."
		p.Name = ""
	}
	v.Report(p)
}

// fit converts a value to the type of the variable or output. A fault is reported at x, which may be nil.
func (v *evaluation) fit(given cty.Value, x hclsyntax.Expression, subject string) cty.Value {
	spec := v.n.Var
	v.Admit(value.Scan(given))
	converted, err := eval.Convert(eval.WithDefaults(given, spec.Defaults), spec.Type)
	if err == nil {
		return converted
	}
	r := v.n.NameRange
	if x != nil {
		r = x.Range()
	}
	v.Mismatch(r, secret.OfVariable(v.n).Hide(given), spec.Type, subject, err)
	return value.Gap(value.Broken, v.n.Title())
}

func (v *evaluation) supplied(fallback cty.Value) cty.Value {
	spec, from := v.n.Var, v.in.supply(v.n)
	given := from.value
	if from.input != nil {
		var problem *eval.Problem
		if given, problem = from.input.value(v.n); problem != nil {
			v.reportConstant(*problem, "The value of "+v.n.Address)
		}
	}
	switch {
	case given == cty.NilVal && fallback != cty.NilVal:
		return fallback
	case given == cty.NilVal && v.in.Parent != nil:
		return value.Gap(value.Broken, "the call that lacks "+v.n.Name)
	case given == cty.NilVal:
		unknown := cty.UnknownVal(spec.Type.WithoutOptionalAttributesDeep())
		if !spec.Nullable && spec.Type != cty.DynamicPseudoType {
			unknown = unknown.RefineNotNull()
		}
		return value.From(value.Origin{Reason: value.Input, Dir: v.in.Module.Dir, Address: v.n.Address}).On(unknown)
	}
	fail := func(message string) cty.Value {
		v.Report(eval.Problem{Code: eval.InvalidArgument, Severity: eval.Error, Range: v.n.NameRange, Message: message})
		return value.Gap(value.Broken, v.n.Address)
	}
	converted := v.fit(given, nil, v.n.Address)
	switch {
	case !spec.Ephemeral && value.Scan(given).Ephemeral:
		return fail(v.n.Address + " is not declared ephemeral, so it can't take an ephemeral value.")
	case spec.Nullable:
		return converted
	case fallback != cty.NilVal:
		return eval.OrDefault(converted, fallback)
	case converted.IsNull():
		return fail(v.n.Address + " can't be null: it has nullable = false and no default.")
	}
	return converted
}

func (v *evaluation) validation() {
	v.conditions("validation")
	var own []eval.Problem
	for _, p := range v.Problems {
		if p.Code == eval.FailedCondition && !v.Validating {
			v.r.inputProblems = append(v.r.inputProblems, p)
		} else {
			own = append(own, p)
		}
	}
	v.Problems = own
}

// conditions evaluates the blocks of one type that have a condition and an error message.
func (v *evaluation) conditions(blockType string) {
	for _, block := range v.n.Nested(blockType) {
		x, message := syntax.Argument(block.Body, "condition"), syntax.Argument(block.Body, "error_message")
		if x == nil || message == nil {
			continue
		}
		given := v.expression(x)
		holds, err := eval.Convert(given, cty.Bool)
		failed := err == nil && holds.IsKnown() && !holds.IsNull() && value.Bare(holds).False()
		switch {
		case err != nil:
			v.Mismatch(x.Range(), given, cty.Bool, "A condition", err)
		case holds.IsNull():
			v.Report(eval.Problem{Code: eval.InvalidExpression, Severity: eval.Error, Range: x.Range(), Message: "This condition is null. It must be true or false."})
		}
		// Terraform evaluates the message even when the condition holds.
		text := v.expression(message)
		if !failed {
			continue
		}
		p := eval.Problem{Code: eval.FailedCondition, Severity: eval.Error, Range: x.Range(), Message: "This " + blockType + " fails."}
		if blockType == "validation" {
			p.Message = "The value of var." + v.n.Name + " is refused."
		}
		if text.Type() == cty.String && text.IsKnown() && !text.IsNull() && !value.IsSecret(text) {
			p.Message += " " + eval.Sentence(value.Bare(text).AsString())
		}
		v.Report(p)
	}
}

func (v *evaluation) output() {
	v.conditions("precondition")
	spec := v.n.Var
	result := v.fit(v.expression(v.n.Expr), v.n.Expr, v.n.Title())
	s := value.Scan(result)
	p := eval.Problem{Code: eval.InvalidExpression, Severity: eval.Error, Range: v.n.NameRange, Value: result}
	if v.n.Expr != nil {
		p.Range = v.n.Expr.Range()
	}
	if s.State() == value.Depends {
		p.Severity, p.When = eval.Warning, "depending on "+s.Cause()
	}
	switch root := v.in.Parent == nil; {
	case v.Validating:
	case root && (spec.Ephemeral || s.Ephemeral):
		p.Message = "An output of a root module can't be ephemeral."
	case s.Ephemeral && !spec.Ephemeral:
		p.Message = "This value is ephemeral. Declare the output with ephemeral = true."
	case root && s.Sensitive && !spec.Sensitive:
		p.Message = "This value is sensitive. In a root module, declare the output with sensitive = true."
	}
	if p.Message != "" {
		v.Report(p)
	}
	v.yield(Hide(spec, result))
}

// Hide marks a value as the declaration of a variable or an output asks.
func Hide(spec *config.Var, v cty.Value) cty.Value {
	return value.Summary{Sensitive: spec.Sensitive, Ephemeral: spec.Ephemeral}.Hide(v)
}
