package funcs

import (
	"errors"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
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
		if t := args[0].Type(); !isSequence(t) {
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

// valueSet holds wholly known, unmarked values of one type, by their hashes.
type valueSet map[int][]cty.Value

func (s valueSet) has(hash int, v cty.Value) bool {
	return slices.ContainsFunc(s[hash], func(other cty.Value) bool { return other.Equals(v).True() })
}

// add reports whether v is new.
func (s valueSet) add(v cty.Value) bool {
	hash := hashOf(v)
	if s.has(hash, v) {
		return false
	}
	s[hash] = append(s[hash], v)
	return true
}

// hashOf improves on cty's hash for whole numbers, of which that sees only ten digits.
func hashOf(v cty.Value) int {
	if v.Type() == cty.Number && !v.IsNull() && v.AsBigFloat().IsInt() {
		n, _ := v.AsBigFloat().Int64()
		return int(n)
	}
	return v.Hash()
}

func distinct() function.Function {
	return function.New(&function.Spec{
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
	return function.New(&function.Spec{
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

func pickByKey(values, keys, wanted cty.Value) cty.Value {
	// The search for each key stops at the first unknown.
	set, open := valueSet{}, false
	for _, v := range wanted.Elements() {
		if open = !v.IsWhollyKnown(); open {
			break
		}
		set.add(v)
	}
	var kept []cty.Value
	for i, key := range keys.Elements() {
		if set.has(hashOf(key), key) {
			kept = append(kept, values.Index(i))
		} else if open {
			kept = nil
			break
		}
	}
	return listOf(values.Type().ElementType(), kept)
}
