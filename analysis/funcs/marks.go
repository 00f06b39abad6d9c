package funcs

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"hcl-ls/analysis/dialect"
	"hcl-ls/analysis/value"
)

// remarking makes a function that takes any value and keeps its type.
func remarking(run func(cty.Value) (cty.Value, error)) function.Function {
	return define(&function.Spec{
		Params: params{param(cty.DynamicPseudoType, anything)},
		Type:   firstType,
		Impl:   func(args []cty.Value, _ cty.Type) (cty.Value, error) { return run(args[0]) },
	})
}

// without returns v less some of the marks at its top.
func without(v cty.Value, dropped ...value.Mark) cty.Value {
	v, marks := v.Unmark()
	for _, mark := range dropped {
		delete(marks, mark)
	}
	return v.WithMarks(marks)
}

func sensitive() function.Function {
	return remarking(func(v cty.Value) (cty.Value, error) { return v.Mark(value.Sensitive), nil })
}

func nonSensitive() function.Function {
	return remarking(func(v cty.Value) (cty.Value, error) { return without(v, value.Sensitive), nil })
}

func ephemeralAsNull(d dialect.Dialect) function.Function {
	return remarking(func(v cty.Value) (cty.Value, error) {
		return cty.Transform(v, func(_ cty.Path, v cty.Value) (cty.Value, error) {
			switch ephemeral := v.HasMark(value.Ephemeral); {
			case !v.IsKnown() && (ephemeral || d == dialect.OpenTofu):
				v = cty.UnknownVal(v.Type()).WithSameMarks(v)
			case ephemeral:
				v = cty.NullVal(v.Type()).WithSameMarks(v)
			}
			return without(v, value.Ephemeral), nil
		})
	})
}

func isSensitive(d dialect.Dialect) function.Function {
	s := spec(params{param(cty.DynamicPseudoType, anything)}, cty.Bool, func(args []cty.Value) (cty.Value, error) {
		v := args[0]
		isMarked := v.HasMark(value.Sensitive)
		// An unknown may yet turn out sensitive. Only Terraform answers for one that already is.
		if v.IsKnown() || isMarked && d == dialect.Terraform {
			return cty.BoolVal(isMarked), nil
		}
		return without(cty.UnknownVal(cty.Bool).WithSameMarks(v), value.Sensitive, value.Ephemeral), nil
	})
	if d == dialect.Terraform {
		s.RefineResult = nil
	}
	return define(s)
}
