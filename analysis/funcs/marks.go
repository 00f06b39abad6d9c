package funcs

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"hcl-ls/analysis/value"
)

// remarking makes a function that takes any value and keeps its type.
func remarking(run func(cty.Value) (cty.Value, error)) function.Function {
	return function.New(&function.Spec{
		Params: params{param(cty.DynamicPseudoType, anything)},
		Type:   firstType,
		Impl:   func(args []cty.Value, _ cty.Type) (cty.Value, error) { return run(args[0]) },
	})
}

func without(v cty.Value, mark value.Mark) (cty.Value, cty.ValueMarks) {
	v, marks := v.Unmark()
	delete(marks, mark)
	return v, marks
}

func sensitive() function.Function {
	return remarking(func(v cty.Value) (cty.Value, error) { return v.Mark(value.Sensitive), nil })
}

func nonSensitive() function.Function {
	return remarking(func(v cty.Value) (cty.Value, error) {
		v, marks := without(v, value.Sensitive)
		return v.WithMarks(marks), nil
	})
}

func ephemeralAsNull() function.Function {
	return remarking(func(v cty.Value) (cty.Value, error) {
		return cty.Transform(v, func(_ cty.Path, v cty.Value) (cty.Value, error) {
			if !v.HasMark(value.Ephemeral) {
				return v, nil
			}
			v, marks := without(v, value.Ephemeral)
			if !v.IsKnown() {
				return cty.UnknownVal(v.Type()).WithMarks(marks), nil
			}
			return cty.NullVal(v.Type()).WithMarks(marks), nil
		})
	})
}

func isSensitive() function.Function {
	s := spec(params{param(cty.DynamicPseudoType, anything)}, cty.Bool, func(args []cty.Value) (cty.Value, error) {
		switch v := args[0]; {
		case v.HasMark(value.Sensitive):
			return cty.True, nil
		case v.IsKnown():
			return cty.False, nil
		default:
			_, marks := without(v, value.Ephemeral)
			return cty.UnknownVal(cty.Bool).WithMarks(marks), nil
		}
	})
	s.RefineResult = nil
	return function.New(s)
}
