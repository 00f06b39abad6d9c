package funcs

import (
	"errors"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"hcl-ls/analysis/value"
)

func allTrue() function.Function {
	return fixed(plain(cty.List(cty.Bool)), cty.Bool, func(args []cty.Value) (cty.Value, error) {
		for _, v := range args[0].Elements() {
			// An unknown ends the search, even if a false comes after it.
			if !v.IsKnown() {
				return cty.UnknownVal(cty.Bool), nil
			}
			if v.IsNull() || v.False() {
				return cty.False, nil
			}
		}
		return cty.True, nil
	})
}

func anyTrue() function.Function {
	return fixed(plain(cty.List(cty.Bool)), cty.Bool, func(args []cty.Value) (cty.Value, error) {
		return holds(args[0], cty.True), nil
	})
}

// holds reports whether an element equals want. It is unknown if only an unknown might.
func holds(list, want cty.Value) cty.Value {
	result := cty.False
	for _, v := range list.Elements() {
		switch equal := want.Equals(v); {
		case !equal.IsKnown():
			result = cty.UnknownVal(cty.Bool)
		case equal.True():
			return cty.True
		}
	}
	return result
}

// contains is not cty's, which unlike Terraform's lets the value be null.
func contains() function.Function {
	return fixed(plain(cty.DynamicPseudoType, cty.DynamicPseudoType), cty.Bool, func(args []cty.Value) (cty.Value, error) {
		if t := args[0].Type(); !value.IsListSetOrTuple(t) {
			return cty.NilVal, function.NewArgErrorf(0, "a list, set or tuple is required, not %s", t.FriendlyName())
		}
		return holds(args[0], args[1]), nil
	})
}

func index() function.Function {
	return fixed(plain(cty.DynamicPseudoType, cty.DynamicPseudoType), cty.Number, func(args []cty.Value) (cty.Value, error) {
		if t := args[0].Type(); !t.IsListType() && !t.IsTupleType() {
			return cty.NilVal, function.NewArgErrorf(0, "a list or tuple is required, not %s", t.FriendlyName())
		}
		for i, v := range args[0].Elements() {
			switch equal := v.Equals(args[1]); {
			case !equal.IsKnown():
				return cty.UnknownVal(cty.Number), nil
			case equal.True():
				return i, nil
			}
		}
		return cty.NilVal, function.NewArgErrorf(1, "the value is not in the list")
	})
}

// valueSet holds wholly known, unmarked values of one type, by their fingerprints.
type valueSet map[string][]cty.Value

func (s valueSet) has(v cty.Value) bool {
	return slices.ContainsFunc(s[string(fingerprint(nil, v))], func(other cty.Value) bool { return other.Equals(v).True() })
}

// add reports whether v is new.
func (s valueSet) add(v cty.Value) bool {
	if s.has(v) {
		return false
	}
	key := string(fingerprint(nil, v))
	s[key] = append(s[key], v)
	return true
}

// fingerprint appends bytes that equal values share. cty's own hash sees only
// ten digits of a number, and tells 0 from -0.
func fingerprint(b []byte, v cty.Value) []byte {
	switch t := v.Type(); {
	case v.IsNull():
	case t == cty.String:
		b = append(b, v.AsString()...)
	case t == cty.Bool:
		b = strconv.AppendBool(b, v.True())
	case t == cty.Number:
		if f := v.AsBigFloat(); f.IsInt() {
			n, _ := f.Int(nil)
			b = n.Append(b, 16)
		} else {
			near, _ := f.Float64()
			b = strconv.AppendFloat(b, near, 'x', -1, 64)
		}
	default:
		for key, elem := range v.Elements() {
			if t.IsMapType() {
				b = fingerprint(b, key)
			}
			b = fingerprint(b, elem)
		}
	}
	return append(b, 0)
}

func distinct() function.Function {
	return define(&function.Spec{
		Params:       plain(cty.List(cty.DynamicPseudoType)),
		Type:         firstType,
		RefineResult: notNull,
		Impl: func(args []cty.Value, result cty.Type) (cty.Value, error) {
			if !args[0].IsWhollyKnown() {
				return cty.UnknownVal(result), nil
			}
			seen := valueSet{}
			kept := slices.DeleteFunc(args[0].AsValueSlice(), func(v cty.Value) bool { return !seen.add(v) })
			return listOf(result.ElementType(), kept), nil
		},
	})
}

func matchKeys() function.Function {
	list := cty.List(cty.DynamicPseudoType)
	keyType := func(args []cty.Value) cty.Type { return Unify(typesOf(args[1:])) }
	return define(&function.Spec{
		Params:       plain(list, list, list),
		RefineResult: notNull,
		Type: func(args []cty.Value) (cty.Type, error) {
			if keyType(args) == cty.NilType {
				return cty.NilType, function.NewArgErrorf(2, "the wanted keys must have the type of the keys")
			}
			return args[0].Type(), nil
		},
		Impl: func(args []cty.Value, result cty.Type) (cty.Value, error) {
			if args[0].LengthInt() != args[1].LengthInt() {
				return cty.NilVal, function.NewArgErrorf(1, "there must be as many keys as values")
			}
			keys, keysErr := Convert(args[1], keyType(args))
			wanted, wantedErr := Convert(args[2], keyType(args))
			switch err := errors.Join(keysErr, wantedErr); {
			case err != nil:
				return cty.NilVal, err
			case wanted.LengthInt() == 0:
				return cty.ListValEmpty(result.ElementType()), nil
			case !args[0].IsWhollyKnown() || !keys.IsWhollyKnown():
				return cty.UnknownVal(result), nil
			}
			return pickByKey(args[0], keys, wanted), nil
		},
	})
}

// pickByKey keeps those of values whose key, at the same index in keys, is in wanted.
func pickByKey(values, keys, wanted cty.Value) cty.Value {
	element := values.Type().ElementType()
	// The wanted keys are searched in order, so only those before the first unknown can go in a set.
	known := valueSet{}
	rest := wanted.AsValueSlice()
	for len(rest) > 0 && rest[0].IsWhollyKnown() {
		known.add(rest[0])
		rest = rest[1:]
	}
	var kept []cty.Value
	for i, key := range keys.Elements() {
		found := known.has(key)
		for j := 0; !found && j < len(rest); j++ {
			equal := key.Equals(rest[j])
			if !equal.IsKnown() {
				// The plan gives an empty list here, not an unknown.
				return cty.ListValEmpty(element)
			}
			found = equal.True()
		}
		if found {
			kept = append(kept, values.Index(i))
		}
	}
	return listOf(element, kept)
}
