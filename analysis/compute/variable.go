package compute

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"hcl-ls/analysis/digest"
	"hcl-ls/analysis/eval"
	"hcl-ls/analysis/problem"
	"hcl-ls/analysis/secret"
	"hcl-ls/analysis/value"
	"hcl-ls/analysis/workspace"
)

// Supply is what a variable is given. The zero value is for one in a child module that is given nothing.
type Supply struct {
	// Passed is what a caller passes. Its Value is cty.NilVal if none does.
	Passed Hashed
	// InRoot says that the variable is one of a root module, and Input what the environment gives it, if anything.
	InRoot bool
	Input  *workspace.Input
	// Open says that the plan may be given any value, whatever the input and the default.
	Open bool
}

func (s Supply) hash() digest.Hash {
	hash := s.Passed.Hash
	if s.InRoot || s.Open {
		hash = hash.Flags(s.InRoot, s.Open)
	}
	if s.Input != nil {
		hash = hash.Mix(s.Input.Hash)
	}
	return hash
}

func (v *evaluation) variable() {
	spec := v.decl.Var
	fallback := v.defaultValue()
	result := value.Blank(spec.Type.WithoutOptionalAttributesDeep())
	if !v.Validating {
		before := len(v.Problems)
		result = v.supplied(fallback)
		v.result.SupplyProblems = slices.Clone(v.Problems[before:])
		v.Problems = v.Problems[:before]
	}
	v.yield(spec.Mark(secret.OfDeclaration(v.decl).Conceal(result)))
}

// defaultValue returns the variable's default in its type, or cty.NilVal.
func (v *evaluation) defaultValue() cty.Value {
	if v.decl.Expr == nil {
		return cty.NilVal
	}
	before := len(v.Problems)
	given, fault := eval.Constant(v.decl.Expr)
	if fault != nil {
		v.reportConstant(*fault, "The default of "+v.decl.Address)
	}
	converted := v.fit(given, v.decl.Expr, "The default of "+v.decl.Address)
	if converted.IsNull() && !v.decl.Var.Nullable {
		v.Report(problem.Problem{Code: problem.InvalidArgument, Severity: problem.Error, Range: v.decl.Expr.Range(), Message: "The default can't be null, because nullable is false."})
	}
	if v.Failed(before) {
		return value.Gap(value.Broken, v.decl.Address)
	}
	return converted
}

// reportConstant reports the fault of a value for the variable. The details may quote the value, so a secret gets none.
func (v *evaluation) reportConstant(p problem.Problem, subject string) {
	if secret.OfVariable(v.decl) != secret.Open {
		p.Message = subject + " is not a valid constant."
		p.Name = ""
	}
	v.Report(p)
}

// fit converts a value to the type of the variable or output. A fault is reported at x, which may be nil.
func (v *evaluation) fit(given cty.Value, x hclsyntax.Expression, subject string) cty.Value {
	spec := v.decl.Var
	v.Admit(value.Scan(given))
	converted, err := eval.Convert(eval.WithDefaults(given, spec.Defaults), spec.Type)
	if err == nil {
		return converted
	}
	r := v.decl.NameRange
	if x != nil {
		r = x.Range()
	}
	v.Mismatch(r, secret.OfVariable(v.decl).Hide(given), spec.Type, subject, err)
	return value.Gap(value.Broken, v.decl.Title())
}

// supplied returns the variable's value in its type. fallback is its default, or cty.NilVal.
func (v *evaluation) supplied(fallback cty.Value) cty.Value {
	given := v.given()
	switch {
	case v.inputs.Supply.Open:
	case given != cty.NilVal:
		return v.accept(given, fallback)
	case fallback != cty.NilVal:
		return fallback
	case !v.inputs.Supply.InRoot:
		return value.Gap(value.Broken, "the call that lacks "+v.decl.Name)
	}
	spec := v.decl.Var
	unknown := cty.UnknownVal(spec.Type.WithoutOptionalAttributesDeep())
	if !spec.Nullable && spec.Type != cty.DynamicPseudoType {
		unknown = unknown.RefineNotNull()
	}
	open := value.From(value.Origin{Reason: value.Input, Dir: v.inputs.Dir, Address: v.decl.Address}).On(unknown)
	if v.Identifies {
		// It is given the same by its name, and what that leaves out is filled in.
		return eval.WithDefaults(value.Identified(open, digest.Of(v.decl.Address)), spec.Defaults)
	}
	return open
}

// given returns what the variable is given, before any conversion, or cty.NilVal.
func (v *evaluation) given() cty.Value {
	input := v.inputs.Supply.Input
	if input == nil {
		return v.inputs.Supply.Passed.Value
	}
	given, fault := input.ValueFor(v.decl)
	if fault != nil {
		v.reportConstant(*fault, "The value of "+v.decl.Address)
	}
	return given
}

// accept converts what the variable is given, and applies the rules for null and ephemeral values.
func (v *evaluation) accept(given, fallback cty.Value) cty.Value {
	spec := v.decl.Var
	refuse := func(reason string) cty.Value {
		v.Report(problem.Problem{Code: problem.InvalidArgument, Severity: problem.Error, Range: v.decl.NameRange, Message: v.decl.Address + reason})
		return value.Gap(value.Broken, v.decl.Address)
	}
	converted := v.fit(given, nil, v.decl.Address)
	switch {
	case !spec.Ephemeral && value.Scan(given).Ephemeral:
		return refuse(" is not declared ephemeral, so it can't take an ephemeral value.")
	case spec.Nullable:
		return converted
	case fallback != cty.NilVal:
		return eval.OrDefault(converted, fallback)
	case converted.IsNull():
		return refuse(" can't be null: it has nullable = false and no default.")
	}
	return converted
}
