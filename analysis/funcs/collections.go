package funcs

import (
	"errors"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

func length() function.Function {
	s := spec(params{param(cty.DynamicPseudoType, unknown|untyped|marked)}, cty.Number, func(args []cty.Value) (cty.Value, error) {
		v, marks := args[0].Unmark()
		switch v.Type() {
		case cty.String:
			return stdlib.Strlen(args[0])
		case cty.DynamicPseudoType:
			return cty.UnknownVal(cty.Number).WithMarks(marks), nil
		default:
			return count(v).WithMarks(marks), nil
		}
	})
	s.Type = func(args []cty.Value) (cty.Type, error) {
		if t := args[0].Type(); t == cty.Number || t == cty.Bool {
			return cty.NilType, function.NewArgErrorf(0, "a %s has no length; give a string or a collection", t.FriendlyName())
		}
		return cty.Number, nil
	}
	return define(s)
}

// count is the length of a collection, a tuple or an object.
func count(v cty.Value) cty.Value {
	if t := v.Type(); t.IsObjectType() {
		return cty.NumberIntVal(int64(len(t.AttributeTypes())))
	}
	return v.Length()
}

func lookup() function.Function {
	return variadic(&function.Spec{
		Params: params{param(cty.DynamicPseudoType, unknown|marked), param(cty.String, unknown|marked)},
		Type:   lookupType,
		Impl:   lookupValue,
	}, param(cty.DynamicPseudoType, anything))
}

var errNoKey = errors.New("there is no such key, and no default")

func lookupType(args []cty.Value) (cty.Type, error) {
	if len(args) > 3 {
		return cty.NilType, function.NewArgErrorf(3, "there can be only one default")
	}
	key, _ := args[1].Unmark()
	switch t := args[0].Type(); {
	case t.IsMapType():
		if len(args) == 3 {
			if _, err := Convert(args[2], t.ElementType()); err != nil {
				return cty.NilType, function.NewArgErrorf(2, "the default does not fit the map, whose elements are of type %s", t.ElementType().FriendlyName())
			}
		}
		return t.ElementType(), nil
	case !t.IsObjectType():
		return cty.NilType, function.NewArgErrorf(0, "a map or an object is required, not %s", t.FriendlyName())
	case !key.IsKnown():
		return cty.DynamicPseudoType, nil
	case t.HasAttribute(key.AsString()):
		return t.AttributeType(key.AsString()), nil
	case len(args) == 3:
		return args[2].Type(), nil
	}
	return cty.NilType, function.NewArgError(1, errNoKey)
}

func lookupValue(args []cty.Value, result cty.Type) (cty.Value, error) {
	m, marks := args[0].Unmark()
	key, keyMarks := args[1].Unmark()
	var v cty.Value
	switch t := m.Type(); {
	case !m.IsKnown() || !key.IsKnown():
		v = cty.UnknownVal(result)
	case t.IsObjectType() && t.HasAttribute(key.AsString()):
		v = m.GetAttr(key.AsString())
	case t.IsMapType() && m.HasIndex(key).True():
		v = m.Index(key)
	case len(args) < 3:
		return cty.NilVal, function.NewArgError(1, errNoKey)
	default:
		fallback, err := Convert(args[2], result)
		if err != nil {
			return cty.NilVal, function.NewArgError(2, err)
		}
		v = fallback
	}
	return v.WithMarks(marks, keyMarks), nil
}

func coalesce() function.Function {
	return variadic(&function.Spec{
		RefineResult: notNull,
		Type: func(args []cty.Value) (cty.Type, error) {
			t := Unify(typesOf(args))
			if t == cty.NilType {
				return t, errors.New("the values must have a type in common")
			}
			return t, nil
		},
		Impl: func(args []cty.Value, result cty.Type) (cty.Value, error) {
			for i, arg := range args {
				v, err := Convert(arg, result)
				switch {
				case err != nil:
					return cty.NilVal, function.NewArgError(i, err)
				case !v.IsKnown():
					return cty.UnknownVal(result), nil
				case !v.IsNull() && (result != cty.String || v.AsString() != ""):
					return v, nil
				}
			}
			return cty.NilVal, errors.New("every value is null or an empty string")
		},
	}, param(cty.DynamicPseudoType, unknown|null|untyped))
}

func one() function.Function {
	errMany := function.NewArgErrorf(0, "a list, set or tuple of at most one element is required")
	return define(&function.Spec{
		Params: plain(cty.DynamicPseudoType),
		Type: func(args []cty.Value) (cty.Type, error) {
			switch t := args[0].Type(); {
			case t.IsListType() || t.IsSetType():
				return t.ElementType(), nil
			case !t.IsTupleType() || t.Length() > 1:
				return cty.NilType, errMany
			case t.Length() == 1:
				return t.TupleElementType(0), nil
			}
			return cty.DynamicPseudoType, nil
		},
		Impl: func(args []cty.Value, result cty.Type) (cty.Value, error) {
			switch list := args[0]; {
			case !list.Length().IsKnown():
				return cty.UnknownVal(result), nil
			case list.LengthInt() == 0:
				return cty.NullVal(result), nil
			case list.LengthInt() == 1:
				return list.AsValueSlice()[0], nil
			}
			return cty.NilVal, errMany
		},
	})
}

func transpose() function.Function {
	t := cty.Map(cty.List(cty.String))
	return fixed(plain(t), t, func(args []cty.Value) (cty.Value, error) {
		if !args[0].IsWhollyKnown() {
			return cty.UnknownVal(t), nil
		}
		keys := map[string][]cty.Value{}
		for key, list := range args[0].Elements() {
			if list.IsNull() {
				return cty.NilVal, function.NewArgErrorf(0, "a list in the map is null")
			}
			for _, v := range list.Elements() {
				if v.IsNull() {
					return cty.NilVal, function.NewArgErrorf(0, "a list in the map holds a null")
				}
				keys[v.AsString()] = append(keys[v.AsString()], key)
			}
		}
		if len(keys) == 0 {
			return cty.MapValEmpty(t.ElementType()), nil
		}
		lists := make(map[string]cty.Value, len(keys))
		for name, list := range keys {
			lists[name] = cty.ListVal(list)
		}
		return cty.MapVal(lists), nil
	})
}

// guardMerge fails the call that panics in the cty of Terraform and OpenTofu, though not in ours.
func guardMerge(args []cty.Value) error {
	for _, arg := range args {
		t := arg.Type()
		isNullObject := arg.IsNull() && t.IsObjectType() && len(t.AttributeTypes()) > 0
		if !isNullObject || !t.Equals(args[0].Type()) {
			return nil
		}
	}
	if len(args) == 0 {
		return nil
	}
	return errors.New("the arguments are all null objects of one type; add {} as another argument")
}
