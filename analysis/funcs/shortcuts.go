package funcs

import (
	"math/big"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"hcl-ls/analysis/value"
)

// cty walks all of every argument in every call, and compares the types of
// many arguments each with each. These shortcuts give the same results without that.

func quickLength(args []cty.Value) (cty.Value, bool) {
	v, marks := args[0].Unmark()
	if !present(v) || v.Type().IsPrimitiveType() {
		return cty.NilVal, false
	}
	return count(v).WithMarks(marks), true
}

func quickElement(args []cty.Value) (cty.Value, bool) {
	list, marks := args[0].Unmark()
	at, atMarks := args[1].Unmark()
	if !present(list) || !present(at) || value.ShapeOf(list) != value.Sequence {
		return cty.NilVal, false
	}
	i, accuracy := at.AsBigFloat().Int64()
	n := int64(list.LengthInt())
	if accuracy != big.Exact || n == 0 {
		return cty.NilVal, false
	}
	return list.Index(cty.NumberIntVal((i%n+n)%n)).WithMarks(marks, atMarks), true
}

func quickLookup(args []cty.Value) (cty.Value, bool) {
	if !present(args[0]) || !present(args[1]) {
		return cty.NilVal, false
	}
	t, err := lookupType(args)
	if err != nil {
		return cty.NilVal, false
	}
	v, err := lookupValue(args, t)
	return v, err == nil
}

func quickKeys(args []cty.Value) (cty.Value, bool) {
	v, marks := args[0].Unmark()
	if !isMapping(v) {
		return cty.NilVal, false
	}
	keys := make([]cty.Value, 0, v.LengthInt())
	for key := range v.Elements() {
		keys = append(keys, key)
	}
	if v.Type().IsObjectType() {
		return cty.TupleVal(keys).WithMarks(marks), true
	}
	return listOf(cty.String, keys).WithMarks(marks), true
}

func quickMerge(args []cty.Value) (cty.Value, bool) {
	isMap := len(args) > 0 && args[0].Type().IsMapType() && alike(args)
	if isMap || slices.ContainsFunc(args, func(v cty.Value) bool { return !isMapping(v) }) {
		return cty.NilVal, false
	}
	fields := map[string]cty.Value{}
	var marks []cty.ValueMarks
	for _, arg := range args {
		arg, argMarks := arg.Unmark()
		marks = append(marks, argMarks)
		for key, element := range arg.Elements() {
			fields[key.AsString()] = element
		}
	}
	return cty.ObjectVal(fields).WithMarks(marks...), true
}

// isMapping reports whether v is a map or an object that is present.
func isMapping(v cty.Value) bool { return present(v) && value.ShapeOf(v) == value.Mapping }

// quickProduct turns long tuples into lists first, since cty takes quadratic time to find their element type.
func quickProduct(args []cty.Value) (cty.Value, bool) {
	lists := make([]cty.Value, len(args))
	for i, arg := range args {
		lists[i] = arg
		if t := arg.Type(); present(arg) && t.IsTupleType() && t.Length() > smallValue {
			if list, err := Convert(arg, cty.List(cty.DynamicPseudoType)); err == nil {
				lists[i] = list
			}
		}
	}
	v, err := stdlib.SetProductFunc.Call(lists)
	return v, err == nil
}

// alike reports whether there are arguments, all present and of one type.
func alike(args []cty.Value) bool {
	return len(args) > 0 && !slices.ContainsFunc(args, func(v cty.Value) bool { return !present(v) || !v.Type().Equals(args[0].Type()) })
}

// gather lists the elements of all arguments, and the marks at their tops.
func gather(args []cty.Value) (elems []cty.Value, marks []cty.ValueMarks) {
	for _, arg := range args {
		arg, argMarks := arg.Unmark()
		elems = append(elems, arg.AsValueSlice()...)
		marks = append(marks, argMarks)
	}
	return elems, marks
}

func quickConcat(args []cty.Value) (cty.Value, bool) {
	if !alike(args) || !args[0].Type().IsListType() {
		return cty.NilVal, false
	}
	elems, marks := gather(args)
	return listOf(args[0].Type().ElementType(), elems).WithMarks(marks...), true
}

func quickUnion(args []cty.Value) (cty.Value, bool) {
	if !alike(args) {
		return cty.NilVal, false
	}
	elems, marks := gather(args)
	if len(elems) == 0 {
		return cty.NilVal, false
	}
	return cty.SetVal(elems).WithMarks(marks...), true
}
