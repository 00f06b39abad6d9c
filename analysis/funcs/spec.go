package funcs

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"hcl-ls/internal/bug"
)

// allow is a set of the kinds of argument that a function handles by itself.
// cty answers for the other kinds.
type allow uint8

const (
	unknown allow = 1 << iota
	null
	untyped
	marked

	anything = unknown | null | untyped | marked
)

type (
	params = []function.Parameter
	body   = func(args []cty.Value) (cty.Value, error)
)

func param(t cty.Type, a allow) function.Parameter {
	return function.Parameter{
		Type:             t,
		AllowUnknown:     a&unknown != 0,
		AllowNull:        a&null != 0,
		AllowDynamicType: a&untyped != 0,
		AllowMarked:      a&marked != 0,
	}
}

// plain makes parameters that only ever see known, unmarked values.
func plain(types ...cty.Type) params {
	ps := make(params, len(types))
	for i, t := range types {
		ps[i].Type = t
	}
	return ps
}

func notNull(b *cty.RefinementBuilder) *cty.RefinementBuilder { return b.NotNull() }

// spec describes a function whose result has a fixed type and is never null.
func spec(ps params, result cty.Type, run body) *function.Spec {
	return &function.Spec{
		Params:       ps,
		Type:         function.StaticReturnType(result),
		RefineResult: notNull,
		Impl:         func(args []cty.Value, _ cty.Type) (cty.Value, error) { return run(args) },
	}
}

// define makes a function of our own. cty would turn a panic in it into a failure of
// the call, as if the plan failed. Here it is reported as the fault of hcl-ls that it is.
func define(s *function.Spec) function.Function {
	guarded := *s
	guarded.Type = func(args []cty.Value) (t cty.Type, err error) {
		err = bug.Guard("typing a function call", func() (err error) {
			t, err = s.Type(args)
			return err
		})
		return t, err
	}
	guarded.Impl = func(args []cty.Value, t cty.Type) (v cty.Value, err error) {
		err = bug.Guard("calling a function", func() (err error) {
			v, err = s.Impl(args, t)
			return err
		})
		return v, err
	}
	return function.New(&guarded)
}

func fixed(ps params, result cty.Type, run body) function.Function {
	return define(spec(ps, result, run))
}

func variadic(s *function.Spec, rest function.Parameter) function.Function {
	s.VarParam = &rest
	return define(s)
}

// parsing makes a function from a string to a string, which may reject its argument.
func parsing(run func(string) (string, error)) function.Function {
	return fixed(plain(cty.String), cty.String, func(args []cty.Value) (cty.Value, error) {
		s, err := run(args[0].AsString())
		if err != nil {
			return cty.NilVal, function.NewArgError(0, err)
		}
		return cty.StringVal(s), nil
	})
}

// mapping makes a function from a string to a string, which never fails.
func mapping(run func(string) string) function.Function {
	return parsing(func(s string) (string, error) { return run(s), nil })
}

// signature makes a function that only describes its parameters and result.
func signature(ps params, result cty.Type) *function.Spec {
	return spec(ps, result, func([]cty.Value) (cty.Value, error) { return cty.UnknownVal(result), nil })
}

func firstType(args []cty.Value) (cty.Type, error) { return args[0].Type(), nil }

// present reports whether there is a value to look into.
func present(v cty.Value) bool { return v.IsKnown() && !v.IsNull() }

func isUnknown(v cty.Value) bool { return !v.IsKnown() }

func listOf(element cty.Type, elems []cty.Value) cty.Value {
	if len(elems) == 0 {
		return cty.ListValEmpty(element)
	}
	return cty.ListVal(elems)
}
